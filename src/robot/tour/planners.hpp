#pragma once

#include <span>
#include <vector>

#include "ocellus/vision/edge_fit.hpp"
#include "sights.hpp"

namespace ocellus::tour {

/// One of the roadmap's places, and the sights to face from it.
struct Stop {
  int place = 0;
  std::vector<int> sights;
};

/// What a planner has to go by.
struct Situation {
  const Roadmap& roadmap;
  std::span<const Sight> sights;
  std::span<const int> open;  ///< The sights that are still wanted.
  ColorSet known;
  Vec2 position;
  double position_error = 0;
  double speed = 0;
};

/// The next stop, by equations 7 to 9 of Sridharan and Stone, "Color Learning on a Mobile Robot".
/// Empty if no open sight can be reached.
[[nodiscard]] std::vector<Stop> plan_greedily(const Situation& now);

/// Stops for as many open sights as can be reached, in the order that is likely to be quickest.
[[nodiscard]] std::vector<Stop> plan_whole_tour(const Situation& now);

}  // namespace ocellus::tour
