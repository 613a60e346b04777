#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "ocellus/drive/chassis.hpp"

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

  explicit Trail(const Chassis& chassis) : odometry_(chassis.kinematics, chassis.metres_per_tick) {}

  /// A reading that is no newer than the last is ignored.
  void add(const WheelReading& reading);

  /// Interpolates between readings. After the newest it gives the newest, and before the oldest
  /// that is kept, nothing.
  [[nodiscard]] std::optional<Point> at(double time) const;

  /// Where a robot that had `pose` at `time` was at the newest reading. Turns are the gyro's, if
  /// there is one. With no reading for that time it is `pose` itself.
  [[nodiscard]] Pose brought_forward(const Pose& pose, double time) const;

 private:
  static constexpr std::size_t kKept = 512;

  [[nodiscard]] const Point& back(std::size_t steps) const {
    return points_[(count_ - 1 - steps) % kKept];
  }

  embedded::Odometry<double> odometry_;
  std::array<Point, kKept> points_;
  std::size_t count_ = 0;
};

}  // namespace ocellus
