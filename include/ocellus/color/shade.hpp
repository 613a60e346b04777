#pragma once

#include <algorithm>
#include <cmath>

#include "ocellus/core/image.hpp"

namespace ocellus {

/// A colour in coordinates that part paint from light. `u` and `v` span the disc of hue and
/// saturation, which has no seam at red and which shadow and vignetting hardly move. `light` is the
/// logarithm of brightness, which they merely shift.
struct Shade {
  float u = 0;  ///< Towards red.
  float v = 0;  ///< Towards yellow-green.
  float light = 0;

  [[nodiscard]] float saturation() const { return std::sqrt(u * u + v * v); }
};

/// Added to the brightness, so that the noise in a dark pixel does not pass for a strong colour.
inline constexpr float kDarkLevel = 20;

[[nodiscard]] inline Shade shade_of(float red, float green, float blue) {
  const float brightness = std::max({red, green, blue}) + kDarkLevel;
  return {(red - (green + blue) / 2) / brightness, 0.866F * (green - blue) / brightness,
          std::log(brightness)};
}

[[nodiscard]] inline Shade shade_of(Rgb color) { return shade_of(color.r, color.g, color.b); }

}  // namespace ocellus
