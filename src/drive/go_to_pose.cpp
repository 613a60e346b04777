#include "ocellus/drive/go_to_pose.hpp"

#include <algorithm>

namespace ocellus {
namespace {

/// A controller that coasts for e delays does not overshoot.
double approach(double distance, double top_speed, double acceleration, double delay) {
  return std::min(top_speed, speed_to_stop_in(distance, acceleration, std::numbers::e * delay));
}

}  // namespace

double GoToPose::speed_for(double distance) const {
  return approach(distance, options_.speed, options_.acceleration, options_.delay);
}

double GoToPose::spin_for(double angle) const {
  return std::copysign(
      approach(std::abs(angle), options_.spin, options_.spin_acceleration, options_.delay), angle);
}

Twist GoToPose::glide(Vec2 way, double turn) const {
  // The robot will have turned further by the time that it obeys.
  const double bearing = angle_of(way) - command_.spin * options_.delay;
  return twist_of(speed_for(norm(way)) * towards(bearing), spin_for(turn));
}

Twist GoToPose::roll(Vec2 way, double turn) {
  in_place_ = is_near(way);
  if (in_place_) return {0, 0, spin_for(turn)};
  const double gear = way.x < 0 ? -1 : 1;
  const double bearing = angle_of(gear * way);
  const double aligned = std::max(0.0, std::cos(2 * bearing));
  return {gear * aligned * speed_for(norm(way)), 0, spin_for(bearing)};
}

Twist GoToPose::steer(const Pose& pose, const Pose& goal, double elapsed) {
  const Vec2 way = pose.to_robot(goal.position);
  const double turn = wrapped(goal.heading - pose.heading);
  if (!std::isfinite(norm(way) + turn)) return brake(elapsed);
  const Kinematics& wheels = chassis_.kinematics;
  const Twist wanted = wheels.moves_sideways() ? glide(way, turn) : roll(way, turn);
  return ramp_to(wheels.within(chassis_.top_wheel_speed, wanted), elapsed);
}

Twist GoToPose::ramp_to(const Twist& wanted, double elapsed) {
  if (!(elapsed > 0)) return command_;
  // Omni wheels keep their course over the floor while the robot turns.
  if (chassis_.kinematics.moves_sideways()) {
    command_ =
        twist_of(turned(velocity_of(command_), towards(-command_.spin * elapsed)), command_.spin);
  }
  const Twist change = wanted - command_;
  const double needed = std::max(norm(velocity_of(change)) / options_.acceleration,
                                 std::abs(change.spin) / options_.spin_acceleration);
  return command_ = needed > elapsed ? command_ + (elapsed / needed) * change : wanted;
}

// A turn on the spot shifts a robot a little. To go back for that would undo the turn, for ever.
bool GoToPose::is_near(Vec2 way) const {
  return norm(way) < options_.position_tolerance * (in_place_ ? 3 : 1);
}

bool GoToPose::is_at(const Pose& pose, const Pose& goal) const {
  return is_near(goal.position - pose.position) &&
         std::abs(wrapped(goal.heading - pose.heading)) < options_.heading_tolerance;
}

}  // namespace ocellus
