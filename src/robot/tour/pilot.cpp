#include "pilot.hpp"

#include <algorithm>

namespace ocellus::tour {

Pilot::Pilot(const Chassis& chassis, double speed, double spin)
    : controller_(chassis, {.speed = speed, .spin = spin}),
      lead_(std::max(0.2, 1.5 * chassis.radius)),
      moves_sideways_(chassis.kinematics.moves_sideways()) {}

void Pilot::follow(Vec2 start, std::vector<Vec2> corners) {
  last_corner_ = start;
  corners_ = std::move(corners);
}

Twist Pilot::drive(const Pose& pose, Vec2 slip, double elapsed) {
  constexpr double kAligned = 0.4;
  for (; !corners_.empty(); corners_.erase(corners_.begin())) {
    const Vec2 corner = corners_.front();
    const Vec2 along = towards(angle_of(corner - last_corner_));
    const double left = dot(corner - pose.position, along);
    if (left < lead_ / 5) {
      last_corner_ = corner;
      continue;
    }
    // Aiming at a point on the leg, and not at its end, keeps the robot on it.
    const Vec2 aim = corner + (lead_ - left) * along;
    const double course = angle_of(aim - pose.position) - std::clamp(angle_of(slip), -0.3, 0.3);
    const double angle = wrapped(course - pose.heading);
    if (std::abs(angle) > kAligned) return turn(angle, elapsed);
    return controller_.steer({}, {lead_ * towards(moves_sideways_ ? 0 : angle), angle}, elapsed);
  }
  return controller_.brake(elapsed);
}

}  // namespace ocellus::tour
