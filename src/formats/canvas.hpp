#pragma once

#include <span>

#include "ocellus/core/image.hpp"
#include "stroke_font.hpp"

// Drawing with smooth edges. Whatever falls outside the image is left out.

namespace ocellus {

struct Ink {
  Rgb color;
  double opacity = 1;
};

/// `share` of the way from one colour to another.
[[nodiscard]] constexpr Rgb mix(Rgb from, Rgb to, double share) {
  const int weight = static_cast<int>(256 * share);
  const auto between = [&](int a, int b) {
    return static_cast<std::uint8_t>((a * (256 - weight) + b * weight + 128) / 256);
  };
  return {between(from.r, to.r), between(from.g, to.g), between(from.b, to.b)};
}

/// Draws paths with a round pen, as one shape, so that they are no darker where they meet.
void draw_strokes(RgbImage& image, std::span<const Polyline> strokes, double width, Ink ink);

/// The closed outline of a rectangle with round corners.
[[nodiscard]] Polyline rounded_box(Vec2 top_left, Vec2 bottom_right, double radius);

}  // namespace ocellus
