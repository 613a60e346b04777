#include <array>

#include "scenarios.hpp"
#include "tour_exam.hpp"
#include "touring.hpp"

namespace ocellus::sim {
namespace {

constexpr auto kTourFigures = std::to_array<Figure>({
    {"all_colors_learned", Statistic::kMean, "all_learned"},
    {"colors_learned", Statistic::kMean, "color_learned"},
    {"all_colors_found", Statistic::kMean, "all_found"},
    {"median_tour_s", Statistic::kMedian, "seconds"},
    {"worst_tour_s", Statistic::kWorst, "seconds"},
    {"median_stops", Statistic::kMedian, "stops"},
    {"colors_undone", Statistic::kSum, "undone"},
    {"restarts", Statistic::kSum, "restarts"},
    {"contacts", Statistic::kSum, "contacts"},
    {"segmentation", Statistic::kMean, "segmentation"},
    {"poses_found", Statistic::kMean, "has_pose"},
    {"mean_pose_error_m", Statistic::kMean, "position"},
    {"median_pose_error_m", Statistic::kMedian, "position"},
    {"mean_heading_error_rad", Statistic::kMean, "heading"},
    {"seen_pose_frames", Statistic::kSum, "seen"},
    {"wrong_seen_pose_frames", Statistic::kSum, "wrong"},
});

Result<> take_tour(Layout layout, Planner planner, const TrialOptions& options, Trial& trial) {
  Chance chance(options.seed, kScenarioStream);
  const Venue venue = draw_venue(layout, options, chance);
  Simulator simulator(venue.world, {.seed = chance.bits(), .robot = venue.start}, venue.physique,
                      {.executor = options.executor, .on_frame = options.on_frame});
  double now = 0;
  const Result<TourResult> toured = make_tour(venue, simulator, planner, options, now);
  if (!toured) return fail(toured.error());

  const TourResult& result = *toured;
  const auto note = [&](const char* name, double value) { trial.samples[name].push_back(value); };
  note("seconds", now);
  note("stops", result.stops);
  note("undone", result.undone);
  note("restarts", result.restarts);
  note("contacts", simulator.contacts());
  note("all_found", result.profile.palette.colors.size() == venue.profile.field.colors.size());
  const Result<> examined = examine(result.profile, simulator, now, chance, trial);
  for (const Problem& problem : result.problems) {
    if (!trial.failures.empty()) trial.failures.push_back("the robot said: " + problem.message);
  }
  return examined;
}

template <Layout kLayout, Planner kPlanner>
Trial run(const TrialOptions& options) {
  return trial_of([&](Trial& trial) { return take_tour(kLayout, kPlanner, options, trial); });
}

}  // namespace

Scenario color_tour_scenario(Planner planner) {
  if (planner == Planner::kGreedy) {
    return {"color-tour-greedy", "The same, with the published planner", kTourFigures,
            run<Layout::kLab, Planner::kGreedy>};
  }
  return {"color-tour", "A robot with no colours plans a tour of objects, and learns them",
          kTourFigures, run<Layout::kLab, Planner::kWholeTour>};
}

Scenario corridor_tour_scenario(Planner planner) {
  if (planner == Planner::kGreedy) {
    return {"corridor-tour-greedy", "The same, with the published planner", kTourFigures,
            run<Layout::kCorridor, Planner::kGreedy>};
  }
  return {"corridor-tour", "It learns the colours of posters on a corridor's walls", kTourFigures,
          run<Layout::kCorridor, Planner::kWholeTour>};
}

}  // namespace ocellus::sim
