#include "lookout.hpp"

#include <algorithm>

namespace ocellus::pilot {

void Lookout::take(const Senses& senses, double now) {
  // Several cameras tell of one moment at slightly different times.
  constexpr double kSameFrame = 0.005;
  for (const TimedPose& seen : senses.poses) {
    if (!is_finite(seen) || (newest_ && seen.time <= newest_->time)) continue;
    newest_ = seen;
    received_at_ = now;
  }
  for (auto other = senses.others.begin(); other != senses.others.end();) {
    const double first = other->time;
    positions_.clear();
    do {
      positions_.push_back(other->position);
      others_radius_ = std::max(others_radius_, other->radius);
      is_rough_ = other->is_rough;
      ++other;
    } while (other != senses.others.end() && other->time - first < kSameFrame);
    traffic_.see(first, positions_);
  }
  // An empty frame lets it forget those that have gone.
  if (senses.others.empty() && !senses.poses.empty() && newest_) {
    positions_.clear();
    traffic_.see(newest_->time - kSameFrame, {});
  }
}

std::optional<TimedPose> Lookout::fresh_pose(double now) const {
  constexpr double kLongestSilence = 0.2;
  constexpr double kOldestPose = 0.6;
  const bool is_fresh =
      newest_ && now - received_at_ <= kLongestSilence && now - newest_->time <= kOldestPose;
  return is_fresh ? newest_ : std::nullopt;
}

void Lookout::discs_at(double time, std::vector<MovingDisc>& discs) const {
  discs.clear();
  if (is_rough_) {
    // Whatever gave them has already kept those that a frame missed.
    for (const Vec2 position : positions_) discs.push_back({position, others_radius_});
  } else {
    traffic_.discs_at(time, others_radius_, discs);
  }
}

}  // namespace ocellus::pilot
