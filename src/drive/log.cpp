#include "ocellus/drive/log.hpp"

#include <algorithm>

#include "ocellus/core/numbers.hpp"
#include "ocellus/core/statistics.hpp"
#include "stretch.hpp"

namespace ocellus {
namespace {

constexpr double kFastest = 25;  // Metres a second: well beyond any robot.

template <class Sample>
auto first_after(std::span<const Sample> samples, double time) {
  return std::ranges::upper_bound(samples, time, {}, &Sample::time);
}

Result<> check_numbers(const DriveLog& log) {
  // Beyond this, sums of squares lose their meaning. Times may count from 1970.
  constexpr double kLargest = 1e7;
  constexpr double kLatest = 1e11;
  const auto sound = [&](double a, double b, double c) {
    return std::abs(a) + std::abs(b) + std::abs(c) < kLargest;
  };
  const auto check = [&](const auto& samples, const char* kind, const auto& is_sound) -> Result<> {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double time = samples[i].time;
      if (std::isfinite(time) && std::abs(time) > kLatest) {
        return fail("wrong_units", "{} has the time {:g}; times must be in seconds", log.name,
                    time);
      }
      if (!std::isfinite(time) || !is_sound(samples[i])) {
        return fail("bad_log", "{}: {} {}, at {:g} s, is not a number or is far too large",
                    log.name, kind, i + 1, time);
      }
      if (i > 0 && time < samples[i - 1].time) {
        return fail("bad_log", "{}: the {}s are out of order at {:g} s", log.name, kind, time);
      }
    }
    return {};
  };
  const auto twist = [&](const TwistSample& sample) {
    return sound(sample.twist.forward, sample.twist.left, sample.twist.spin);
  };
  return check(log.poses, "pose",
               [&](const PoseSample& sample) {
                 return sound(sample.pose.position.x, sample.pose.position.y, sample.pose.heading);
               })
      .and_then([&] { return check(log.commands, "command", twist); })
      .and_then([&] { return check(log.wheels, "wheel speed", twist); });
}

/// What happened over a third of a second, with the headings as they were written.
struct Move {
  double seconds = 0;
  Vec2 travel;
  double heading = 0;
  double turn = 0;
  double wrapped_turn = 0;
  Twist input{};
};

std::vector<Move> moves_of(const DriveLog& log) {
  constexpr double kLasting = 0.3;
  const InputIntegral inputs(log.samples_of(log.input()));
  std::vector<Move> moves;
  std::size_t first = 0;
  double wrapped_turn = 0;
  for (std::size_t i = 1; i < log.poses.size(); ++i) {
    const PoseSample& from = log.poses[first];
    const PoseSample& to = log.poses[i];
    const double seconds = to.time - from.time;
    wrapped_turn += wrapped(to.pose.heading - log.poses[i - 1].pose.heading);
    if (seconds < kLasting) continue;
    if (seconds < kLasting + kLongestPoseInterval) {
      moves.push_back({seconds, to.pose.position - from.pose.position, from.pose.heading,
                       to.pose.heading - from.pose.heading, wrapped_turn,
                       inputs.mean(from.time, to.time)});
    }
    first = i;
    wrapped_turn = 0;
  }
  return moves;
}

/// What `value` reaches in the liveliest tenth of the moves.
template <class Value>
double brisk(const std::vector<Move>& moves, const Value& value) {
  std::vector<double> values(moves.size());
  std::ranges::transform(moves, values.begin(), value);
  return quantile(std::move(values), 0.9);
}

/// A heading beyond a whole turn may only be unwrapped, so there must be a second sign.
bool is_in_degrees(const DriveLog& log, const std::vector<Move>& moves) {
  if (std::ranges::all_of(log.poses, [](const PoseSample& sample) {
        return std::abs(sample.pose.heading) < 1.01 * 2 * kPi;
      })) {
    return false;
  }
  for (std::size_t i = 1; i < log.poses.size(); ++i) {
    const double jump = std::abs(log.poses[i].pose.heading - log.poses[i - 1].pose.heading);
    if (std::abs(jump - 360) < 15 && follows(log.poses[i - 1], log.poses[i])) return true;
  }
  constexpr double kFastestSpin = 40;
  const double spin = brisk(moves, [](const Move& m) { return std::abs(m.turn) / m.seconds; });
  if (spin > kFastestSpin) return true;
  const auto agreement = [&](double unit) {
    double sum = 0;
    for (const Move& m : moves) {
      sum += dot(m.travel, turned(velocity_of(m.input), towards(unit * (m.heading + m.turn / 2))));
    }
    return sum;
  };
  const double asked = brisk(moves, [](const Move& m) { return std::abs(m.input.spin); });
  return log.input() != DriveInput::kNone && spin > 10 * asked &&
         agreement(kDegree) > std::max(0.0, agreement(1));
}

Result<> check_units(const DriveLog& log) {
  std::vector<double> intervals;
  for (std::size_t i = 1; i < log.poses.size(); ++i) {
    const double interval = log.poses[i].time - log.poses[i - 1].time;
    if (interval > 0) intervals.push_back(interval);
  }
  if (log.poses.size() > 100 && intervals.size() < log.poses.size() / 10) {
    return fail("bad_log",
                "{}: most poses share their time with another; t may have been rounded, "
                "as a spreadsheet rounds large numbers",
                log.name);
  }
  if (const double usual = median(intervals); intervals.size() > 10 && usual >= 1) {
    return fail(
        "wrong_units",
        "{}: poses are {:g} s apart, so t seems to be in milliseconds or frames; it must be "
        "in seconds",
        log.name, usual);
  }
  const std::vector<Move> moves = moves_of(log);
  const double speed = brisk(moves, [](const Move& m) { return norm(m.travel) / m.seconds; });
  const double asked = brisk(moves, [](const Move& m) { return norm(velocity_of(m.input)); });
  if (speed > kFastest || (asked > 0.02 && speed > 30 * asked)) {
    return fail("wrong_units",
                "{}: the robot moves at {:.0f} m/s, so x and y seem to be in millimetres or "
                "centimetres; they must be in metres",
                log.name, speed);
  }
  const char* const prefix = log.input() == DriveInput::kWheels ? "odo" : "cmd";
  if (asked > kFastest) {
    return fail("wrong_units",
                "{0}: {1}_vx and {1}_vy reach {2:.0f} m/s, so they seem to be in millimetres or "
                "centimetres a second; they must be in metres a second",
                log.name, prefix, asked);
  }
  if (is_in_degrees(log, moves)) {
    return fail("wrong_units", "{}: theta seems to be in degrees; it must be in radians", log.name);
  }
  const double spin =
      brisk(moves, [](const Move& m) { return std::abs(m.wrapped_turn) / m.seconds; });
  const double asked_spin = brisk(moves, [](const Move& m) { return std::abs(m.input.spin); });
  if (spin > 0.02 && asked_spin > 3 && asked_spin > 20 * spin) {
    return fail("wrong_units",
                "{}: {}_w is {:.0f} times the turning that is seen, so it seems to be in degrees a "
                "second; it must be in radians a second",
                log.name, prefix, asked_spin / spin);
  }
  return {};
}

}  // namespace

void put_in_order(DriveLog& log) {
  std::ranges::stable_sort(log.poses, {}, &PoseSample::time);
  std::ranges::stable_sort(log.commands, {}, &TwistSample::time);
  std::ranges::stable_sort(log.wheels, {}, &TwistSample::time);
}

Result<> check_log(const DriveLog& log) {
  if (log.poses.empty()) return fail("no_poses", "{} has no fresh pose", log.name);
  return check_numbers(log).and_then([&] { return check_units(log); });
}

Pose Stretch::at(double time) const {
  const std::span<const PoseSample> all(poses);
  const auto next = first_after(all, time);
  if (next == all.begin()) return all.front().pose;
  if (next == all.end()) return all.back().pose;
  const auto last = next - 1;
  return between(last->pose, next->pose, (time - last->time) / (next->time - last->time));
}

Twist Stretch::velocity(double from, double to) const {
  const Pose a = at(from);
  const Pose b = at(to);
  const double half = (b.heading - a.heading) / 2;
  // The chord of an arc is shorter than the arc.
  const double chord = half == 0 ? 1 : std::max(0.5, std::sin(half) / half);
  const Vec2 travel = turned(b.position - a.position, towards(-a.heading - half)) / chord;
  return (1 / (to - from)) * twist_of(travel, 2 * half);
}

bool follows(const PoseSample& last, const PoseSample& next) {
  constexpr double kWorstNoise = 0.2;
  const double interval = next.time - last.time;
  return interval <= kLongestPoseInterval &&
         norm(next.pose.position - last.pose.position) < kWorstNoise + kFastest / 2 * interval;
}

std::vector<Stretch> stretches_of(const DriveLog& log) {
  constexpr double kShortest = 0.6;
  std::vector<Stretch> stretches;
  const PoseSample* last = nullptr;
  for (const PoseSample& sample : log.poses) {
    const bool repeated = last != nullptr && sample.pose.position == last->pose.position &&
                          sample.pose.heading == last->pose.heading;
    if (repeated || (last != nullptr && sample.time <= last->time)) continue;
    if (last == nullptr || !follows(*last, sample)) {
      stretches.push_back({{sample}});
    } else {
      const double before = stretches.back().poses.back().pose.heading;
      stretches.back().poses.push_back(
          {sample.time, {sample.pose.position, before + wrapped(sample.pose.heading - before)}});
    }
    last = &sample;
  }
  std::erase_if(stretches, [](const Stretch& s) { return s.end() - s.start() < kShortest; });
  return stretches;
}

InputIntegral::InputIntegral(std::span<const TwistSample> samples)
    : samples_(samples), totals_(samples.size()) {
  for (std::size_t i = 1; i < samples.size(); ++i) {
    totals_[i] = totals_[i - 1] + (samples[i].time - samples[i - 1].time) * samples[i - 1].twist;
  }
}

double InputIntegral::change_after(double time) const {
  const auto next = first_after(samples_, time);
  return next == samples_.end() ? HUGE_VAL : next->time;
}

Twist InputIntegral::until(double time) const {
  const auto last = first_after(samples_, time) - samples_.begin() - 1;
  if (last < 0) return {};
  return totals_[last] + (time - samples_[last].time) * samples_[last].twist;
}

}  // namespace ocellus
