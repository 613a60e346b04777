#pragma once

#include <span>
#include <vector>

#include "ocellus/core/plane.hpp"
#include "ocellus/vision/scenery.hpp"

namespace ocellus::tour {

/// Places spread over the floor where a robot can stand, and the shortest ways between them.
class Roadmap {
 public:
  /// The field must have a floor's size.
  Roadmap(const Field& field, double robot_radius, double robot_height);

  [[nodiscard]] std::span<const Vec2> places() const { return places_; }

  /// The room that ways leave between the robot and anything else.
  [[nodiscard]] double margin() const { return margin_; }

  /// Infinite where there is no way.
  [[nodiscard]] double distance(int from, int to) const { return distances_(to, from); }

  /// To every place, from anywhere. A robot that is too near something may drive away from it.
  [[nodiscard]] std::vector<double> distances_from(Vec2 start) const;

  /// The corners of the way, ending with the place itself. Empty if there is none.
  [[nodiscard]] std::vector<Vec2> route(Vec2 start, int to) const;

 private:
  [[nodiscard]] double room_along(Vec2 from, Vec2 to) const;
  [[nodiscard]] std::vector<int> in_reach_of(Vec2 start) const;
  void link();

  std::vector<Face> barriers_;
  double margin_;
  double clearance_;
  std::vector<Vec2> places_;
  Plane<float> distances_;
  Plane<int> next_;
};

[[nodiscard]] double distance_to_segment(Vec2 point, Vec2 from, Vec2 to);

}  // namespace ocellus::tour
