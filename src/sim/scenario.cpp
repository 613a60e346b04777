#include "ocellus/sim/scenario.hpp"

#include <array>
#include <numeric>

#include "ocellus/core/statistics.hpp"
#include "scenarios/scenarios.hpp"

namespace ocellus::sim {
namespace {

std::optional<double> value_of(const Figure& figure, std::span<const Trial> trials) {
  std::vector<double> all;
  for (const Trial& trial : trials) {
    const auto found = trial.samples.find(std::string(figure.samples));
    if (found == trial.samples.end()) continue;
    all.insert(all.end(), found->second.begin(), found->second.end());
  }
  if (all.empty()) return std::nullopt;
  if (figure.statistic == Statistic::kMedian) return median(all);
  if (figure.statistic == Statistic::kWorst) return std::ranges::max(all);
  const double sum = std::accumulate(all.begin(), all.end(), 0.0);
  return figure.statistic == Statistic::kSum ? sum : sum / all.size();
}

}  // namespace

std::span<const Scenario> scenarios() {
  static const std::array all{waypoints_scenario(),
                              slip_scenario(),
                              blind_slip_scenario(),
                              latency_scenario(),
                              closing_gap_scenario(),
                              crowd_scenario(),
                              fetch_scenario(),
                              light_change_scenario(),
                              light_hour_scenario(),
                              color_tour_scenario(Planner::kWholeTour),
                              color_tour_scenario(Planner::kGreedy),
                              corridor_tour_scenario(Planner::kWholeTour),
                              corridor_tour_scenario(Planner::kGreedy),
                              tour_again_scenario()};
  return all;
}

Outcome run_trials(const Scenario& scenario, int count, const TrialOptions& first,
                   const std::function<void()>& on_done) {
  std::vector<Trial> trials(count);
  // Several trials share the threads out among them, and a lone one has them all.
  Executor& across = count > 1 ? *first.executor : serial_executor();
  Executor& within = count > 1 ? serial_executor() : *first.executor;
  across.for_each(count, [&](int i) {
    trials[i] = scenario.run({first.seed + i, first.size, i == 0 ? first.film : nullptr, &within});
    if (on_done) on_done();
  });

  Outcome outcome{.trials = count};
  for (int i = 0; i < count; ++i) {
    if (trials[i].failures.empty()) ++outcome.succeeded;
    for (const std::string& failure : trials[i].failures) {
      outcome.failures.push_back(fmt::format("seed {}: {}", first.seed + i, failure));
    }
  }
  for (const Figure& figure : scenario.figures) {
    outcome.figures.emplace_back(figure.name, value_of(figure, trials));
  }
  return outcome;
}

}  // namespace ocellus::sim
