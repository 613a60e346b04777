#include "correlation.hpp"

#include <algorithm>

#include "stretch.hpp"

namespace ocellus {
namespace {

constexpr double kLagStep = 0.02;
constexpr int kReach = 250;    // In steps, either way. Lags that long can only be clocks.
constexpr int kLeastLag = -5;  // Clocks that were aligned afterwards can be this far out.
constexpr int kMostLag = static_cast<int>(Response::kLongestDelay / kLagStep);
constexpr int kMeanSteps = 4;  // Velocities are means over this many steps.
constexpr double kRim = 0.1;   // A turn counts as the motion of a point this far from the centre.

Twist levered(const Twist& twist) { return {twist.forward, twist.left, kRim * twist.spin}; }
double dot(const Twist& a, const Twist& b) {
  return a.forward * b.forward + a.left * b.left + a.spin * b.spin;
}

/// The sums for Pearson's coefficient.
struct Sums {
  double count = 0;
  Twist asked{};
  Twist seen{};
  double asked_squares = 0;
  double seen_squares = 0;
  double products = 0;

  void add(const Twist& input, const Twist& velocity) {
    *this += {1, input, velocity, dot(input, input), dot(velocity, velocity), dot(input, velocity)};
  }
  void operator+=(const Sums& more) {
    count += more.count;
    asked = asked + more.asked;
    seen = seen + more.seen;
    asked_squares += more.asked_squares;
    seen_squares += more.seen_squares;
    products += more.products;
  }
  [[nodiscard]] double asked_variance() const {
    return count > 0 ? (asked_squares - dot(asked, asked) / count) / count : 0;
  }
  [[nodiscard]] double correlation() const {
    if (count == 0) return 0;
    const double spread = count * asked_variance() * (seen_squares - dot(seen, seen) / count);
    return spread > 0 ? (products - dot(asked, seen) / count) / std::sqrt(spread) : 0;
  }
};

class Lags {
 public:
  Sums& operator[](int lag) { return sums_[kReach + lag]; }
  [[nodiscard]] double at(int lag) const { return sums_[kReach + lag].correlation(); }

  [[nodiscard]] int best(int from, int to) const {
    int found = from;
    for (int lag = from; lag <= to; ++lag) found = at(lag) > at(found) ? lag : found;
    return found;
  }

 private:
  std::vector<Sums> sums_{2 * kReach + 1};
};

/// Also adds up how far the robot went, in a way that noise hardly adds to.
Lags lags_of(const DriveLog& log, DriveInput input, double& travelled) {
  const InputIntegral inputs(log.samples_of(input));
  Lags lags;
  std::vector<Twist> asked;
  for (const Stretch& stretch : stretches_of(log)) {
    const auto steps = static_cast<int>((stretch.end() - stretch.start()) / kLagStep) - kMeanSteps;
    const auto time_of = [&](int step) { return stretch.start() + step * kLagStep; };
    asked.clear();
    for (int step = -kReach; step < steps + kReach; ++step) {
      asked.push_back(levered(inputs.mean(time_of(step), time_of(step + kMeanSteps))));
    }
    Vec2 anchor = stretch.poses.front().pose.position;
    for (int step = 0; step < steps; step += kMeanSteps) {
      const Twist seen = levered(stretch.velocity(time_of(step), time_of(step + kMeanSteps)));
      for (int lag = -kReach; lag <= kReach; ++lag) lags[lag].add(asked[kReach + step - lag], seen);
      constexpr double kStride = 0.05;
      if (const Vec2 here = stretch.at(time_of(step)).position; norm(here - anchor) > kStride) {
        travelled += norm(here - anchor);
        anchor = here;
      }
    }
  }
  return lags;
}

Result<> compare_clocks(const DriveLog& log, DriveInput input, const Lags& lags) {
  const std::vector<TwistSample>& samples = log.samples_of(input);
  double offset = log.poses.front().time - samples.front().time;
  if (samples.front().time <= log.poses.back().time + Response::kLongestDelay &&
      samples.back().time >= log.poses.front().time - Response::kLongestDelay) {
    // A drive that repeats itself has a peak for each period, so a far one must be clearly better.
    const int anywhere = lags.best(-kReach, kReach);
    const int near = lags.best(kLeastLag, kMostLag);
    const bool on_a_slope = (near == kLeastLag || near == kMostLag) && anywhere != near;
    if (lags.at(anywhere) < 0.6 ||
        (!on_a_slope && 2 * (1 - lags.at(anywhere)) >= 1 - lags.at(near))) {
      return {};
    }
    offset = anywhere * kLagStep;
  }
  return fail("clock_offset",
              "{}: the robot is seen to move {:.2f} s {} its {}. That is no latency, but an offset "
              "between two clocks: log each pose with the time at which it arrived, by the clock "
              "that times the rest",
              log.name, std::abs(offset), offset < 0 ? "before" : "after",
              input == DriveInput::kWheels ? "wheels turn" : "commands");
}

}  // namespace

std::string names_of(std::span<const DriveLog> logs) {
  if (logs.empty()) return "no log";
  if (logs.size() == 1) return logs.front().name;
  return fmt::format("{} and {} more", logs.front().name, logs.size() - 1);
}

Result<> check_clocks(const DriveLog& log, DriveInput input) {
  double travelled = 0;
  return compare_clocks(log, input, lags_of(log, input, travelled));
}

Result<Correlation> correlate(std::span<const DriveLog> logs, DriveInput input) {
  Lags all;
  double travelled = 0;
  for (const DriveLog& log : logs) {
    if (log.samples_of(input).empty() || log.poses.empty()) continue;
    Lags lags = lags_of(log, input, travelled);
    if (const Result<> same = compare_clocks(log, input, lags); !same) return fail(same.error());
    for (int lag = -kReach; lag <= kReach; ++lag) all[lag] += lags[lag];
  }
  constexpr double kLeastTravel = 0.5;
  constexpr double kLeastSeconds = 3;
  const double seconds = all[0].count * kMeanSteps * kLagStep;
  if (travelled < kLeastTravel || seconds < kLeastSeconds) {
    return fail("too_little_motion",
                "{}: too little motion, {:.2f} m in {:.1f} s of fresh poses; drive for a minute, "
                "starting and stopping in many directions",
                names_of(logs), travelled, seconds);
  }
  if (all[0].asked_variance() < 0.01 * 0.01) {
    return fail("too_little_motion",
                "{}: the robot's input hardly changes, so no delay can show; drive for a minute, "
                "starting and stopping in many directions",
                names_of(logs));
  }
  const int best = all.best(kLeastLag, kMostLag);
  if (all.at(best) < 0.3) {
    return fail("unrelated_motion",
                "{}: the motion that is seen hardly follows the input (correlation {:.2f}); check "
                "that the input is in the robot frame, x forward and y left, that theta turns "
                "counter-clockwise, and that all times are on one clock",
                names_of(logs), all.at(best));
  }
  Correlation found;
  for (int lag = -10; lag <= kMostLag; ++lag) found.curve.push_back({lag * kLagStep, all.at(lag)});
  const double bend = 2 * all.at(best) - all.at(best - 1) - all.at(best + 1);
  const double shift = bend > 0 ? (all.at(best + 1) - all.at(best - 1)) / (2 * bend) : 0;
  found.peak = (best + std::clamp(shift, -0.5, 0.5)) * kLagStep;
  return found;
}

}  // namespace ocellus
