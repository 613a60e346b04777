#pragma once

#include <algorithm>

#include "ocellus/core/random.hpp"
#include "ocellus/plan/route.hpp"

// Random scenes for the planner, and a judge of routes that shares no code with it.
namespace ocellus::test {

inline constexpr double kRobotRadius = 0.09;

/// How far the robot at `point` is from touching anything at `time`. It is negative inside.
inline double room_at(const PlanScene& scene, Vec2 point, double time = 0) {
  const auto outside = [&](const Zone& zone) {
    return std::max(
        {zone.low.x - point.x, point.x - zone.high.x, zone.low.y - point.y, point.y - zone.high.y});
  };
  double room = -outside(scene.bounds);
  for (const Zone& zone : scene.keep_out) room = std::min(room, outside(zone) - scene.radius);
  for (const MovingDisc& disc : scene.obstacles) {
    const Vec2 centre = disc.at + std::min(time, scene.horizon) * disc.velocity;
    room = std::min(room, norm(point - centre) - disc.radius - scene.radius);
  }
  return room;
}

/// The least room along a path that is driven at the scene's speed, tried every `step` metres.
inline double room_along(const PlanScene& scene, const std::vector<Vec2>& path,
                         double step = 0.005) {
  double room = room_at(scene, path.front());
  double gone = 0;
  for (std::size_t leg = 1; leg < path.size(); ++leg) {
    const Vec2 way = path[leg] - path[leg - 1];
    const int steps = 1 + static_cast<int>(norm(way) / step);
    for (int i = 1; i <= steps; ++i) {
      gone += norm(way) / steps;
      room = std::min(room, room_at(scene, path[leg - 1] + i * way / steps, gone / scene.speed));
    }
  }
  return room;
}

/// Standing robots, and a keep-out area before each goal. The straight way is blocked.
inline PlanScene blocked_scene(Vec2 half, int robots, Random& random) {
  const auto anywhere = [&] {
    return Vec2{random.uniform(-half.x, half.x), random.uniform(-half.y, half.y)};
  };
  const Vec2 area{0.3 * half.x, 0.4 * half.y};
  PlanScene scene{.bounds = {-1 * half, half},
                  .radius = kRobotRadius,
                  .keep_out = {{{-half.x, -area.y}, {area.x - half.x, area.y}},
                               {{half.x - area.x, -area.y}, {half.x, area.y}}}};
  const auto free_point = [&] {
    Vec2 point = anywhere();
    while (room_at(scene, point) < 0.01) point = anywhere();
    return point;
  };
  for (int i = 0; i < robots; ++i) scene.obstacles.push_back({free_point(), kRobotRadius});
  do {
    scene.start = free_point();
    scene.goal = free_point();
  } while (room_along(scene, {scene.start, scene.goal}, 0.03) >= 0);
  return scene;
}

}  // namespace ocellus::test
