#pragma once

#include <string>
#include <vector>

#include "ocellus/core/result.hpp"
#include "ocellus/drive/chassis.hpp"

namespace ocellus {

struct PoseSample {
  double time = 0;
  Pose pose;
};

/// A velocity in the robot frame. It holds until the next sample.
struct TwistSample {
  double time = 0;
  Twist twist{};
};

/// What is known of why a robot moves.
enum class DriveInput { kNone, kCommands, kWheels };

/// One robot's drive. All times are on one clock: a pose's is when it arrived, and a command's when
/// it was sent. Each list is oldest first.
struct DriveLog {
  std::string name;  ///< For messages.
  std::vector<PoseSample> poses;
  std::vector<TwistSample> commands;
  std::vector<TwistSample> wheels;  ///< What the measured wheel speeds add up to.

  /// Commands if there are any, since they look farther ahead than wheels do.
  [[nodiscard]] DriveInput input() const {
    if (!commands.empty()) return DriveInput::kCommands;
    return wheels.empty() ? DriveInput::kNone : DriveInput::kWheels;
  }
  [[nodiscard]] const std::vector<TwistSample>& samples_of(DriveInput kind) const {
    return kind == DriveInput::kWheels ? wheels : commands;
  }
};

/// Poses farther apart than this, in seconds, have a gap between them.
inline constexpr double kLongestPoseInterval = 0.25;

/// Sorts each list by time.
void put_in_order(DriveLog& log);

/// Refuses, by name and cause, a log with no poses, with what is not a number, with times out of
/// order, or in millimetres, degrees or milliseconds.
[[nodiscard]] Result<> check_log(const DriveLog& log);

}  // namespace ocellus
