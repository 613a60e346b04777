#include <algorithm>

#include "stages.hpp"

namespace ocellus {

void heed_hints(Survey& survey, const Swatches& swatches, std::span<const HintedColor> hints,
                const ColorTable& table) {
  // A line that has the floor's colour is found by contrast, and must not take that colour over.
  const auto is_heeded = [&](const HintedColor& hint) {
    const Label now = table[hint.color];
    return now == hint.label || (hint.label == survey.line() && now == survey.floor());
  };
  if (std::ranges::all_of(hints, is_heeded)) return;

  // Each swatch follows the nearest hint, if that is near and says that the swatch's class is
  // wrong.
  constexpr float kNear = 0.6F;
  std::vector<float> nearest(swatches.size(), kNear);
  std::vector<std::optional<Label>> corrected(swatches.size());
  for (const HintedColor& hint : hints) {
    const Paint paint(swatches.balance()(hint.color));
    for (std::size_t i = 0; i < swatches.size(); ++i) {
      const float distance = paint.distance(swatches.shade(i));
      // A class that is known keeps the colours that are nearer to it than to the hint.
      const Label now = table[survey.swatches[i]];
      const bool kept = survey.typical[now] &&
                        contrast(swatches.shade(i), swatches.balance()(*survey.typical[now])) <
                            contrast(swatches.shade(i), paint.typical());
      if (distance >= nearest[i] || kept) continue;
      nearest[i] = distance;
      corrected[i] =
          !is_heeded(hint) && now == table[hint.color] ? std::optional(hint.label) : std::nullopt;
    }
  }
  survey.for_each_sketch([&](Sketch& sketch, int) {
    std::ranges::transform(
        sketch.swatch.values(), sketch.labels.values(), sketch.labels.values().begin(),
        [&](std::uint32_t swatch, Label label) { return corrected[swatch].value_or(label); });
    for (NamedSpot& spot : sketch.spots) {
      spot.label = corrected[survey.swatch_near(spot.color)].value_or(spot.label);
    }
  });
}

}  // namespace ocellus
