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

/// CIELAB of an sRGB colour under D65, in whole numbers.
std::array<int, 3> lab_of_rgb565(int pixel) {
  const auto linear = [](int level, double top) {
    const double share = std::round(255 * level / top) / 255;
    return share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
  };
  const double r = linear(pixel / 2048, 31);
  const double g = linear(pixel / 32 % 64, 63);
  const double b = linear(pixel % 32, 31);
  const auto curve = [](double t) { return t > 0.008856 ? std::cbrt(t) : 7.787037 * t + 0.137931; };
  const double x = curve((0.4124 * r + 0.3576 * g + 0.1805 * b) / 0.95047);
  const double y = curve(0.2126 * r + 0.7152 * g + 0.0722 * b);
  const double z = curve((0.0193 * r + 0.1192 * g + 0.9505 * b) / 1.08883);
  const auto whole = [](double value) { return static_cast<int>(std::lrint(value)); };
  return {whole(116 * y - 16), whole(500 * (x - y)), whole(200 * (y - z))};
}

/// OpenMV's table has one entry for two levels of blue: their mean, cut towards zero.
std::vector<Levels> lab_table() {
  std::vector<Levels> table;
  for (int pixel = 0; pixel <= UINT16_MAX; pixel += 2) {
    const std::array<int, 3> even = lab_of_rgb565(pixel);
    const std::array<int, 3> odd = lab_of_rgb565(pixel + 1);
    const auto mean = [&](int channel) { return (even[channel] + odd[channel]) / 2; };
    table.push_back(bytes(mean(0), kLabZero + mean(1), kLabZero + mean(2)));
  }
  return table;
}

}  // namespace

Levels openmv_lab(Rgb color) {
  static const std::vector<Levels> kTable = lab_table();
  return kTable[color.r / 8 * 1024 + color.g / 4 * 16 + color.b / 16];
}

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
