#include "ocellus/vision/floor_gauge.hpp"

#include <numbers>

namespace ocellus {
namespace {

float dot(LogColor p, LogColor q) { return p.r * q.r + p.g * q.g + p.b * q.b; }

}  // namespace

ColorSum sum_floor(std::span<const Rgb> colors) {
  ColorSum all;
  for (const Rgb color : colors) all.add(color);
  const Rgb mean = all.color();
  const int whole = mean.r + mean.g + mean.b + 1;
  const auto off = [&](Rgb color) {
    const int level = color.r + color.g + color.b;
    return std::abs(color.r * whole - mean.r * level) + std::abs(color.g * whole - mean.g * level) +
           std::abs(color.b * whole - mean.b * level);
  };
  std::int64_t offs = 0;
  for (const Rgb color : colors) offs += off(color);
  const auto most = static_cast<int>(3 * offs / (2 * std::max(all.count, 1)));
  ColorSum kept;
  for (const Rgb color : colors) kept.add_if(off(color) <= most, color);
  const auto scaled = [&](std::int64_t sum) {
    return static_cast<int>(sum * all.count / std::max(kept.count, 1));
  };
  return {all.count, scaled(kept.r), scaled(kept.g), scaled(kept.b)};
}

FloorGauge::FloorGauge(const LearnedColor& floor) {
  const LogColor usual = log_of(floor.typical);
  const auto strongest = std::max({&LogColor::r, &LogColor::g, &LogColor::b},
                                  [&](auto p, auto q) { return usual.*p < usual.*q; });
  float count = 0;
  LogColor sum;
  LogColor products;
  for (const Rgb sample : floor.samples) {
    if (!has_tint_of(sample, floor.typical)) continue;
    const LogColor off = log_of(sample) - usual;
    ++count;
    sum = sum + off;
    products = products + off.*strongest * off;
  }
  const LogColor covariance = count * products - sum.*strongest * sum;
  if (covariance.*strongest <= 0) return;
  for (const auto channel : {&LogColor::r, &LogColor::g, &LogColor::b}) {
    // Noise also flattens the slope, but stray light can hold back only a darker channel.
    const float least = std::exp(4 * (usual.*channel - usual.*strongest));
    response_.*channel = std::clamp(covariance.*channel / covariance.*strongest, least, 1.0F);
  }
}

LightChange FloorGauge::read(LogColor shift) const {
  constexpr float kLeastResponse = 0.35F;  // Beyond it, noise is all that would be gained.
  const float brightness = dot(shift, response_) / dot(response_, response_);
  const LogColor rest = shift - brightening(brightness);
  const float response = std::max(kLeastResponse, (response_.r + response_.b) / 2);
  return {brightness, (rest.r - rest.b) / (std::numbers::sqrt2_v<float> * response),
          (2 * rest.g - rest.r - rest.b) / std::sqrt(6.0F)};
}

}  // namespace ocellus
