#include "adaptation.hpp"

#include <numeric>

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kMostWaiting = 64;
constexpr double kLeastInterval = 0.01;  // So that those cover the farthest horizon.
constexpr double kMemory = 120;          // Seconds.
// A gain is trusted after some ten seconds, and the many weights of a layer far later.
constexpr double kGainSpread = 0.1;
constexpr double kLayerSpread = 0.005;

/// The share of a new value in a running mean of some hundreds.
double share_after(std::size_t count) {
  return 1.0 / static_cast<double>(std::min<std::size_t>(count + 1, 1000));
}

}  // namespace

RunningFit::RunningFit(int inputs, int outputs, double spread)
    : size_(inputs),
      first_spread_(spread),
      spread_(inputs * inputs),
      weights_(outputs * inputs),
      gain_(inputs) {
  forget(0);
}

float RunningFit::output(int index, std::span<const float> inputs) const {
  return static_cast<float>(
      std::inner_product(inputs.begin(), inputs.end(), &weights_[index * size_], 0.0));
}

void RunningFit::learn(std::span<const float> inputs, std::span<const float> wanted,
                       double weight) {
  std::ranges::fill(gain_, 0.0);
  for (int i = 0; i < size_; ++i) {
    for (int j = 0; j < size_; ++j) gain_[j] += inputs[i] * spread_[i * size_ + j];
  }
  const double share =
      weight / (1 + weight * std::inner_product(inputs.begin(), inputs.end(), gain_.begin(), 0.0));
  for (int k = 0; k < std::ssize(wanted); ++k) {
    const double step = share * (wanted[k] - output(k, inputs));
    for (int j = 0; j < size_; ++j) weights_[k * size_ + j] += step * gain_[j];
  }
  for (int i = 0; i < size_; ++i) {
    for (int j = 0; j < size_; ++j) spread_[i * size_ + j] -= share * (gain_[i] * gain_[j]);
  }
}

void RunningFit::forget(double kept) {
  for (double& weight : weights_) weight *= kept;
  for (double& value : spread_) value *= squared(kept);
  for (int i = 0; i < size_; ++i) spread_[i * size_ + i] += (1 - squared(kept)) * first_spread_;
}

DriveAdaptation::DriveAdaptation(int hidden_units)
    : gains_(kGains, kHorizonCount, kGainSpread),
      layer_(hidden_units + 1, kCorrections, kLayerSpread),
      waiting_(kMostWaiting, {.hidden = std::vector<float>(hidden_units + 1, 1)}) {}

void DriveAdaptation::find_causes(Question& question) {
  const Outlook& outlook = question.outlook;
  const auto gap = [&](int i) {
    return Vec2{outlook.features[3 * i], outlook.features[3 * i + 1]};
  };
  const auto leg = [&](int i) {
    return turned(outlook.physics[i + 1].position - outlook.physics[i].position,
                  {outlook.axis.x, -outlook.axis.y});
  };
  const std::array<Vec2, kGains> causes{leg(1),
                                        left_of(leg(1)),
                                        2 * leg(0) - leg(2),
                                        Vec2{question.plain[4], question.plain[5]},
                                        gap(0),
                                        gap(3),
                                        gap(5),
                                        gap(7),
                                        gap(9),
                                        gap(10)};
  for (int i = 0; i < kGains; ++i) {
    constexpr double kLeastSize = 0.001;
    usual_causes_[i] += share_after(asked_) * (dot(causes[i], causes[i]) - usual_causes_[i]);
    const Vec2 cause = causes[i] / std::sqrt(usual_causes_[i] + squared(kLeastSize));
    question.causes[0][i] = static_cast<float>(cause.x);
    question.causes[1][i] = static_cast<float>(cause.y);
  }
}

void DriveAdaptation::improve(const Outlook& outlook, const float* hidden, Corrections& outputs) {
  const double since = asked_ == 0
                           ? kLeastInterval
                           : outlook.time - waiting_[(asked_ - 1) % kMostWaiting].outlook.time;
  Question& question = waiting_[asked_ % kMostWaiting];
  question.outlook = outlook;
  question.seconds = std::min(since, 0.1);
  question.plain = outputs;
  std::copy_n(hidden, question.hidden.size() - 1, question.hidden.begin());
  find_causes(question);
  for (int k = 0; k < 2 * kHorizonCount; ++k) {
    outputs[k] += gains_.output(k / 2, question.causes[k % 2]);
  }
  question.with_gains = outputs;
  for (int k = 0; k < kCorrections; ++k) outputs[k] += layer_.output(k, question.hidden);
  question.given = outputs;
  if (since >= kLeastInterval) ++asked_;
}

void DriveAdaptation::look_back(const Follower& follower) {
  for (; answered_ < asked_; ++answered_) {
    const Question& question = waiting_[answered_ % kMostWaiting];
    const Outlook& then = question.outlook;
    if (then.time < follower.started()) continue;
    if (then.time + kHorizons.back() > follower.now()) return;
    Corrections wanted{};
    for (int i = 0; i < kHorizonCount; ++i) {
      then.set_targets(i, follower.seen_at(then.time + kHorizons[i]), wanted);
    }
    learn(question, wanted);
  }
}

void DriveAdaptation::learn(const Question& question, const Corrections& wanted) {
  double error = 0;
  for (int k = 0; k < kCorrections; ++k) error += squared(wanted[k] - question.given[k]);
  error = std::sqrt(error);
  if (!std::isfinite(error)) return;
  usual_error_ += share_after(answered_) * (error - usual_error_);
  // Large errors count for less, so that a collision teaches little.
  const double weight =
      question.seconds * usual_error_ / (std::max(error, usual_error_ / 2) + 1e-12);

  for (int side = 0; side < 2; ++side) {
    std::array<float, kHorizonCount> misses{};
    for (int i = 0; i < kHorizonCount; ++i) {
      misses[i] = wanted[2 * i + side] - question.plain[2 * i + side];
    }
    gains_.learn(question.causes[side], misses, weight);
  }
  Corrections misses{};
  std::ranges::transform(wanted, question.with_gains, misses.begin(), std::minus{});
  layer_.learn(question.hidden, misses, weight);
  gains_.forget(1 - question.seconds / kMemory);
  layer_.forget(1 - question.seconds / kMemory);
}

}  // namespace ocellus
