#include "lookout.hpp"

#include <algorithm>
#include <utility>

namespace ocellus::pilot {
namespace {

constexpr double kSpotRadius = 0.02;
constexpr double kSpotMemory = 0.5;  // Seconds: of a spot's mean, and of one that is not seen.
constexpr double kTimeToStand = 0.4;

}  // namespace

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
    std::erase_if(spots_, [&](const Spot& spot) { return !(first - spot.until < kSpotMemory); });
    do {
      positions_.push_back(other->position);
      others_radius_ = std::max(others_radius_, other->radius);
      is_rough_ = other->is_rough;
      note_spot(other->position, first);
    } while (++other != senses.others.end() && other->time - first < kSameFrame);
    traffic_.see(first, positions_);
  }
  // An empty frame lets it forget those that have gone.
  if (senses.others.empty() && newest_) traffic_.see(newest_->time - kSameFrame, {});
}

void Lookout::note_spot(Vec2 position, double time) {
  const auto spot = std::ranges::find_if(
      spots_, [&](const Spot& each) { return norm(each.mean - position) < kSpotRadius; });
  if (spot == spots_.end()) {
    spots_.push_back({position, time, time});
  } else if (time > spot->until) {
    const double elapsed = time - std::exchange(spot->until, time);
    const double share = elapsed / (elapsed + std::min(time - spot->since, kSpotMemory));
    spot->mean = spot->mean + share * (position - spot->mean);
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
  for (const Mover& mover : traffic_.movers()) {
    if (is_rough_) {
      // Whatever gave them has already kept those that a frame missed.
      if (newest_ && mover.time >= newest_->time) discs.push_back({mover.at, others_radius_});
      continue;
    }
    const auto spot = std::ranges::find_if(spots_, [&](const Spot& each) {
      return each.until >= mover.time && each.until - each.since >= kTimeToStand &&
             norm(each.mean - mover.at) < 2 * kSpotRadius;
    });
    discs.push_back(spot != spots_.end() ? MovingDisc{spot->mean, others_radius_}
                                         : mover.after(time - mover.time, others_radius_));
  }
}

}  // namespace ocellus::pilot
