#pragma once

#include <span>

#include "ocellus/robot/pilot.hpp"

namespace ocellus::pilot {

/// From a path to commands. It steers the pose at which the robot would come to rest if its motors
/// were cut, since that pose obeys a command at once, however much the motors lag.
class Follower {
 public:
  Follower(const Chassis& chassis, const DriveModel& model, const PilotOptions& options);

  /// Those of the options, or less where the grip is less.
  [[nodiscard]] const DriveLimits& limits() const { return limits_; }

  /// The velocity on the field that follows a path from its start, and stops at its end.
  [[nodiscard]] Vec2 velocity_along(std::span<const Vec2> path, double elapsed);

  /// `wanted`, slowed so that the robot could still brake in a straight line before whatever stands
  /// in the scene. It may use a part of the margin for that.
  [[nodiscard]] Vec2 able_to_stop(Vec2 wanted, const PlanScene& scene, double elapsed) const;

  /// The next command, within the limits and corrected for slip. The robot has `heading`, and
  /// should move at `wanted` and turn by `turn`. A differential drive turns so only when it stands.
  [[nodiscard]] Twist steer(double heading, Vec2 wanted, double turn, double elapsed);

  /// The next command on the way to a standstill, with no need of a pose.
  [[nodiscard]] Twist brake(double elapsed);

  /// What the latest command should give, on the field.
  [[nodiscard]] Vec2 velocity() const { return velocity_; }

  [[nodiscard]] bool is_still() const { return velocity_ == Vec2{} && spin_ == 0; }

  /// The robot has stopped by itself.
  void reset();

 private:
  [[nodiscard]] Vec2 point_to_aim_at(std::span<const Vec2> path, double lead);
  [[nodiscard]] Vec2 skid_after(Vec2 wanted, double elapsed) const;
  [[nodiscard]] double coasting(double elapsed) const;
  [[nodiscard]] double spin_for(double turn, double elapsed) const;
  [[nodiscard]] Twist glide(Vec2 wanted, double turn, double elapsed);
  [[nodiscard]] Twist roll(Vec2 wanted, double turn, double elapsed);
  [[nodiscard]] Twist rolling(double gear) const;
  void ramp_spin(double wanted, double elapsed);

  Chassis chassis_;
  Response response_;
  SlipMap slip_;
  DriveLimits limits_;
  double margin_;
  double settling_;

  std::optional<std::array<Vec2, 2>> line_;
  double heading_ = 0;
  Vec2 velocity_;
  double spin_ = 0;
  double speed_ = 0;  // Of a differential drive: negative backwards.
};

}  // namespace ocellus::pilot
