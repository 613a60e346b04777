#pragma once

#include <array>
#include <numbers>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "ocellus/core/geometry.hpp"
#include "ocellus/core/result.hpp"

namespace ocellus {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

/// The last four keep a resolution constant: up a wall, along the floor, in angle, or along the
/// floor in two bands and then up a wall.
enum class MirrorFamily { kSphere, kHyperboloid, kVertical, kHorizontal, kAngular, kCombined };

inline constexpr std::array<std::pair<std::string_view, MirrorFamily>, 6> kMirrorFamilyNames{
    {{"sphere", MirrorFamily::kSphere},
     {"hyperboloid", MirrorFamily::kHyperboloid},
     {"vertical", MirrorFamily::kVertical},
     {"horizontal", MirrorFamily::kHorizontal},
     {"angular", MirrorFamily::kAngular},
     {"combined", MirrorFamily::kCombined}}};

[[nodiscard]] constexpr std::string_view name_of(MirrorFamily family) {
  return kMirrorFamilyNames.at(static_cast<std::size_t>(family)).first;
}

/// What a league implies for the settings that a brief leaves out. Junior's by default.
struct League {
  Vec2 floor{2.43, 1.82};
  double tallest = 0.22;  ///< The highest wall or goal.
  double robot_diameter = 0.18;
  double robot_height = 0.18;
};

/// What is asked of a mirror that hangs tip down over a camera that looks up. Metres and radians.
/// `mirror_settings` describes each number, and any of them may be left out.
struct MirrorBrief {
  MirrorFamily family = MirrorFamily::kHyperboloid;
  League league;
  Size size{640, 480};
  bool constant_gain = false;  ///< A hyperboloid centred on the lens, with no single viewpoint.
  bool allow_concave = false;  ///< Accept a mirror that flares towards its rim.

  std::optional<double> robot_diameter, robot_height, body_height;
  std::optional<double> fov, camera_diameter, log_polar, fovea;
  std::optional<double> distance, diameter, height, base, sheet;
  std::optional<double> view, near, middle, range, bottom, top, first_band, second_band;
  std::optional<double> fit_from, fit_to;
};

/// One of a brief's numbers, as messages and the command line name it.
struct MirrorSetting {
  std::string_view option;
  std::optional<double> MirrorBrief::* member;
  std::string_view unit;  ///< `M`, `DEG`, `N` or `SHARE`.
  double least;           ///< In that unit.
  double most;
  std::string_view description;
  std::vector<MirrorFamily> families;  ///< Those that it is for; none means all.

  /// What the brief holds for one of `unit`.
  [[nodiscard]] double scale() const { return unit == "DEG" ? kRadiansPerDegree : 1; }
};

[[nodiscard]] std::span<const MirrorSetting> mirror_settings();

/// Refuses numbers out of range, and settings that clash or mean nothing for the family.
[[nodiscard]] Result<> check_brief(const MirrorBrief& brief);

}  // namespace ocellus
