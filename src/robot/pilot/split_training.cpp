#include "ocellus/robot/split_training.hpp"

#include <algorithm>

#include "lookout.hpp"
#include "ocellus/drive/log.hpp"

namespace ocellus {
namespace {

namespace reckoning = embedded::reckoning;
using Move = embedded::Pose<float>;

constexpr std::size_t kRound = 120;  // Examples: about four seconds of driving.
constexpr std::size_t kMostExamples = 5000;
constexpr std::size_t kMostWaiting = 256;
constexpr double kPosesKept = 3;     // Seconds.
constexpr float kLeastMove = 0.03F;  // In any less, the camera's noise hides the slip.
// A gain below this share, or below the packets' millimetre, may be luck.
constexpr double kLeastGain = 0.03;
constexpr double kResolution = 0.001;

std::uint16_t stamp_of(double time) {
  return static_cast<std::uint16_t>(std::llround(1000 * time));
}

Move narrowed(const Pose& pose) {
  return {static_cast<float>(pose.position.x), static_cast<float>(pose.position.y),
          static_cast<float>(pose.heading)};
}

double distance_between(Move a, Move b) { return std::hypot(a.x - b.x, a.y - b.y); }

double error_of(Move move, Move seen) {
  return reckoning::size_of(embedded::move_between(move, seen));
}

}  // namespace

SplitTrainer::SplitTrainer(double delay, std::span<const float> weights, std::uint64_t seed)
    : delay_(delay), seed_(seed), best_{reckoning::Net::shape()} {
  if (weights.size() == reckoning::kWeights) adopt(weights);
}

void SplitTrainer::adopt(std::span<const float> weights) {
  best_.weights.assign(weights.begin(), weights.end());
  best_name_ = embedded::name_of_weights(weights.data(), weights.size());
}

void SplitTrainer::take(embedded::Kind kind, embedded::Cursor content) {
  if (kind != embedded::Kind::kEstimate) return;
  const embedded::Estimate estimate = embedded::take_estimate(content);
  if (!content.ended_exactly()) return;
  robots_weights_ = estimate.weights;
  if (waiting_.size() == kMostWaiting) waiting_.pop_front();
  waiting_.push_back(estimate);
}

void SplitTrainer::cycle(double now, std::span<const TimedPose> poses, Send send) {
  bool has_new_pose = false;
  for (const TimedPose& seen : poses) {
    if (!pilot::is_finite(seen) || (!poses_.empty() && seen.time <= poses_.back().time)) continue;
    poses_.push_back(seen);
    has_new_pose = true;
    while (seen.time - poses_.front().time > kPosesKept) poses_.pop_front();
  }
  if (has_new_pose) send_fix(now, send);
  if (best_name_ != 0 && robots_weights_ && !robot_has_best()) {
    const auto packet =
        embedded::weights_packet(best_name_, best_.weights.data(), reckoning::kWeights,
                                 next_part_++ % embedded::parts_for(reckoning::kWeights));
    send({packet.data(), packet.size()});
  }
  label_estimates();
  if (fresh_ >= kRound && examples_.size() >= fresh_ + kRound) train();
}

// The dead time is the camera's delay and the radio's, which is just what a fix suffers.
void SplitTrainer::send_fix(double now, Send send) const {
  const TimedPose& newest = poses_.back();
  const double age = delay_ + now - newest.time;
  const Move pose = narrowed(newest.pose);
  if (!(age >= 0) || age > kPosesKept || !embedded::wire::fits(pose)) return;
  const auto packet = embedded::fix_packet({stamp_of(newest.time), stamp_of(age), pose});
  send({packet.data(), packet.size()});
}

void SplitTrainer::label_estimates() {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const embedded::Estimate& estimate = waiting_.front();
    const auto base = std::ranges::find(poses_, estimate.stamp_ms,
                                        [](const TimedPose& seen) { return stamp_of(seen.time); });
    if (base == poses_.end() || reckoning::size_of(estimate.rolled) < kLeastMove) continue;
    const double due = base->time + estimate.span_ms / 1000.0;
    if (due > poses_.back().time) return;
    const std::optional<Move> later = pose_at(due);
    if (!later) continue;
    examples_.push_back({estimate, embedded::move_between(narrowed(base->pose), *later)});
    if (examples_.size() > kMostExamples) examples_.pop_front();
    // The robot may have started with weights of its own, which are then the ones to beat.
    const bool is_current = best_name_ == 0 || estimate.weights == best_name_;
    fresh_ = is_current ? std::min(fresh_ + 1, kRound) : 0;
  }
}

std::optional<Move> SplitTrainer::pose_at(double time) const {
  const auto after = std::ranges::lower_bound(poses_, time, {}, &TimedPose::time);
  if (after == poses_.begin() || after == poses_.end()) return std::nullopt;
  const auto before = std::prev(after);
  const double interval = after->time - before->time;
  if (interval > kLongestPoseInterval) return std::nullopt;
  return embedded::part_way(narrowed(before->pose), narrowed(after->pose),
                            static_cast<float>((time - before->time) / interval));
}

void SplitTrainer::train() {
  // Neighbours in time are nearly copies, so whole stretches are set aside to stop the training.
  constexpr std::size_t kStretch = 20;
  const std::size_t older = examples_.size() - fresh_;
  Patterns training;
  Patterns validation;
  for (std::size_t i = 0; i < older; ++i) {
    const auto& [estimate, seen] = examples_[i];
    (i / kStretch % 5 == 2 ? validation : training)
        .add(reckoning::inputs_of(estimate.rolled), reckoning::outputs_for(estimate.rolled, seen));
  }
  const TrainedNetwork trained =
      train_network(best_, training, validation,
                    {.most_patterns = 60'000, .paired_outputs = 2, .seed = seed_ + tally_.rounds});
  reckoning::Net candidate{};
  std::ranges::copy(trained.network.weights, candidate.weights.begin());

  double robots = 0;
  double candidates = 0;
  tally_ = {tally_.rounds + 1, tally_.improved};
  for (std::size_t i = older; i < examples_.size(); ++i) {
    const auto& [estimate, seen] = examples_[i];
    robots += error_of(estimate.move, seen);
    candidates += error_of(reckoning::corrected(candidate, estimate.rolled), seen);
    tally_.encoder_error += distance_between(estimate.rolled.all, seen) / fresh_;
    tally_.robot_error += distance_between(estimate.move, seen) / fresh_;
  }
  const double least_gain = std::max(kLeastGain * robots, kResolution * fresh_);
  fresh_ = 0;
  if (candidates < robots - least_gain) {
    adopt(candidate.weights);
    ++tally_.improved;
  }
}

}  // namespace ocellus
