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

// Brightness depends on the place, so only as much of it counts as no usual place would explain.
LogColor FloorBelief::towards(LogColor from, LogColor to, double share) const {
  const float usual = (is_guess_ ? 0.3F : 1) * usual_place_;
  const float by_place = std::clamp(gauge_.read(to - from).brightness, -usual, usual);
  return mix(from, to - gauge_.brightening(by_place), share);
}

void FloorBelief::reset(const Repertoire::Light& light, std::optional<LogColor> floor) {
  gauge_ = light.gauge;
  start_ = lately_ = all_along_ = floor.value_or(light.floor);
  spread_ = light.floor_spread;
  is_guess_ = light.palette->learned_in_play;
  seen_ = passed_over_ = 0;
  sweep_ = {};
}

void FloorBelief::add(const LightReading& reading, double seconds) {
  const double worth = seconds * worth_of(reading);
  sweep_ = sweep_ + reading.sweep;
  if (worth == 0 || is_in_the_way(reading, seconds)) return;
  latest_ = *reading.floor;
  sweep_ = {};
  passed_over_ = 0;
  seen_ += worth;
  lately_ = mix(lately_, *reading.floor, worth / std::min(kMoment, seen_));
  all_along_ = mix(all_along_, *reading.floor, worth / std::min(kAWhile, seen_));
}

// A floor that leaps while the rest of the frame stays is a shadow, or a shirt of its colour.
bool FloorBelief::is_in_the_way(const LightReading& reading, double seconds) {
  constexpr double kPatience = 8;
  const LogColor leap = shift_between(latest_, *reading.floor);
  if (seen_ == 0 || steps_.in(leap) < 1.5F || steps_.in(leap - sweep_) < 0.6F * steps_.in(leap)) {
    return false;
  }
  share_passed_over_ = reading.floor_share;
  passed_over_ += seconds;
  return passed_over_ < kPatience;
}

// The palette may have been chosen in error, and the robot may have kept to a dark corner.
LogColor FloorBelief::floor() const {
  const double trust = std::min(seen_ / kAWhile, 1.0);
  return towards(start_, all_along_, 0.7 * trust);
}

bool FloorBelief::is_uncovered_by(const LightReading& step) const {
  if (passed_over_ == 0 || !step.floor || !step.shift) return false;
  // A cloth that passed for floor had also covered what is not.
  constexpr float kUncovered = 0.08F;
  if (step.floor_share > share_passed_over_ - kUncovered) return false;
  return steps_.in(shift_between(latest_, *step.floor)) <
         steps_.in(shift_between(latest_ + *step.shift, *step.floor));
}

// A shift is free of the place, but carries over any error about the light before.
LogColor FloorBelief::after(const LightReading& step) const {
  if (!step.shift) return *step.floor;
  const LogColor shifted = floor() + *step.shift;
  if (!step.floor) return shifted;
  return towards(shifted, *step.floor, 0.15 + 0.25 * worth_of(step));
}

std::optional<FloorBelief::Drift> FloorBelief::drift(bool flickers) const {
  if (!flickers && seen_ > 2 * kMoment && strays(lately_, 2.2F)) {
    const bool is_quick =
        seen_ < kAWhile / 2 || steps_.in(gauge_.between(all_along_, lately_)) > 1.6F;
    return Drift{lately_, is_quick};
  }
  if (seen_ > kAWhile && strays(all_along_, flickers ? 3 : 1.5F))
    return Drift{mix(all_along_, lately_, flickers ? 0 : 0.5)};
  return std::nullopt;
}

bool FloorBelief::strays(LogColor mean, float steps) const {
  return steps_.in(gauge_.between(start_, mean), locality_ * steps * spread_) > steps;
}

}  // namespace ocellus
