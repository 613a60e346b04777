#include <algorithm>
#include <cmath>

#include "ocellus/formats/color_boxes.hpp"

namespace ocellus {
namespace {

Levels bytes(int first, int second, int third) {
  return {static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(second),
          static_cast<std::uint8_t>(third)};
}

/// `amount * scale / whole`, rounded as OpenCV does it: by way of a reciprocal with 12 bits of
/// fraction.
int scaled(int amount, int scale, int whole) {
  if (whole == 0) return 0;
  const int reciprocal = static_cast<int>(std::lrint(4096.0 * scale / whole));
  return (amount * reciprocal + 2048) >> 12;
}

}  // namespace

Levels opencv_hsv(Rgb color) {
  const auto [r, g, b] = color;
  const int value = std::max({r, g, b});
  const int spread = value - std::min({r, g, b});
  int sixths = 4 * spread + r - g;  // Of a turn, times the spread.
  if (value == g) sixths = 2 * spread + b - r;
  if (value == r) sixths = g - b;
  return bytes((scaled(sixths, 30, spread) + 180) % 180, scaled(spread, 255, value), value);
}

Levels full_range_yuv(Rgb color) {
  const auto mix = [&](int red, int green, int blue) {
    return (red * color.r + green * color.g + blue * color.b) >> 10;
  };
  return bytes(mix(306, 601, 117), 128 + mix(-172, -340, 512), 128 + mix(512, -429, -83));
}

}  // namespace ocellus
