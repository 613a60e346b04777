#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ocellus/core/space.hpp"

namespace ocellus {

/// A mirror of unknown shape, as learned from what it shows: a cone, a dome, or one that was
/// formed by hand and is not quite round.
///
/// Each curve is a function of the distance from the centre, from 0 to `radius`, given as the four
/// or more control points of a uniform cubic B-spline. Values are in radians.
struct FreeForm {
  static constexpr std::string_view kName = "free-form";

  Vec2 centre;
  double radius = 1;           ///< Pixels. Nothing beyond has a ray.
  std::vector<double> angles;  ///< To the axis. It rises.

  /// Dents: curves to multiply by cos a, sin a, cos 2a, sin 2a and so on, for a pixel's azimuth a.
  std::vector<std::vector<double>> lift;   ///< Added to the angle to the axis.
  std::vector<std::vector<double>> swing;  ///< Added to the azimuth.

  [[nodiscard]] std::optional<Ray> ray(Vec2 pixel) const;
  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const;
  friend bool operator==(const FreeForm&, const FreeForm&) = default;
};

}  // namespace ocellus
