#pragma once

#include <algorithm>
#include <array>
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

[[nodiscard]] inline Rgb color_of(LogColor log) {
  const auto level = [](float channel) {
    return static_cast<std::uint8_t>(
        std::clamp(std::exp(channel) - kBlackLevel + 0.5F, 0.0F, 255.0F));
  };
  return {level(log.r), level(log.g), level(log.b)};
}

/// In grey levels, over the three channels.
[[nodiscard]] inline int distance(Rgb a, Rgb b) {
  return std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b);
}

/// Whether a colour is another one in more or less light, give or take noise.
[[nodiscard]] inline bool has_tint_of(Rgb color, Rgb usual) {
  constexpr int kNoise = 64;
  const int whole = usual.r + usual.g + usual.b + 1;
  const int level = color.r + color.g + color.b;
  const int off = std::abs(color.r * whole - usual.r * level) +
                  std::abs(color.g * whole - usual.g * level) +
                  std::abs(color.b * whole - usual.b * level);
  return 8 * off < whole * (level + kNoise);
}

/// Adds up colours for their mean.
struct ColorSum {
  int count = 0;
  int r = 0;
  int g = 0;
  int b = 0;

  void add(Rgb color) { *this += {1, color.r, color.g, color.b}; }

  /// Without a branch, for where the choice is a toss-up.
  void add_if(bool wanted, Rgb color) {
    const int one = wanted ? 1 : 0;
    *this += {one, one * color.r, one * color.g, one * color.b};
  }

  void operator+=(const ColorSum& other) {
    *this = {count + other.count, r + other.r, g + other.g, b + other.b};
  }

  [[nodiscard]] Rgb color() const {
    const auto level = [&](int sum) {
      return static_cast<std::uint8_t>((sum + count / 2) / std::max(count, 1));
    };
    return {level(r), level(g), level(b)};
  }

  [[nodiscard]] LogColor mean() const {
    const float each = 1.0F / std::max(count, 1);
    return log_of(each * r, each * g, each * b);
  }
};

/// The shift of the light that took one paint from one colour to another. It is their difference,
/// except that a channel in which the paint is nearly black follows the others.
[[nodiscard]] LogColor shift_between(LogColor from, LogColor to);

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

/// A table as it would be after a shift of the light, for a few look-ups.
class RelitTable {
 public:
  /// The table must outlive this.
  RelitTable(const ColorTable& table, LogColor shift);

  [[nodiscard]] Label operator[](Rgb color) const {
    return table_[{before_[color.r].r, before_[color.g].g, before_[color.b].b}];
  }

 private:
  const ColorTable& table_;
  std::array<Rgb, 256> before_;  // What each level was, in each channel.
};

/// The same palette after a shift of the light, with no new fit: a first guess that takes a
/// millisecond.
[[nodiscard]] Palette relit(const Palette& palette, LogColor shift);

/// Whether lamps could make such a shift. One that turns grass into skin is something in the way.
[[nodiscard]] inline bool could_be_light(LogColor shift) {
  return std::abs(shift.brightness()) < 1.3F && shift.cast() < 0.8F;
}

/// A shift's size, where 1 is the least that counts as another light: about 30% in lux, or 600 K.
[[nodiscard]] inline float size_of(LogColor shift) {
  constexpr float kLeastBrightness = 0.11F;
  constexpr float kLeastCast = 0.06F;
  const float brightness = shift.brightness() / kLeastBrightness;
  const float cast = shift.cast() / kLeastCast;
  return std::sqrt(brightness * brightness + cast * cast);
}

}  // namespace ocellus
