#include "ocellus/plan/traffic.hpp"

#include <algorithm>

namespace ocellus {
namespace {

constexpr double kNoise = 0.004;     // Metres: the camera's, and its uneven timing.
constexpr double kJerk = 60;         // The density of changes in acceleration, in m²/s⁵.
constexpr double kMemory = 0.5;      // Seconds for which a robot that is not seen is kept.
constexpr double kTopSpeed = 4;      // No robot has gone further than this allows.
constexpr double kTopPush = 4;       // A greater acceleration is noise.
constexpr double kPushTime = 0.2;    // How long an acceleration is expected to last.
constexpr double kJumpLimit = 0.15;  // Where cameras overlap, positions jump.

Vec2 limited(Vec2 a, double most) { return norm(a) > most ? (most / norm(a)) * a : a; }

}  // namespace

MovingDisc Mover::after(double ahead, double radius) const {
  const Vec2 push = limited(acceleration, kTopPush);
  double pushed = std::clamp(ahead, 0.0, kPushTime);
  if (const double braking = -dot(push, velocity); braking > 0) {
    pushed = std::min(pushed, dot(velocity, velocity) / braking);
  }
  return {at + ahead * velocity + (pushed * (ahead - pushed / 2)) * push, radius,
          velocity + pushed * push};
}

void Traffic::see(double time, std::span<const Vec2> positions) {
  if (!(time > newest_) || !std::isfinite(time)) return;
  newest_ = time;
  for (std::size_t i = movers_.size(); i-- > 0;) {
    if (time - movers_[i].time <= kMemory) continue;
    movers_.erase(movers_.begin() + i);
    covariances_.erase(covariances_.begin() + i);
  }
  pair_up(time, positions);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (claimed_[i] || !std::isfinite(norm(positions[i]))) continue;
    movers_.push_back({.time = time, .at = positions[i], .doubt = 1});
    covariances_.push_back({{{kNoise * kNoise, 0, 0}, {0, 1, 0}, {0, 0, 2}}});
  }
}

/// The nearest pairs come first.
void Traffic::pair_up(double time, std::span<const Vec2> positions) {
  pairings_.clear();
  for (std::size_t i = 0; i < movers_.size(); ++i) {
    const double elapsed = time - movers_[i].time;
    const Vec2 expected = movers_[i].after(elapsed, 0).at;
    for (std::size_t j = 0; j < positions.size(); ++j) {
      const double distance = norm(positions[j] - expected);
      if (distance < kJumpLimit + kTopSpeed * elapsed) pairings_.push_back({distance, i, j});
    }
  }
  std::ranges::sort(pairings_, {}, &Pairing::distance);
  claimed_.assign(positions.size(), false);
  for (const Pairing& pairing : pairings_) {
    if (claimed_[pairing.position] || movers_[pairing.mover].time == time) continue;
    claimed_[pairing.position] = true;
    update(pairing.mover, time, positions[pairing.position]);
  }
}

/// A Kalman filter of steady acceleration.
void Traffic::update(std::size_t index, double time, Vec2 position) {
  Mover& mover = movers_[index];
  Covariance& p = covariances_[index];
  const double t = time - mover.time;
  const Covariance step{{{1, t, t * t / 2}, {0, 1, t}, {0, 0, 1}}};
  const std::array jolt{t * t / 6, t / 2, 1.0};
  Covariance ahead{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      ahead[i][j] = kJerk * t * jolt[i] * jolt[j];
      for (int k = 0; k < 9; ++k) ahead[i][j] += step[i][k / 3] * p[k / 3][k % 3] * step[j][k % 3];
    }
  }
  const double spread = ahead[0][0] + kNoise * kNoise;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) p[i][j] = ahead[i][j] - ahead[i][0] * ahead[0][j] / spread;
  }
  const Vec2 expected = mover.at + t * mover.velocity + (t * t / 2) * mover.acceleration;
  const Vec2 surprise = (position - expected) / spread;
  mover = {.time = time,
           .at = expected + ahead[0][0] * surprise,
           .velocity = mover.velocity + t * mover.acceleration + ahead[1][0] * surprise,
           .acceleration = mover.acceleration + ahead[2][0] * surprise,
           .doubt = std::sqrt(p[1][1])};
}

void Traffic::discs_at(double time, double radius, std::vector<MovingDisc>& discs) const {
  for (const Mover& mover : movers_) discs.push_back(mover.after(time - mover.time, radius));
}

}  // namespace ocellus
