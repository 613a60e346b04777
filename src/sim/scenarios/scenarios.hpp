#pragma once

#include "ocellus/robot/tour.hpp"
#include "ocellus/sim/scenario.hpp"

// Each has a file of its own, and a place in the list in scenario.cpp.
namespace ocellus::sim {

[[nodiscard]] Scenario waypoints_scenario();
[[nodiscard]] Scenario slip_scenario();
[[nodiscard]] Scenario blind_slip_scenario();
[[nodiscard]] Scenario latency_scenario();
[[nodiscard]] Scenario fetch_scenario();
[[nodiscard]] Scenario closing_gap_scenario();
[[nodiscard]] Scenario crowd_scenario();
[[nodiscard]] Scenario color_tour_scenario(Planner planner);
[[nodiscard]] Scenario corridor_tour_scenario(Planner planner);
[[nodiscard]] Scenario tour_again_scenario();
[[nodiscard]] Scenario light_change_scenario();
[[nodiscard]] Scenario light_hour_scenario();

}  // namespace ocellus::sim
