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

/// Where a camera is, and how well that is known.
struct Placement {
  Mounting mounting;
  double error_px = 0;      ///< How far lines typically show from where they are expected.
  double range = 0;         ///< Metres from the camera's foot to which it was checked.
  double height_error = 0;  ///< Metres, as a standard deviation.
  double scale_error = 0;   ///< The same for all lengths, as a share of them.
  friend bool operator==(const Placement&, const Placement&) = default;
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
