#pragma once

#include <optional>

#include "ocellus/optics/optics.hpp"

namespace ocellus {

/// Where the optical frame is in the robot frame, or in the field frame for an overhead camera.
struct Mounting {
  Vec3 position;  ///< Its z is the height above the floor.
  Mat3 axes;      ///< Orthonormal. Its determinant is -1 for a view through a mirror.
  friend bool operator==(const Mounting&, const Mounting&) = default;
};

/// Optics in their place. Points and rays are in the mounting's frame, where the floor is z = 0.
struct Camera {
  Size size;
  Optics optics;
  Mounting mounting;

  [[nodiscard]] std::optional<Ray> ray(Vec2 pixel) const;

  /// It may be outside the frame.
  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const;

  /// Where the pixel's ray is `height` above the floor; nothing if it never is.
  [[nodiscard]] std::optional<Vec2> floor_point(Vec2 pixel, double height = 0) const;

  friend bool operator==(const Camera&, const Camera&) = default;
};

}  // namespace ocellus
