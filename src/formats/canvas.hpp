#pragma once

#include <span>

#include "ocellus/core/image.hpp"
#include "stroke_font.hpp"

// Drawing with smooth edges. Whatever falls outside the image is left out.

namespace ocellus {

inline constexpr Rgb kNight{14, 17, 24};
inline constexpr Rgb kWhite{255, 255, 255};

[[nodiscard]] constexpr std::uint8_t brightness(Rgb color) {
  return static_cast<std::uint8_t>((77 * color.r + 150 * color.g + 29 * color.b) / 256);
}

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

/// The paths cut into dashes and gaps of one length.
[[nodiscard]] std::vector<Polyline> dashed(std::span<const Polyline> paths, double length);

/// A shaft and a head that is `head` long.
[[nodiscard]] Polyline arrow(Vec2 from, Vec2 to, double head);

/// The closed outline of a rectangle with round corners.
[[nodiscard]] Polyline rounded_box(Vec2 top_left, Vec2 bottom_right, double radius);

}  // namespace ocellus
