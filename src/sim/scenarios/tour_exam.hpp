#pragma once

#include "../chance.hpp"
#include "ocellus/robot/profile.hpp"
#include "ocellus/sim/scenario.hpp"
#include "ocellus/sim/simulator.hpp"

namespace ocellus::sim {

/// Judges a profile from 20 new poses, each with a landmark in view. The robot is put down at each,
/// is not told where, and turns round once with `Vision` running. The frame that ends the turn is
/// scored. It starts at `now`, and adds its samples and failures to the trial.
[[nodiscard]] Result<> examine(const Profile& profile, Simulator& simulator, double now,
                               Chance& chance, Trial& trial);

}  // namespace ocellus::sim
