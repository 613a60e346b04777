#include "ocellus/calibrate/carry_over.hpp"

#include <algorithm>

#include "ocellus/color/palette_fit.hpp"

namespace ocellus {
namespace {

Rgb middle_of(const LearnedColor& color) {
  return color.samples.empty() ? color.typical : median_color(color.samples);
}

// A dark colour is mostly noise and stray light, and a clipped one no longer follows the lamp.
float trust_in(Rgb color) {
  constexpr int kClipped = 250;
  constexpr float kDark = 50;
  if (std::max({color.r, color.g, color.b}) >= kClipped) return 0.02F;
  const float level = 1 + static_cast<float>(color.r + color.g + color.b) / 3;
  return level * level / (level * level + kDark * kDark);
}

}  // namespace

LogColor shift_between(std::span<const LearnedColor> from, std::span<const LearnedColor> to,
                       Label floor) {
  constexpr float kFloorsSay = 8;
  constexpr float kAgreeing = 2.5F;
  struct Reading {
    LogColor shift;
    float weight;
  };
  std::vector<Reading> readings;
  for (const LearnedColor& after : to) {
    const auto before = std::ranges::find(from, after.label, &LearnedColor::label);
    if (before == from.end()) continue;
    const Rgb old_color = middle_of(*before);
    const Rgb new_color = middle_of(after);
    readings.push_back({shift_between(log_of(old_color), log_of(new_color)),
                        (after.label == floor ? kFloorsSay : 1) *
                            std::min(trust_in(old_color), trust_in(new_color))});
  }
  if (readings.empty()) return {};
  const LogColor surest = std::ranges::max(readings, {}, &Reading::weight).shift;
  LogColor sum;
  float total = 0;
  for (const auto& [shift, weight] : readings) {
    const float say = weight / (1 + std::pow(size_of(shift - surest) / kAgreeing, 4.0F));
    sum = sum + say * shift;
    total += say;
  }
  return 1 / total * sum;
}

bool carry_over(std::span<const std::vector<LearnedColor>> lights, Label floor,
                std::vector<LearnedColor>& colors) {
  // Less than this is the measurement's own error, which must not pile up over many calibrations.
  constexpr float kLeastShift = 0.5F;
  struct Donor {
    std::span<const LearnedColor> colors;
    LogColor shift;
  };
  std::vector<Donor> donors;
  for (const std::vector<LearnedColor>& light : lights) {
    donors.push_back({light, shift_between(light, colors, floor)});
  }
  std::ranges::stable_sort(donors, {}, [](const Donor& donor) { return size_of(donor.shift); });

  const std::size_t had = colors.size();
  for (const Donor& donor : donors) {
    for (const LearnedColor& color : donor.colors) {
      if (color.samples.empty() ||
          std::ranges::count(colors, color.label, &LearnedColor::label) > 0) {
        continue;
      }
      colors.push_back(size_of(donor.shift) < kLeastShift ? color : Relight(donor.shift)(color));
    }
  }
  std::ranges::sort(colors, {}, &LearnedColor::label);
  return colors.size() > had;
}

}  // namespace ocellus
