#include <array>

#include "crossing.hpp"
#include "scenarios.hpp"
#include "throng.hpp"

namespace ocellus::sim {
namespace {

constexpr auto kCrowdFigures = std::to_array<Figure>({
    {"contacts", Statistic::kSum, "contact"},
    {"too_slow", Statistic::kSum, "slow"},
    {"median_empty_field_s", Statistic::kMedian, "empty"},
    {"median_time_ratio", Statistic::kMedian, "ratio"},
    {"median_least_gap_m", Statistic::kMedian, "gap"},
    {"worst_beyond_bounds_m", Statistic::kWorst, "beyond"},
});

constexpr auto kGapFigures = std::to_array<Figure>({
    {"contacts", Statistic::kSum, "contact"},
    {"mean_cycles_without_route", Statistic::kMean, "cycles"},
    {"worst_cycles_without_route", Statistic::kWorst, "cycles"},
    {"worst_cycles_evolution_alone", Statistic::kWorst, "cycles_evolution"},
    {"median_least_gap_m", Statistic::kMedian, "gap"},
    {"median_seconds", Statistic::kMedian, "seconds"},
});

/// From end to end of a field of 2.8 by 2.3 m, at the others' top speed and with all the grip.
Crosser::Task end_to_end(double start_y, double goal_y) {
  return {.options = {.bounds = kSchoolBounds, .limits = {.speed = 1, .acceleration = 3}},
          .start = {-1.25, start_y},
          .goal = {1.25, goal_y}};
}

void judge_crossing(const Crosser::Crossing& crossing, Trial& trial) {
  const bool touched = crossing.least_gap < 0;
  trial.samples["contact"] = {touched ? 1.0 : 0};
  trial.samples["slow"] = {touched || crossing.arrived ? 0 : 1.0};
  trial.samples["gap"] = {crossing.least_gap};
  trial.samples["beyond"] = {crossing.most_beyond};
  if (touched) {
    trial.failures.push_back(fmt::format("a contact after {:.1f} s, at {:.2f} m/s",
                                         crossing.last.time, norm(crossing.last.velocity)));
  } else if (!crossing.arrived) {
    trial.failures.push_back(fmt::format("not across after {:.1f} s", crossing.last.time));
  }
  if (crossing.most_beyond > Crosser::kRadius) trial.failures.emplace_back("it left the field");
}

Result<> cross_a_crowd(const TrialOptions& options, Crosser& robot, Trial& trial) {
  Chance chance(options.seed, kScenarioStream);
  const std::array ends{chance.within(0.9), chance.within(0.9)};
  Crosser::Task task = end_to_end(ends[0], ends[1]);
  const Result<Crosser::Crossing> empty = robot.cross(task);
  if (!empty) return fail(empty.error());
  if (!empty->arrived) return fail("too_slow", "it did not cross the empty field");

  Throng throng(9, kSchoolBounds.high, task.start, chance);
  task.longest = 3 * empty->last.time;
  task.film = options.film;
  task.move_others = [&](const Crosser::State& ours, std::vector<Vec2>& others) {
    throng.step(Crosser::kTick, ours.position, norm(ours.velocity));
    throng.positions(others);
  };
  return robot.cross(task).map([&](const Crosser::Crossing& crossing) {
    judge_crossing(crossing, trial);
    trial.samples["empty"] = {empty->last.time};
    if (crossing.arrived) trial.samples["ratio"] = {crossing.last.time / empty->last.time};
  });
}

/// Two robots stand either side of the way, and then drive together until they touch. As published,
/// the gap is too narrow after about 12 cycles.
class ClosingGap {
 public:
  ClosingGap(Vec2 middle, Chance& chance)
      : middle_(middle),
        half_gap_(chance.uniform(0.29, 0.34)),
        speed_((half_gap_ - 2 * Crosser::kRadius) * kFrameRate / chance.uniform(11, 13)),
        trigger_(chance.uniform(0.9, 1.35)) {}

  void move(const Crosser::State& ours, std::vector<Vec2>& others) {
    is_closing_ = is_closing_ || middle_.x - ours.position.x < trigger_;
    if (is_closing_) half_gap_ = std::max(Crosser::kRadius, half_gap_ - speed_ * Crosser::kTick);
    others = {middle_ + Vec2{0, half_gap_}, middle_ - Vec2{0, half_gap_}};
  }

  /// There is one, and it does not lead through the gap once that is too narrow. This goes by the
  /// truth, which the pilot will only see later.
  [[nodiscard]] bool is_free(const Route& route) const {
    if (route.status == RouteStatus::kNoRoute) return false;
    if (half_gap_ >= 2 * Crosser::kRadius) return true;
    for (std::size_t i = 1; i < route.path.size(); ++i) {
      const Vec2 from = route.path[i - 1] - middle_;
      const Vec2 to = route.path[i] - middle_;
      if ((from.x < 0) == (to.x < 0)) continue;
      if (std::abs(cross(from, to) / (to.x - from.x)) < 2 * Crosser::kRadius) return false;
    }
    return true;
  }

 private:
  Vec2 middle_;
  double half_gap_;
  double speed_;
  double trigger_;  // They start when our robot is this near.
  bool is_closing_ = false;
};

Result<> meet_a_closing_gap(const TrialOptions& options, Crosser& robot, Trial& trial) {
  Chance chance(options.seed, kScenarioStream);
  const double way = chance.within(0.5);
  Crosser::Task task = end_to_end(way, way);
  const bool evolves_alone = chance.happens(0.5);
  task.options.plan = {evolves_alone ? PlanMethod::kEvolution : PlanMethod::kSeeded};
  task.options.plan.seed = chance.bits();
  const Vec2 middle{chance.uniform(0.2, 0.5), way + chance.within(0.04)};
  ClosingGap gap(middle, chance);
  int without = 0;
  int longest = 0;
  task.longest = 10;
  task.film = options.film;
  task.move_others = [&](const auto& ours, auto& others) { gap.move(ours, others); };
  task.after_cycle = [&](const Pilot& pilot) {
    without = gap.is_free(pilot.route()) ? 0 : without + 1;
    longest = std::max(longest, without);
  };
  return robot.cross(task).map([&](const Crosser::Crossing& crossing) {
    judge_crossing(crossing, trial);
    trial.samples["seconds"] = {crossing.last.time};
    trial.samples["cycles"] = {static_cast<double>(longest)};
    if (evolves_alone) trial.samples["cycles_evolution"] = trial.samples["cycles"];
    if (longest > 2) trial.failures.push_back(fmt::format("no free route for {} cycles", longest));
  });
}

template <auto kDrive>
Trial run_crossing_trial(const TrialOptions& options) {
  Trial trial;
  Crosser robot(options.seed);
  const Result<> done = robot.learn().and_then([&] { return kDrive(options, robot, trial); });
  if (!done) trial.failures.push_back(done.error().message);
  return trial;
}

}  // namespace

Scenario crowd_scenario() {
  return {"crowd", "A robot crosses a small field among nine others that ignore it", kCrowdFigures,
          run_crossing_trial<cross_a_crowd>};
}

Scenario closing_gap_scenario() {
  return {"closing-gap", "Two robots close the gap that a third is making for", kGapFigures,
          run_crossing_trial<meet_a_closing_gap>};
}

}  // namespace ocellus::sim
