#pragma once

#include <array>

#include "ocellus/drive/log.hpp"

namespace ocellus {

/// A quantity that varies smoothly with direction.
struct Harmonics {
  static constexpr int kOrders = 4;

  /// The mean, then the cosine's and the sine's part from once a turn up.
  std::array<double, 1 + 2 * kOrders> terms{};

  /// `direction` is a unit vector.
  [[nodiscard]] double at(Vec2 direction) const {
    double value = terms[0];
    Vec2 power = direction;
    for (int order = 1; order <= kOrders; ++order) {
      value += terms[2 * order - 1] * power.x + terms[2 * order] * power.y;
      power = turned(power, direction);
    }
    return value;
  }
  friend bool operator==(const Harmonics&, const Harmonics&) = default;
};

/// The physics from an input to the poses that are seen: a dead time, motors that lag, wheels that
/// slip, and a floor with only so much grip. The defaults are a flawless robot.
struct Response {
  static constexpr double kLongestDelay = 0.75;
  static constexpr double kFullGrip = 1000;

  double delay = 0;         ///< The dead time: the camera's and the radio's together.
  double motor_lag = 0;     ///< The time constant of a change of velocity.
  double turn_lag = 0;      ///< And of a change of spin.
  double grip = kFullGrip;  ///< The greatest acceleration, in m/s².

  // By the direction commanded.
  Harmonics speed{{1}};  ///< The share that reaches the floor.
  Harmonics drift;       ///< Radians to the left.
  Harmonics veer;        ///< Unwanted turning, in radians a metre.
  double spin = 1;       ///< The share of a turn that reaches the floor.

  /// The velocity at which the robot settles under `command`.
  [[nodiscard]] Twist steady(const Twist& command) const;

  friend bool operator==(const Response&, const Response&) = default;
};

}  // namespace ocellus
