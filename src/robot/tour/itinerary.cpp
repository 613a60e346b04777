#include "itinerary.hpp"

#include <algorithm>
#include <utility>

namespace ocellus::tour {

Itinerary::Itinerary(const Field& field, const Camera& camera, const Mask& hidden,
                     double robot_radius, const TourOptions& options)
    : options_(options),
      roadmap_(field, robot_radius, std::max(robot_radius, camera.mounting.position.z)),
      sights_(list_sights(field, camera, hidden, roadmap_)),
      failures_(sights_.size()) {}

bool Itinerary::is_open(int sight, const Lessons& lessons) const {
  constexpr int kMostTries = 4;
  const Sight& one = sights_[sight];
  const bool is_landmark = one.kind == Sight::Kind::kLandmark;
  if (!lessons.is_confirmed(one.color)) return failures_[sight] < (is_landmark ? kMostTries : 1);
  return is_landmark && failures_[sight] < kMostTries / 2 &&
         lessons.best_look(one.color, one.side) < one.wanted_cells;
}

std::optional<Stop> Itinerary::next_stop(const Lessons& lessons, Vec2 position,
                                         double position_error) {
  const auto is_done = [&](int sight) { return !is_open(sight, lessons); };
  std::vector<int> open;
  for (int sight = 0; sight < std::ssize(sights_); ++sight) {
    if (!is_done(sight)) open.push_back(sight);
  }
  const Situation now{roadmap_, sights_,        open,          lessons.confirmed(),
                      position, position_error, options_.speed};
  // What was learned on the way may have made the rest of a plan needless, so it is made afresh.
  const bool whole = options_.planner == Planner::kWholeTour && !std::exchange(has_failed_, false);
  const std::vector<Stop> plan = whole ? plan_whole_tour(now) : plan_greedily(now);
  return plan.empty() ? std::nullopt : std::optional(plan.front());
}

void Itinerary::give_up(int sight, int place, const Lessons& lessons) {
  Sight& one = sights_[sight];
  ++failures_[sight];
  has_failed_ =
      has_failed_ || (one.kind != Sight::Kind::kHideout && !lessons.is_confirmed(one.color));
  const std::span<const Vec2> places = roadmap_.places();
  const double range = norm(places[place] - one.place);
  for (std::size_t other = 0; other < places.size(); ++other) {
    const bool no_better = one.cells[other] < 1.5 * one.cells[place];
    if (other != static_cast<std::size_t>(place) && no_better &&
        norm(places[other] - places[place]) < range / 2) {
      one.cells[other] = 0;
    }
  }
  one.cells[place] = 0;
}

}  // namespace ocellus::tour
