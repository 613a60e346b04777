#include "paint.hpp"

#include <algorithm>
#include <optional>

#include "ocellus/core/hsv.hpp"

namespace ocellus::sim {
namespace {

Color paint_of(Hsv hsv) { return sim::paint_of(hsv.hue, hsv.saturation, hsv.value); }

Color draw_near(const ColorWord& word, Chance& chance) {
  if (word.saturation == 0) return draw_drab(chance, 0.85 * word.value, 1.05 * word.value + 0.05);
  return paint_of(Hsv{word.hue + chance.within(15), word.saturation * chance.between(0.75, 1.1),
                      word.value * chance.between(0.8, 1.1)});
}

/// Square roots make equal steps look about equally large.
float difference(Color a, Color b) {
  const auto seen = [](Color c) { return Color{std::sqrt(c.x), std::sqrt(c.y), std::sqrt(c.z)}; };
  return norm(seen(a) - seen(b));
}

Color draw_unlike(const std::vector<std::optional<Color>>& taken, Chance& chance) {
  Color best;
  float best_gap = -1;
  for (int attempt = 0; attempt < 12; ++attempt) {
    const Color paint = draw_vivid(chance);
    float gap = 2;
    for (const auto& other : taken) gap = other ? std::min(gap, difference(paint, *other)) : gap;
    if (gap > best_gap) {
      best = paint;
      best_gap = gap;
    }
  }
  return best;
}

}  // namespace

Color paint_of(double hue, double saturation, double value) {
  const auto linear = [](double level) { return static_cast<float>(std::pow(level, 2.2)); };
  const auto [red, green, blue] =
      levels_of({hue, std::min(saturation, 0.97), std::min(value, 1.0)});
  return {linear(red), linear(green), linear(blue)};
}

Color draw_vivid(Chance& chance) {
  return paint_of(
      Hsv{chance.uniform(0, 360), chance.uniform(0.55, 0.95), chance.uniform(0.5, 0.95)});
}

Color draw_drab(Chance& chance, double least_value, double most_value) {
  return paint_of(Hsv{chance.uniform(0, 360), chance.uniform(0, 0.08),
                      chance.uniform(least_value, most_value)});
}

Color draw_skin(Chance& chance) {
  return paint_of(
      Hsv{chance.uniform(10, 28), chance.uniform(0.25, 0.5), chance.uniform(0.45, 0.95)});
}

std::vector<Color> draw_paints(const Field& field, Chance& chance) {
  std::vector<std::optional<Color>> chosen;
  for (const FieldColor& color : field.colors) {
    const auto word = find_color_word(color.word);
    chosen.push_back(word ? std::optional(draw_near(*word, chance)) : std::nullopt);
  }
  std::vector<Color> paints{Color{}};
  for (auto& paint : chosen) {
    if (!paint) paint = draw_unlike(chosen, chance);
    paints.push_back(*paint);
  }
  return paints;
}

}  // namespace ocellus::sim
