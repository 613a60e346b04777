#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "ocellus/plan/traffic.hpp"
#include "ocellus/robot/body.hpp"

namespace ocellus::pilot {

[[nodiscard]] inline bool is_finite(const TimedPose& seen) {
  return std::isfinite(seen.time + norm(seen.pose.position) + seen.pose.heading);
}

/// Keeps what a body has seen of itself and of the others, and knows when that is too old.
class Lookout {
 public:
  void take(const Senses& senses, double now);

  /// The newest pose, unless none has come for a while, or it was already old when it came.
  [[nodiscard]] std::optional<TimedPose> fresh_pose(double now) const;

  /// The others as they will be at `time`.
  void discs_at(double time, std::vector<MovingDisc>& discs) const;

  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

  /// Whether the traffic's velocities mean nothing. `discs_at` then has all the others stand.
  [[nodiscard]] bool is_rough() const { return is_rough_; }

  /// Of the largest.
  [[nodiscard]] double others_radius() const { return others_radius_; }

 private:
  std::optional<TimedPose> newest_;
  double received_at_ = 0;
  Traffic traffic_;
  double others_radius_ = 0;
  bool is_rough_ = false;
  std::vector<Vec2> positions_;  // In the latest frame.
};

/// Negative outside.
[[nodiscard]] inline double depth_in(const Zone& zone, Vec2 point) {
  return std::min(
      {point.x - zone.low.x, point.y - zone.low.y, zone.high.x - point.x, zone.high.y - point.y});
}

/// `a`, shortened if it is longer than `most`.
[[nodiscard]] inline Vec2 at_most(double most, Vec2 a) {
  return norm(a) > most ? (most / norm(a)) * a : a;
}

}  // namespace ocellus::pilot
