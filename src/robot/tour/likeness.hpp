#pragma once

#include "ocellus/color/shade.hpp"

namespace ocellus::tour {

/// Measures how unlike one colour others are. Noise and shading take one paint in one frame to
/// about `kSamePatch`, and the lamps of one venue to about `kSamePaint`.
class Likeness {
 public:
  static constexpr float kSamePatch = 2.5F;
  static constexpr float kSamePaint = 6;

  explicit Likeness(Rgb color) : shade_(shade_of(color)) {
    constexpr float kNoise = 5;
    const float noise = kNoise * std::exp(-shade_.light);
    per_tint_ = 1 / (0.04F * 0.04F + noise * noise);
    per_light_ = 1 / (0.13F * 0.13F + noise * noise);
  }

  [[nodiscard]] float distance(Rgb color) const {
    const Shade other = shade_of(color);
    const float u = other.u - shade_.u;
    const float v = other.v - shade_.v;
    const float light = other.light - shade_.light;
    return std::sqrt(per_tint_ * (u * u + v * v) + per_light_ * light * light);
  }

  [[nodiscard]] bool matches(Rgb color) const { return distance(color) < kSamePatch; }

 private:
  Shade shade_;
  float per_tint_;
  float per_light_;
};

}  // namespace ocellus::tour
