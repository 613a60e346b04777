#pragma once

#include <optional>
#include <vector>

#include "lessons.hpp"
#include "planners.hpp"

namespace ocellus::tour {

/// Which sights are still wanted, and the stops that are planned for them.
class Itinerary {
 public:
  Itinerary(const Field& field, const Camera& camera, const Mask& hidden, double robot_radius,
            const TourOptions& options);

  [[nodiscard]] const Roadmap& roadmap() const { return roadmap_; }
  [[nodiscard]] std::span<const Sight> sights() const { return sights_; }

  [[nodiscard]] bool is_open(int sight, const Lessons& lessons) const;

  /// Nothing once no open sight can be reached.
  [[nodiscard]] std::optional<Stop> next_stop(const Lessons& lessons, Vec2 position,
                                              double position_error);

  /// Notes that a look from one of the roadmap's places was in vain. The next is from elsewhere.
  void give_up(int sight, int place, const Lessons& lessons);

 private:
  TourOptions options_;
  Roadmap roadmap_;
  std::vector<Sight> sights_;
  std::vector<int> failures_;  // By sight.
  bool has_failed_ = false;    // Since the last plan. The next is then a greedy one.
};

}  // namespace ocellus::tour
