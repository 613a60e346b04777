#pragma once

#include "ocellus/robot/tour.hpp"
#include "ocellus/sim/simulator.hpp"
#include "venues.hpp"

// What the scenarios with a tour have in common.
namespace ocellus::sim {

/// The robot looks at one frame in so many.
inline constexpr int kFramesPerCycle = 4;

/// Runs a tour of the venue from time 0 to its end, and moves `now` on to there.
[[nodiscard]] Result<TourResult> make_tour(const Venue& venue, Simulator& simulator,
                                           Planner planner, const TrialOptions& options,
                                           double& now);

/// Gives the trial's film, if it has one, `frames` pictures of the view as the palette labels it.
void film(const Simulator& simulator, const Profile& profile, const Palette& palette,
          const std::optional<Pose>& pose, int frames, const TrialOptions& options);

/// The trial that `run` fills in. A problem counts as a failure.
[[nodiscard]] Trial trial_of(FunctionRef<Result<>(Trial&)> run);

}  // namespace ocellus::sim
