#pragma once

#include <optional>

#include "ocellus/drive/chassis.hpp"
#include "ocellus/embedded/trail.hpp"

namespace ocellus {

/// The odometry of the recent past. A frame arrives late, and this says what the wheels read when
/// it was captured and how far the robot has come since. It allocates nothing.
class Trail {
 public:
  struct Point {
    double time = 0;
    Pose odometry;
    std::optional<double> gyro;
  };

  explicit Trail(const Chassis& chassis) : trail_(chassis.kinematics, chassis.metres_per_tick) {}

  /// A reading that is no newer than the last is ignored.
  void add(const WheelReading& reading);

  /// Interpolates between readings. After the newest it gives the newest, and before the oldest
  /// that is kept, nothing.
  [[nodiscard]] std::optional<Point> at(double time) const;

  /// Where a robot that had `pose` at `time` was at the newest reading. Turns are the gyro's, if
  /// there is one. With no reading for that time it is `pose` itself.
  [[nodiscard]] Pose brought_forward(const Pose& pose, double time) const;

 private:
  embedded::Trail<double, double, 512> trail_;
};

}  // namespace ocellus
