#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "ocellus/color/palette.hpp"

namespace ocellus {

/// The logarithm of each channel. A change of light multiplies each channel of every paint by about
/// the same factor, before a camera's gamma and after it, so here it is one shift for all colours.
struct LogColor {
  float r = 0;
  float g = 0;
  float b = 0;

  [[nodiscard]] float brightness() const { return (r + g + b) / 3; }

  /// How far it is from grey.
  [[nodiscard]] float cast() const {
    return std::sqrt(((r - g) * (r - g) + (g - b) * (g - b) + (b - r) * (b - r)) / 3);
  }

  friend LogColor operator+(LogColor p, LogColor q) { return {p.r + q.r, p.g + q.g, p.b + q.b}; }
  friend LogColor operator-(LogColor p, LogColor q) { return {p.r - q.r, p.g - q.g, p.b - q.b}; }
  friend LogColor operator*(float k, LogColor p) { return {k * p.r, k * p.g, k * p.b}; }
  friend bool operator==(const LogColor&, const LogColor&) = default;
};

/// Keeps the logarithm of a black channel, and of its noise, within bounds.
inline constexpr float kBlackLevel = 4;

[[nodiscard]] inline LogColor log_of(float red, float green, float blue) {
  return {std::log(red + kBlackLevel), std::log(green + kBlackLevel), std::log(blue + kBlackLevel)};
}

[[nodiscard]] inline LogColor log_of(Rgb color) { return log_of(color.r, color.g, color.b); }

/// Gives a paint's colour after a shift of the light, clipped as a camera would.
class Relight {
 public:
  explicit Relight(LogColor shift)
      : red_(std::exp(shift.r)), green_(std::exp(shift.g)), blue_(std::exp(shift.b)) {}

  [[nodiscard]] Rgb operator()(Rgb color) const {
    return {scaled(color.r, red_), scaled(color.g, green_), scaled(color.b, blue_)};
  }

  [[nodiscard]] std::vector<Rgb> operator()(std::span<const Rgb> colors) const {
    std::vector<Rgb> relit(colors.size());
    std::ranges::transform(colors, relit.begin(), *this);
    return relit;
  }

  [[nodiscard]] LearnedColor operator()(const LearnedColor& color) const {
    return {color.label, color.model, (*this)(color.typical), (*this)(color.samples), color.weight};
  }

 private:
  static std::uint8_t scaled(std::uint8_t level, float gain) {
    // Half a level is added, so that cutting off the fraction rounds.
    return static_cast<std::uint8_t>(
        std::clamp((level + kBlackLevel) * gain - kBlackLevel + 0.5F, 0.0F, 255.0F));
  }

  float red_;
  float green_;
  float blue_;
};

/// A shift's size, where 1 is the least that counts as another light: about 30% in lux, or 600 K.
[[nodiscard]] inline float size_of(LogColor shift) {
  constexpr float kLeastBrightness = 0.11F;
  constexpr float kLeastCast = 0.06F;
  const float brightness = shift.brightness() / kLeastBrightness;
  const float cast = shift.cast() / kLeastCast;
  return std::sqrt(brightness * brightness + cast * cast);
}

}  // namespace ocellus
