#include "floor_belief.hpp"

#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

// Seconds.
constexpr double kMoment = 0.5;
constexpr double kAWhile = 4;

// A strip of floor is mostly the wall's shadow.
double worth_of(const LightReading& reading) { return ramp(reading.floor_share, 0.2, 0.4); }

LogColor mix(LogColor from, LogColor to, double share) {
  return from + static_cast<float>(share) * (to - from);
}

}  // namespace

void FloorBelief::reset(LogColor floor, float spread) {
  start_ = lately_ = all_along_ = floor;
  spread_ = spread;
  seen_ = 0;
}

void FloorBelief::add(const LightReading& reading, double seconds) {
  const double worth = seconds * worth_of(reading);
  if (worth == 0) return;
  seen_ += worth;
  lately_ = mix(lately_, *reading.floor, worth / std::min(kMoment, seen_));
  all_along_ = mix(all_along_, *reading.floor, worth / std::min(kAWhile, seen_));
}

// The palette may have been chosen in error, and the robot may have kept to a dark corner.
LogColor FloorBelief::floor() const {
  return mix(start_, all_along_, 0.5 * std::min(seen_ / kAWhile, 1.0));
}

// A shift is free of the place, but carries over any error about the light before.
LogColor FloorBelief::after(const LightReading& step) const {
  if (!step.shift) return *step.floor;
  const LogColor shifted = floor() + *step.shift;
  return step.floor ? mix(shifted, *step.floor, 0.3 * worth_of(step)) : shifted;
}

std::optional<FloorBelief::Drift> FloorBelief::drift(bool flickers) const {
  if (!flickers && seen_ > kMoment && strays(lately_, 2.2F)) return Drift{lately_, true};
  if (seen_ > kAWhile && strays(all_along_, flickers ? 3 : 1.5F)) return Drift{all_along_};
  return std::nullopt;
}

bool FloorBelief::strays(LogColor mean, float steps) const {
  return steps_.in(shift_between(start_, mean), 0.6F * steps * spread_) > steps;
}

}  // namespace ocellus
