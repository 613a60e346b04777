#include "paint.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "ocellus/core/hsv.hpp"
#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

constexpr float kLightWeight = 0.25F;

float length(float x, float y, float z) { return std::sqrt(x * x + y * y + z * z); }

double bell(double deviations) { return std::exp(-deviations * deviations / 2); }

}  // namespace

float contrast(Shade a, Shade b) {
  return length(a.u - b.u, a.v - b.v, kLightWeight * (a.light - b.light));
}

float distance_between(Rgb a, Rgb b) { return length(a.r - b.r, a.g - b.g, a.b - b.b); }

float turn_between(Shade a, Shade b) {
  return std::atan2(a.u * b.v - a.v * b.u, a.u * b.u + a.v * b.v);
}

float contrast_with_blend(Shade color, Shade one, Shade other) {
  const auto squared = [](float value) { return value * value; };
  const float span = squared(contrast(one, other)) + 1e-9F;
  const float along =
      (squared(contrast(color, one)) - squared(contrast(color, other)) + span) / (2 * span);
  const float share = std::clamp(along, 0.0F, 1.0F);
  return contrast(color, {std::lerp(one.u, other.u, share), std::lerp(one.v, other.v, share),
                          std::lerp(one.light, other.light, share)});
}

// Sheen and shadow wash a paint out more than they turn its hue. Brightness hardly identifies a
// strong colour, but it is all that tells grey from black.
Paint::Paint(Shade typical)
    : typical_(typical),
      across_(0.06F + 0.19F * typical.saturation()),
      paler_(0.06F + 0.38F * typical.saturation()),
      sheen_(0.6F * ramp(typical.saturation(), 0.3, 0.55)),
      deeper_(0.06F + 0.7F * typical.saturation()),
      light_(0.42F + 0.75F * ramp(typical.saturation(), 0.08, 0.35)) {
  if (const float saturation = typical.saturation(); saturation > 0) {
    hue_u_ = typical.u / saturation;
    hue_v_ = typical.v / saturation;
  }
}

float Paint::distance(Shade color) const {
  const float u = color.u - typical_.u;
  const float v = color.v - typical_.v;
  const float along = u * hue_u_ + v * hue_v_;
  // A highlight is both brighter and paler.
  const float paler = paler_ + sheen_ * std::clamp(color.light - typical_.light, 0.0F, 0.25F);
  return length(along / (along < 0 ? paler : deeper_), (v * hue_u_ - u * hue_v_) / across_,
                (color.light - typical_.light) / light_);
}

std::vector<Paint> commonest_paints(std::span<const WeightedShade> colors, int most, float spacing,
                                    float least_weight) {
  constexpr float kChromaBin = 0.06F;
  constexpr float kLightBin = 0.3F;
  std::map<std::array<long, 3>, WeightedShade> bins;
  for (const auto& [shade, weight] : colors) {
    if (weight <= 0) continue;
    const std::array key{std::lrint(shade.u / kChromaBin), std::lrint(shade.v / kChromaBin),
                         std::lrint(shade.light / kLightBin)};
    WeightedShade& bin = bins.try_emplace(key, WeightedShade{shade, 0}).first->second;
    bin.weight += weight;
    for (float Shade::* axis : {&Shade::u, &Shade::v, &Shade::light}) {
      bin.shade.*axis += (shade.*axis - bin.shade.*axis) * weight / bin.weight;
    }
  }
  std::vector<WeightedShade> ranked;
  ranked.reserve(bins.size());
  for (const auto& [key, bin] : bins) ranked.push_back(bin);
  std::ranges::stable_sort(ranked, std::greater(), &WeightedShade::weight);

  std::vector<Paint> paints;
  for (const WeightedShade& bin : ranked) {
    if (std::ssize(paints) == most || bin.weight < least_weight) break;
    const auto covers = [&](const Paint& paint) { return paint.distance(bin.shade) < spacing; };
    if (std::ranges::none_of(paints, covers)) paints.emplace_back(bin.shade);
  }
  return paints;
}

Rgb color_of(const ColorWord& word) { return rgb_of({word.hue, word.saturation, word.value}); }

double Expectation::fit(Shade color, const Balance& balance) const {
  if (!hinted_.empty()) {
    const Paint paint(color);
    const auto agree = [&](Rgb hint) { return paint.distance(balance(hint)) < 1.2F; };
    return static_cast<double>(std::ranges::count_if(hinted_, agree)) / hinted_.size();
  }
  if (!word_) return 1;

  constexpr double kLeast = 0.02;
  constexpr double kHueSpread = 32 * std::numbers::pi / 180;
  const Shade meant = shade_of(color_of(*word_));
  const double paleness = color.saturation() / std::max(meant.saturation(), 0.01F);
  double lightness = color.light - meant.light;
  // Nothing is too dark for black or too bright for white.
  if (word_->value < 0.2 ? lightness < 0 : word_->value > 0.9 && lightness > 0) lightness = 0;
  if (word_->saturation < 0.2) {
    return kLeast + (1 - kLeast) * bell(color.saturation() / (0.35 - 0.15 * word_->value)) *
                        bell(lightness / 0.6);
  }
  const double turn = turn_between(color, meant);
  return kLeast + (1 - kLeast) * bell(turn / kHueSpread) * ramp(paleness, 0.2, 0.55) *
                      (0.75 + 0.25 * ramp(paleness, 0.55, 0.9)) * bell(lightness / 1.3);
}

double Expectation::fit_as_object(Shade color, const Balance& balance) const {
  if (word_ || !hinted_.empty()) return fit(color, balance);
  return 0.08 + 0.52 * ramp(color.saturation(), 0.15, 0.45);
}

}  // namespace ocellus
