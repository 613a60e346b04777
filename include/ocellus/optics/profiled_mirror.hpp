#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ocellus/core/space.hpp"

namespace ocellus {

/// One place on a mirror's profile.
struct ProfilePoint {
  double radius = 0;
  double height = 0;  ///< Beyond the tip.
  double slope = 0;
};

/// A pinhole that looks along the axis of a mirror of any profile. It has no single viewpoint: each
/// ray leaves from its own point of the mirror. The optical frame's origin is the mirror's tip.
struct ProfiledMirror {
  static constexpr std::string_view kName = "profiled-mirror";

  double focal = 1;  ///< Pixels.
  Vec2 centre;
  double distance = 0;  ///< Metres from the pinhole to the tip.

  // The profile, from the axis to the rim.
  std::vector<double> radii;    ///< Metres, rising from 0.
  std::vector<double> heights;  ///< Metres beyond the tip.
  std::vector<double> slopes;

  /// The profile between its points, of which there are at least two.
  [[nodiscard]] ProfilePoint at(double radius) const;

  /// How far from the centre a point of the profile shows.
  [[nodiscard]] double image_radius(const ProfilePoint& point) const {
    return focal * point.radius / (distance + point.height);
  }
  [[nodiscard]] double rim_px() const { return image_radius({radii.back(), heights.back()}); }

  /// The angle from the axis at which the pinhole's ray leaves a point of the profile.
  [[nodiscard]] double view_from(const ProfilePoint& point) const {
    return std::atan2(point.radius, distance + point.height) + 2 * std::atan(point.slope);
  }

  [[nodiscard]] std::optional<Ray> ray(Vec2 pixel) const;
  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const;
  friend bool operator==(const ProfiledMirror&, const ProfiledMirror&) = default;
};

}  // namespace ocellus
