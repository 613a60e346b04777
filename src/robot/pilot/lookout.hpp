#pragma once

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
  void take(const Senses& senses, double now) {
    for (const TimedPose& seen : senses.poses) {
      if (!is_finite(seen) || (newest_ && seen.time <= newest_->time)) continue;
      newest_ = seen;
      received_at_ = now;
    }
    // Several cameras tell of one moment at slightly different times.
    constexpr double kSameFrame = 0.005;
    for (auto other = senses.others.begin(); other != senses.others.end();) {
      const double first = other->time;
      positions_.clear();
      do {
        positions_.push_back(other->position);
        if (other->radius > others_radius_) others_radius_ = other->radius;
      } while (++other != senses.others.end() && other->time - first < kSameFrame);
      traffic_.see(first, positions_);
    }
    // An empty frame lets it forget those that have gone.
    if (senses.others.empty() && newest_) traffic_.see(newest_->time - kSameFrame, {});
  }

  /// The newest pose, unless none has come for a while, or it was already old when it came.
  [[nodiscard]] std::optional<TimedPose> fresh_pose(double now) const {
    constexpr double kLongestSilence = 0.2;
    constexpr double kOldest = 0.6;
    const bool is_fresh =
        newest_ && now - received_at_ <= kLongestSilence && now - newest_->time <= kOldest;
    return is_fresh ? newest_ : std::nullopt;
  }

  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

  /// Of the largest.
  [[nodiscard]] double others_radius() const { return others_radius_; }

 private:
  std::optional<TimedPose> newest_;
  double received_at_ = 0;
  Traffic traffic_;
  double others_radius_ = 0;
  std::vector<Vec2> positions_;
};

/// `a`, shortened if it is longer than `most`.
[[nodiscard]] inline Vec2 at_most(double most, Vec2 a) {
  return norm(a) > most ? (most / norm(a)) * a : a;
}

}  // namespace ocellus::pilot
