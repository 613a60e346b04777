#pragma once

#include <algorithm>
#include <vector>

#include "../chance.hpp"

namespace ocellus::sim {

/// Robots that go between random points, each leg at a speed of its own. They heed nothing, not
/// even each other, except that they brake for our robot while it is still. One that has had to
/// stop for it makes for another point.
class Throng {
 public:
  static constexpr double kRadius = 0.09;
  static constexpr double kStill = 0.05;  ///< Our robot is still below this speed.

  /// Their centres stay within `corner` of the field's centre, and start clear of `ours`.
  Throng(int count, Vec2 corner, Vec2 ours, Chance chance) : corner_(corner), chance_(chance) {
    while (std::ssize(robots_) < count) {
      const Vec2 at = chance_.in_box(corner_);
      if (norm(at - ours) > 3 * kRadius) set_off(robots_.emplace_back(Robot{.at = at}));
    }
  }

  void step(double seconds, Vec2 ours, double our_speed) {
    for (Robot& robot : robots_) {
      const Vec2 way = robot.goal - robot.at;
      const double speed = std::min(robot.speed, std::sqrt(1.8 * kAcceleration * norm(way)));
      Vec2 wanted = (speed / std::max(norm(way), 1e-9)) * way;
      const bool brakes = our_speed < kStill && heads_into(robot, ours, seconds);
      if (brakes) wanted = {};
      const Vec2 change = wanted - robot.velocity;
      robot.velocity =
          robot.velocity + change / std::max(1.0, norm(change) / (kAcceleration * seconds));
      robot.at = robot.at + seconds * robot.velocity;
      if (norm(way) < 0.01 || (brakes && norm(robot.velocity) < 1e-6)) set_off(robot);
    }
  }

  void positions(std::vector<Vec2>& all) const {
    all.clear();
    for (const Robot& robot : robots_) all.push_back(robot.at);
  }

 private:
  static constexpr double kAcceleration = 3;
  static constexpr double kGap = 0.03;  // Left by one that brakes in time.

  struct Robot {
    Vec2 at;
    Vec2 velocity;
    Vec2 goal;
    double speed = 0;
  };

  void set_off(Robot& robot) {
    robot.goal = chance_.in_box(corner_);
    robot.speed = chance_.uniform(0.3, 1);
  }

  /// It brakes no sooner than it must.
  static bool heads_into(const Robot& robot, Vec2 ours, double seconds) {
    const double speed = norm(robot.velocity);
    const Vec2 course = speed > 1e-6 ? robot.velocity : robot.goal - robot.at;
    const Vec2 heading = course / std::max(norm(course), 1e-9);
    const double ahead = dot(ours - robot.at, heading);
    const double needed = speed * (speed / (2 * kAcceleration) + seconds);
    const Vec2 nearest = robot.at + std::min(ahead, needed) * heading;
    return ahead > 0 && norm(ours - nearest) < 2 * kRadius + kGap;
  }

  Vec2 corner_;
  Chance chance_;
  std::vector<Robot> robots_;
};

}  // namespace ocellus::sim
