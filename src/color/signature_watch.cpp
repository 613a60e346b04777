#include "ocellus/color/signature_watch.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace ocellus {
namespace {

using Kind = SignatureVerdict::Kind;

// An empty bin counts as a hundredth of a pixel of the published camera, whatever the frame's size.
constexpr float kEmptyShare = 0.01F / (208 * 160);

}  // namespace

Chromaticities::Chromaticities(const Signature& signature) {
  const auto pixels = std::accumulate(signature.counts.begin(), signature.counts.end(), 0ULL);
  constexpr float kTotal = 1 + kEmptyShare * Signature::kBins;
  const float each = 1 / (kTotal * static_cast<float>(std::max(pixels, 1ULL)));
  shares_.fill(kEmptyShare / kTotal);
  logs_.fill(std::log(kEmptyShare / kTotal));
  for (int bin = 0; bin < Signature::kBins; ++bin) {
    if (signature.counts[bin] == 0) continue;
    shares_[bin] += each * static_cast<float>(signature.counts[bin]);
    logs_[bin] = std::log(shares_[bin]);
  }
}

double resistor_distance(const Chromaticities& a, const Chromaticities& b) {
  // A sum for each column lets the compiler use vectors.
  std::array<float, Signature::kSide> there{};
  std::array<float, Signature::kSide> back{};
  for (int row = 0; row < Signature::kBins; row += Signature::kSide) {
    for (int column = 0; column < Signature::kSide; ++column) {
      const float log_ratio = a.logs_[row + column] - b.logs_[row + column];
      there[column] += a.shares_[row + column] * log_ratio;
      back[column] -= b.shares_[row + column] * log_ratio;
    }
  }
  const double first = std::accumulate(there.begin(), there.end(), 0.0);
  const double second = std::accumulate(back.begin(), back.end(), 0.0);
  return first > 0 && second > 0 ? first * second / (first + second) : 0;
}

void SignatureWatch::Light::add(const Signature& signature) {
  signatures.push_back(signature);
  prepared.emplace_back(signature);
  // The pairs so far are summed up in their mean and deviation.
  const auto earlier = static_cast<double>(prepared.size() - 1);
  double pairs = earlier * (earlier - 1) / 2;
  double sum = pairs * mean;
  double squares = pairs * (mean * mean + deviation * deviation);
  for (const Chromaticities& other : std::span(prepared).first(prepared.size() - 1)) {
    const double distance = resistor_distance(prepared.back(), other);
    sum += distance;
    squares += distance * distance;
    ++pairs;
  }
  if (pairs == 0) return;
  mean = sum / pairs;
  deviation = std::sqrt(std::max(squares / pairs - mean * mean, 0.0));
}

double SignatureWatch::Light::strangeness(const Chromaticities& frame) const {
  if (!has_range()) return std::numeric_limits<double>::infinity();
  constexpr double kLeastDeviation = 1e-6;
  double sum = 0;
  for (const Chromaticities& stored : prepared) sum += resistor_distance(frame, stored);
  return (sum / static_cast<double>(prepared.size()) - mean) / std::max(deviation, kLeastDeviation);
}

SignatureWatch::SignatureWatch(const Palette& first, std::span<const Palette> others, Mask hidden,
                               const SignatureWatchOptions& options)
    : options_(options), meter_(std::move(hidden)), lights_(1 + others.size()) {
  for (std::size_t i = 0; i < lights_.size(); ++i) {
    for (const Signature& signature : (i == 0 ? first : others[i - 1]).signatures) {
      lights_[i].add(signature);
    }
  }
}

void SignatureWatch::use(int palette) {
  if (palette == light_count()) lights_.emplace_back();
  in_use_ = palette;
  gathered_.reset();
  streak_ = 0;
}

void SignatureWatch::gather(int palette) {
  use(palette);
  lights_[palette] = {};
  gathered_ = 0;
}

SignatureVerdict SignatureWatch::judge(const Chromaticities& frame) const {
  // Only the upper side is tested: a frame that is nearer than usual is no sign of change.
  if (lights_[in_use_].strangeness(frame) <= options_.range) return {Kind::kKeep, in_use_};
  SignatureVerdict verdict{Kind::kUnknownLight, in_use_};
  double least = options_.range;
  for (int i = 0; i < light_count(); ++i) {
    if (i == in_use_) continue;
    if (const double strangeness = lights_[i].strangeness(frame); strangeness <= least) {
      least = strangeness;
      verdict = {Kind::kSwitch, i};
    }
  }
  return verdict;
}

SignatureVerdict SignatureWatch::update(const ImageView& frame) {
  if (!gathered_ && !lights_[in_use_].has_range()) gather(in_use_);
  if (gathered_) {
    Light& light = lights_[in_use_];
    if ((*gathered_)++ % std::max(options_.gather_every, 1) == 0) light.add(meter_.sample(frame));
    if (light.signatures.size() == kMostSignatures) gathered_.reset();
    return {Kind::kKeep, in_use_};
  }
  const SignatureVerdict verdict = judge(Chromaticities(meter_.sample(frame)));
  streak_ = verdict == pending_ ? std::min(streak_ + 1, options_.persistence) : 1;
  pending_ = verdict;
  if (streak_ < options_.persistence) return {Kind::kKeep, in_use_};
  if (verdict.kind == Kind::kSwitch) use(verdict.palette);
  return verdict;
}

}  // namespace ocellus
