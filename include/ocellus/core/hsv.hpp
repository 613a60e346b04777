#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "ocellus/core/image.hpp"

namespace ocellus {

struct Hsv {
  double hue = 0;         ///< Degrees, from -360 up.
  double saturation = 0;  ///< 0 to 1.
  double value = 0;       ///< 0 to 1.
};

/// Red, green and blue, each from 0 to 1.
[[nodiscard]] inline std::array<double, 3> levels_of(Hsv color) {
  const auto level = [&](double sixths) {
    const double sector = std::fmod(sixths + 6 + color.hue / 60, 6);
    return color.value *
           (1 - color.saturation * std::clamp(std::min(sector, 4 - sector), 0.0, 1.0));
  };
  return {level(5), level(3), level(1)};
}

[[nodiscard]] inline Rgb rgb_of(Hsv color) {
  const auto byte = [](double level) {
    return static_cast<std::uint8_t>(std::lround(255 * level));
  };
  const auto [red, green, blue] = levels_of(color);
  return {byte(red), byte(green), byte(blue)};
}

}  // namespace ocellus
