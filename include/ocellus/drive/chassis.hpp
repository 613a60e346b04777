#pragma once

#include <optional>

#include "ocellus/core/geometry.hpp"
#include "ocellus/embedded/odometry.hpp"

namespace ocellus {

using Twist = embedded::Twist<double>;
using Kinematics = embedded::Kinematics<double>;

[[nodiscard]] constexpr Vec2 velocity_of(const Twist& twist) { return {twist.forward, twist.left}; }
[[nodiscard]] constexpr Twist twist_of(Vec2 velocity, double spin) {
  return {velocity.x, velocity.y, spin};
}

/// What a robot's builder knows of it. Slip and delay are not here: they have to be learned.
struct Chassis {
  Kinematics kinematics;
  double radius = 0;
  double top_wheel_speed = 0;  ///< At the rim.
  double metres_per_tick = 0;
};

/// What the robot's own sensors read at one time.
struct WheelReading {
  double time = 0;
  embedded::Ticks ticks{};
  std::optional<double> gyro;  ///< A heading, counter-clockwise. It starts anywhere, and drifts.
};

}  // namespace ocellus
