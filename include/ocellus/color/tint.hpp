#pragma once

#include "ocellus/color/shade.hpp"

namespace ocellus {

/// A colour without its brightness: the direction is its hue, and the length its saturation.
[[nodiscard]] inline Vec2 tint_of(Rgb color) {
  const Shade shade = shade_of(color);
  return {shade.u, shade.v};
}

}  // namespace ocellus
