#pragma once

#include <algorithm>
#include <cmath>

#include "ocellus/field/field.hpp"

namespace ocellus {

/// How a small level patch of the world shows in the image: the pixels that a step along x, and one
/// along y, move by.
struct Slant {
  Vec2 x;
  Vec2 y;

  [[nodiscard]] Vec2 to_image(Vec2 step) const { return step.x * x + step.y * y; }
  [[nodiscard]] Slant inverse() const {
    const double det = cross(x, y);
    return {Vec2{y.y, -x.y} / det, Vec2{-y.x, x.x} / det};
  }
  [[nodiscard]] double area() const { return std::abs(cross(x, y)); }
};

/// Where a tag lies in the image.
struct TagPose {
  Slant slant;
  Vec2 origin;  ///< The pixel of the robot's centre.
  Vec2 turn;    ///< Its angle is the heading, and its length the scale.

  /// The pose that puts the places `a` and `b` of the tag on two pixels.
  [[nodiscard]] static TagPose through(const Slant& slant, Vec2 a, Vec2 pixel_a, Vec2 b,
                                       Vec2 pixel_b) {
    const Vec2 meant = b - a;
    const Vec2 seen = slant.inverse().to_image(pixel_b - pixel_a);
    const Vec2 turn = Vec2{dot(meant, seen), cross(meant, seen)} / dot(meant, meant);
    return {slant, pixel_a - slant.to_image(turned(a, turn)), turn};
  }

  /// For steps forward and to the left.
  [[nodiscard]] Slant axes() const { return {slant.to_image(turn), slant.to_image(left_of(turn))}; }
  [[nodiscard]] Vec2 pixel(Vec2 place) const { return origin + axes().to_image(place); }
  [[nodiscard]] double pixels_a_metre() const { return std::sqrt(axes().area()); }
};

[[nodiscard]] inline double area_of(const TagPatch& patch) {
  return (patch.round ? std::numbers::pi / 4 : 1) * patch.size.x * patch.size.y;
}

/// Metres from the robot's centre to the farthest point of its tag.
[[nodiscard]] inline double reach_of(const Tag& tag) {
  double reach = 0;
  for (const auto& [centre, size, round] : tag.patches) {
    const Vec2 corner = Vec2{std::abs(centre.x), std::abs(centre.y)} + size / 2;
    reach = std::max(reach, round ? norm(centre) + size.x / 2 : norm(corner));
  }
  return reach;
}

}  // namespace ocellus
