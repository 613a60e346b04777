#pragma once

#include <array>
#include <cstdint>

#include "ocellus/drive/chassis.hpp"

namespace ocellus::sim {

/// A quantity that varies smoothly with the direction of travel.
struct ByDirection {
  double mean = 0;
  std::array<Vec2, 3> harmonics{};  ///< The cosine's and the sine's part, from once a turn up.

  [[nodiscard]] double at(double direction) const;
};

/// How the robot's motion differs from its wheels'.
struct Slip {
  ByDirection speed{1};  ///< The share that reaches the floor.
  ByDirection drift;     ///< Radians to the left.
  ByDirection veer;      ///< Unwanted turning, in radians a metre.
  double spin = 1;       ///< The share of a turn that reaches the floor.
  double random = 0;     ///< Sigma, as a share of the speed.
};

struct Gyro {
  double scale = 1;
  double bias = 0;   ///< Radians a second.
  double noise = 0;  ///< Sigma of its random walk after a second, in radians.
};

/// The way to and from the robot. The loop's delay is the camera's plus the radio's.
struct Link {
  double camera_delay = 0;
  double radio_delay = 0;  ///< Of commands, and again of wheel readings.
  double jitter = 0;       ///< Each delay is off by up to this, either way.
  double dropped_frames = 0;
  double lost_packets = 0;
};

/// How a robot really moves. Only the chassis is ever told to it. The other defaults are flawless.
struct Physique {
  Chassis chassis;
  double motor_lag = 0;  ///< The time constant.
  double grip = 1000;    ///< The most that the floor can accelerate it, in m/s².
  Slip slip;
  Gyro gyro;
  Link link;
  double overhead_noise = 0;          ///< Sigma of overhead positions, along each axis.
  double overhead_heading_noise = 0;  ///< In radians.
};

enum class Wheels { kThreeOmni, kFourOmni, kDifferential };

/// Draws a robot's wheel angles and all of its faults at random.
[[nodiscard]] Physique draw_physique(Wheels wheels, double radius, std::uint64_t seed);

}  // namespace ocellus::sim
