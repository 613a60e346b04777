#pragma once

#include "ocellus/sim/scenario.hpp"

// Each has a file of its own, and a place in the list in scenario.cpp.
namespace ocellus::sim {

[[nodiscard]] Scenario waypoints_scenario();
[[nodiscard]] Scenario light_change_scenario();
[[nodiscard]] Scenario light_hour_scenario();

}  // namespace ocellus::sim
