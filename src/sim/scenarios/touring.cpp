#include "touring.hpp"

#include <algorithm>

#include "ocellus/formats/overlay.hpp"

namespace ocellus::sim {

Result<TourResult> make_tour(const Venue& venue, Simulator& simulator, Planner planner,
                             const TrialOptions& options, double& now) {
  Result<Tour> tour = Tour::start(simulator.body(), venue.profile, venue.told_start,
                                  {.planner = planner, .executor = options.executor});
  if (!tour) return fail(tour.error());
  for (int frame = 0; !tour->is_over(); frame += kFramesPerCycle) {
    now = frame / kFrameRate;
    if (const Result<> cycled = tour->cycle(now); !cycled) return fail(cycled.error());
    film(simulator, venue.profile, tour->palette(), tour->pose(), kFramesPerCycle, options);
  }
  return tour->result();
}

void film(const Simulator& simulator, const Profile& profile, const Palette& palette,
          const std::optional<Pose>& pose, int frames, const TrialOptions& options) {
  if (!options.film) return;
  const RgbImage frame = render(simulator.world(), simulator.moment(), *options.executor).frame;
  LabelImage labels(frame.size());
  std::ranges::transform(frame.values(), labels.values().begin(),
                         [&](Rgb color) { return palette.table[color]; });
  const Localisation where{.status = pose ? PoseStatus::kPredicted : PoseStatus::kLost,
                           .pose = pose};
  const RgbImage picture =
      draw_overlay(view_of(frame), labels, {.pose = pose, .localisation = where}, profile);
  for (int i = 0; i < frames; ++i) options.film(picture);
}

Trial trial_of(FunctionRef<Result<>(Trial&)> run) {
  Trial trial;
  if (const Result<> done = run(trial); !done) trial.failures.push_back(done.error().message);
  return trial;
}

}  // namespace ocellus::sim
