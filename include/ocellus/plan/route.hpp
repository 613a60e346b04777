#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string_view>
#include <vector>

#include "ocellus/core/geometry.hpp"

namespace ocellus {

/// A rectangle along the field's axes.
struct Zone {
  Vec2 low;
  Vec2 high;
};

/// Something round to keep clear of.
struct MovingDisc {
  Vec2 at;
  double radius = 0;
  Vec2 velocity;
};

/// One cycle's problem, in the field frame.
struct PlanScene {
  static constexpr std::size_t kMostObstacles = 200;
  static constexpr std::size_t kMostAreas = 32;

  Zone bounds;  ///< Of the robot's centre.
  double radius = 0;
  Vec2 start;
  Vec2 goal;
  std::vector<MovingDisc> obstacles;
  std::vector<Zone> keep_out;  ///< No part of the robot may enter these.
  double speed = 1;            ///< Of the robot, which tells when it will be where.
  /// Obstacles keep their velocity for this many seconds, and then stand.
  double horizon = std::numeric_limits<double>::infinity();
};

enum class RouteStatus {
  kOk,
  kStartBlocked,  ///< The path first leads out, by the shortest way. The goal may be blocked too.
  kGoalBlocked,   ///< The path ends at the nearest free point.
  kNoRoute,       ///< The path is the start alone.
};

[[nodiscard]] constexpr std::string_view name_of(RouteStatus status) {
  constexpr std::array kNames{"ok", "start_blocked", "goal_blocked", "no_route"};
  return kNames.at(static_cast<std::size_t>(status));
}

struct Route {
  RouteStatus status = RouteStatus::kNoRoute;
  std::vector<Vec2> path;  ///< Straight legs, from the start on.
  double length = 0;
};

}  // namespace ocellus
