#pragma once

#include "ocellus/drive/chassis.hpp"

namespace ocellus {

/// Metres, radians and seconds. All must be positive.
struct GoToOptions {
  double speed = 0.8;
  double acceleration = 2;  ///< On a differential drive, along the path.
  double spin = 2.5;
  double spin_acceleration = 10;
  /// About how long the robot takes to answer a command. Raise it if the robot overshoots.
  double delay = 0.15;
  /// Once a differential drive has come this near, it may stray three times as far while it turns.
  double position_tolerance = 0.01;
  double heading_tolerance = 0.03;
};

/// The speed from which one can coast for `coasting` seconds, then brake, and stop after
/// `distance`. Close by, that is a proportional controller with that time constant.
[[nodiscard]] inline double speed_to_stop_in(double distance, double acceleration,
                                             double coasting) {
  const double lost = acceleration * coasting;
  return std::sqrt(lost * lost + 2 * acceleration * distance) - lost;
}

/// Drives to a pose and stops there. Omni wheels go straight and turn on the way. A differential
/// drive steers for the place, backwards if that is the lesser turn, and then turns on the spot.
class GoToPose {
 public:
  explicit GoToPose(const Chassis& chassis, const GoToOptions& options = {})
      : chassis_(chassis), options_(options) {}

  /// The next command, `elapsed` seconds after the last. It brakes if a pose is not finite.
  [[nodiscard]] Twist steer(const Pose& pose, const Pose& goal, double elapsed);

  /// The next command on the way to a standstill.
  [[nodiscard]] Twist brake(double elapsed) { return ramp_to({}, elapsed); }

  [[nodiscard]] bool is_at(const Pose& pose, const Pose& goal) const;

 private:
  [[nodiscard]] bool is_near(Vec2 way) const;
  [[nodiscard]] double speed_for(double distance) const;
  [[nodiscard]] double spin_for(double angle) const;
  [[nodiscard]] Twist glide(Vec2 way, double turn) const;
  [[nodiscard]] Twist roll(Vec2 way, double turn);
  Twist ramp_to(const Twist& wanted, double elapsed);

  Chassis chassis_;
  GoToOptions options_;
  Twist command_{};
  bool in_place_ = false;
};

}  // namespace ocellus
