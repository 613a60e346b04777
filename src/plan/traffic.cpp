#include "ocellus/plan/traffic.hpp"

#include <algorithm>

namespace ocellus {
namespace {

constexpr double kCruiseTime = 1.2;  // How long a robot keeps a velocity,
constexpr double kChangeTime = 0.3;  // how long it takes to change it,
constexpr double kNewPush = 2.2;     // and the sigma of its acceleration meanwhile.
constexpr double kWobble = 0.001;    // The density of changes in a cruising one's velocity.

// One that stays this near to a place, for this long, stands.
constexpr double kRestRadius = 0.02;
constexpr double kStands = 0.4;

constexpr double kNoise = 0.0022;      // Metres: the camera's.
constexpr double kTiming = 0.001;      // Seconds: the doubt in when a frame was taken.
constexpr double kJumpSigmas = 4;      // No change of velocity surprises by so much.
constexpr double kSwerveMemory = 1.5;  // Seconds.
constexpr double kJerk = 20;           // The density of changes in acceleration, in m²/s⁵.
constexpr double kMemory = 0.5;        // Seconds for which a robot that is not seen is kept.
constexpr double kTopSpeed = 4;        // No robot has gone further than this allows.
constexpr double kTopPush = 4;         // A greater acceleration is noise.
constexpr double kPushTime = 0.04;     // How long an acceleration is trusted to last,
constexpr double kBrakeTime = 0.3;     // and how long braking is.
constexpr double kJumpLimit = 0.15;    // Where cameras overlap, positions jump.

Vec2 limited(Vec2 a, double most) { return norm(a) > most ? (most / norm(a)) * a : a; }

}  // namespace

MovingDisc Mover::after(double ahead, double radius) const {
  const Vec2 push = limited(acceleration, kTopPush);
  const double braking = -dot(push, velocity);
  const double lasts =
      braking > 0 ? std::min(kBrakeTime, dot(velocity, velocity) / braking) : kPushTime;
  const double pushed = std::clamp(ahead, 0.0, lasts);
  return {at + ahead * velocity + (pushed * (ahead - pushed / 2)) * push, radius,
          velocity + pushed * push};
}

void Traffic::see(double time, std::span<const Vec2> positions) {
  if (!(time > newest_) || !std::isfinite(time)) return;
  newest_ = time;
  time = steadied(time);
  for (std::size_t i = movers_.size(); i-- > 0;) {
    if (time - movers_[i].time <= kMemory) continue;
    movers_.erase(movers_.begin() + i);
    filters_.erase(filters_.begin() + i);
  }
  pair_up(time, positions);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (claimed_[i] || !std::isfinite(norm(positions[i]))) continue;
    movers_.push_back({.time = time, .at = positions[i]});
    const Belief first{{positions[i]}, {{{kNoise * kNoise, 0, 0}, {0, 1, 0}, {0, 0, 2}}}};
    filters_.push_back({first, first, 0.5, positions[i]});
  }
}

/// A camera's frames are evenly spaced, though they do not arrive so. This fits a line to the
/// arrivals, and starts again from any that is far off it.
double Traffic::steadied(double arrival) {
  constexpr double kMostJitter = 0.015;
  constexpr int kSettled = 8;
  constexpr int kRemembered = 40;
  const double since = arrival - beat_.time;
  const double periods =
      beat_.count < kSettled ? 1 : std::max(1.0, std::round(since / beat_.period));
  const double late = since - periods * beat_.period;
  const double allowed = beat_.count < kSettled ? 2 * kMostJitter : kMostJitter;
  if (beat_.count == 1) {
    beat_ = {arrival, since, 2};
  } else if (beat_.count == 0 || !(std::abs(late) < std::min(allowed, beat_.period))) {
    beat_ = {arrival, 0, 1};
  } else {
    const int n = beat_.count = std::min(beat_.count + 1, kRemembered);
    beat_.time = arrival - late * (1 - 2.0 * (2 * n - 1) / (n * (n + 1)));
    beat_.period += late * 6 / (n * (n + 1));
  }
  return beat_.time;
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

void Traffic::update(std::size_t index, double time, Vec2 position) {
  Mover& mover = movers_[index];
  Filters& filters = filters_[index];
  const double elapsed = time - mover.time;

  // Each filter starts from both, by the chance that the robot has begun or ended a change.
  const double was = filters.chance_of_change;
  const double begins = (1 - was) * -std::expm1(-elapsed / kCruiseTime);
  const double ends = was * -std::expm1(-elapsed / kChangeTime);
  const double expected = was + begins - ends;
  Belief begun = filters.cruising;
  begun.covariance[2][2] += kNewPush * kNewPush;
  Belief cruising = filters.cruising.blended(filters.changing, ends / (1 - expected));
  Belief changing = filters.changing.blended(begun, begins / expected);
  cruising.state[2] = {};
  for (int i = 0; i < 3; ++i) cruising.covariance[i][2] = cruising.covariance[2][i] = 0;
  cruising.covariance[1][1] += kWobble * elapsed;

  cruising.go_on(elapsed, 0);
  changing.go_on(elapsed, kJerk);
  const double noise = kNoise * kNoise + dot(mover.velocity, mover.velocity) * kTiming * kTiming;

  // Where cameras overlap, a position jumps while the velocity stays. Only a second jump the same
  // way is a real change.
  Vec2 jump = position - changing.state[0];
  if (dot(jump, jump) > kJumpSigmas * kJumpSigmas * (changing.covariance[0][0] + noise) &&
      dot(jump, filters.jump) <= 0) {
    for (Belief* belief : {&cruising, &changing}) belief->covariance[0][0] += 4 * dot(jump, jump);
  } else {
    jump = {};
  }
  const double odds =
      std::clamp(cruising.correct(position, noise) - changing.correct(position, noise), -9.0, 9.0);
  const double chance = expected / (expected + (1 - expected) * std::exp(odds));
  const bool stays = norm(position - filters.rest) < kRestRadius;
  filters = {cruising, changing, std::clamp(chance, 1e-3, 1 - 1e-3),
             stays ? filters.rest : position, jump};

  const auto [at, velocity, acceleration] = cruising.blended(changing, chance).state;
  const double swerve = std::abs(cross(velocity, acceleration)) / std::max(norm(velocity), 1.0);
  mover = {
      time,
      at,
      velocity,
      acceleration,
      stays ? mover.rested + elapsed : 0,
      std::lerp(mover.swerving, std::min(swerve, kTopPush), -std::expm1(-elapsed / kSwerveMemory))};
  // Noise would set a standing robot wandering.
  if (mover.rested > kStands) mover.velocity = mover.acceleration = {};
}

Traffic::Belief Traffic::Belief::blended(const Belief& other, double share) const {
  Belief blend{};
  for (int i = 0; i < 3; ++i) {
    blend.state[i] = state[i] + share * (other.state[i] - state[i]);
    for (int j = 0; j < 3; ++j) {
      const double apart = dot(other.state[i] - state[i], other.state[j] - state[j]) / 2;
      blend.covariance[i][j] =
          std::lerp(covariance[i][j], other.covariance[i][j], share) + share * (1 - share) * apart;
    }
  }
  return blend;
}

void Traffic::Belief::go_on(double seconds, double jerk) {
  const double t = seconds;
  const std::array<std::array<double, 3>, 3> step{{{1, t, t * t / 2}, {0, 1, t}, {0, 0, 1}}};
  const std::array jolt{t * t / 6, t / 2, 1.0};
  Belief next{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      next.state[i] = next.state[i] + step[i][j] * state[j];
      next.covariance[i][j] = jerk * t * jolt[i] * jolt[j];
      for (int k = i; k < 3; ++k) {
        for (int m = j; m < 3; ++m)
          next.covariance[i][j] += step[i][k] * covariance[k][m] * step[j][m];
      }
    }
  }
  *this = next;
}

double Traffic::Belief::correct(Vec2 position, double noise) {
  const std::array<double, 3> links = covariance[0];
  const double spread = links[0] + noise;
  const Vec2 surprise = position - state[0];
  for (int i = 0; i < 3; ++i) {
    state[i] = state[i] + (links[i] / spread) * surprise;
    for (int j = 0; j < 3; ++j) covariance[i][j] -= links[i] * links[j] / spread;
  }
  return -std::log(spread) - dot(surprise, surprise) / (2 * spread);
}

void Traffic::discs_at(double time, double radius, std::vector<MovingDisc>& discs) const {
  for (const Mover& mover : movers_) discs.push_back(mover.after(time - mover.time, radius));
}

}  // namespace ocellus
