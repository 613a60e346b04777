#pragma once

#include "ocellus/color/light.hpp"

namespace ocellus {

/// A change of the light, along the axes on which lamps differ. All are in `LogColor`'s units.
struct LightChange {
  float brightness = 0;
  float warmth = 0;     ///< Red against blue. 600 K is about 0.07.
  float greenness = 0;  ///< Green against both. Lamps differ little in this, and readings much.

  [[nodiscard]] float tint() const { return std::hypot(warmth, 0.6F * greenness); }
};

/// Sums the colours of a floor, less those that a line's blurred edge or a highlight has tinted. A
/// few of them would move the mean as much as another lamp does. The count is still of all.
[[nodiscard]] ColorSum sum_floor(std::span<const Rgb> colors);

/// Reads a change of the light from the floor's colour. Stray light keeps a floor's darker channels
/// from following the lamps, so that a shadow seems tinted and a new tint hardly shows. How much
/// each channel follows is learned from the floor's own lighter and darker parts.
class FloorGauge {
 public:
  FloorGauge() = default;
  explicit FloorGauge(const LearnedColor& floor);

  [[nodiscard]] LightChange read(LogColor shift) const;
  [[nodiscard]] LightChange between(LogColor from, LogColor to) const {
    return read(shift_between(from, to));
  }

  /// The shift of a floor that merely gets more light.
  [[nodiscard]] LogColor brightening(float by) const { return by * response_; }

 private:
  LogColor response_{1, 1, 1};  // Against the strongest channel's.
};

}  // namespace ocellus
