#pragma once

#include <algorithm>

#include "ocellus/field/field.hpp"

namespace ocellus {

/// The upright cylinder that a robot fits into.
struct RobotSize {
  double radius = 0;
  double height = 0;
};

/// Leagues with markers fix the size. Elsewhere robots grow with the field, as in Junior and MSL.
[[nodiscard]] inline RobotSize usual_robot_size(Markers markers, Vec2 floor) {
  if (markers == Markers::kSsl) return {0.09, 0.15};
  if (markers == Markers::kVsss) return {0.04, 0.075};
  const double radius = std::clamp(0.037 * floor.x, 0.02, 0.25);
  return {radius, radius < 0.25 ? 2 * radius : 0.8};
}

}  // namespace ocellus
