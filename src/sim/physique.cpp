#include "ocellus/sim/physique.hpp"

#include "chance.hpp"

namespace ocellus::sim {
namespace {

/// Wanders between `low` and `high`, over most of that range.
ByDirection draw_by_direction(double low, double high, Chance& chance) {
  ByDirection shape;
  for (int i = 0; i < std::ssize(shape.harmonics); ++i) {
    shape.harmonics[i] = chance.in_ring(0.2, 1) / (i + 1);
  }
  double least = 0;
  double most = 0;
  for (int degrees = 0; degrees < 360; ++degrees) {
    least = std::min(least, shape.at(degrees * kDegree));
    most = std::max(most, shape.at(degrees * kDegree));
  }
  const double span = (high - low) * chance.uniform(0.5, 0.99);
  const double scale = span / (most - least);
  for (Vec2& harmonic : shape.harmonics) harmonic = scale * harmonic;
  shape.mean = chance.uniform(low, high - span) - scale * least;
  return shape;
}

Kinematics draw_kinematics(Wheels wheels, double distance, Chance& chance) {
  if (wheels == Wheels::kDifferential) return Kinematics::differential(2 * distance);
  const auto at = [&](double degrees) { return embedded::wheel_at(degrees * kDegree, distance); };
  // The front wheels stand apart, to make room for a dribbler.
  const double front = chance.uniform(45, 65);
  if (wheels == Wheels::kThreeOmni) return Kinematics::omni({at(front), at(180), at(-front)});
  const double rear = chance.uniform(125, 145);
  return Kinematics::omni({at(front), at(rear), at(-rear), at(-front)});
}

Link draw_link(Chance& chance) {
  const double delay = chance.uniform(0.06, 0.25);
  const double radio = std::max(0.01, delay * chance.uniform(0.1, 0.25));
  return {.camera_delay = delay - radio,
          .radio_delay = radio,
          .jitter = 0.008,
          .dropped_frames = 0.02,
          .lost_packets = 0.02};
}

}  // namespace

double ByDirection::at(double direction) const {
  double value = mean;
  for (int i = 0; i < std::ssize(harmonics); ++i) {
    value += dot(harmonics[i], towards((i + 1) * direction));
  }
  return value;
}

Physique draw_physique(Wheels wheels, double radius, std::uint64_t seed) {
  Chance chance(seed, kPhysiqueStream);
  return {.chassis = {.kinematics = draw_kinematics(wheels, 0.85 * radius, chance),
                      .radius = radius,
                      .top_wheel_speed = chance.uniform(2.5, 3.5),
                      .metres_per_tick = chance.uniform(1e-4, 5e-4)},
          .motor_lag = chance.uniform(0.03, 0.08),
          .grip = chance.uniform(2.5, 3),
          .slip = {.speed = draw_by_direction(0.7, 1, chance),
                   .drift = draw_by_direction(-15 * kDegree, 15 * kDegree, chance),
                   .veer = draw_by_direction(-0.3, 0.3, chance),
                   .spin = chance.uniform(0.7, 1),
                   .random = 0.03},
          .gyro = {.scale = chance.uniform(0.98, 1.02),
                   .bias = chance.within(0.3 * kDegree),
                   .noise = 0.05 * kDegree},
          .link = draw_link(chance),
          .overhead_noise = 0.002,
          .overhead_heading_noise = kDegree};
}

}  // namespace ocellus::sim
