#include "exports/examples.hpp"

#include <cmath>

#include "ocellus/core/random.hpp"

namespace ocellus::exports {
namespace {

constexpr std::size_t kExamplesEach = 6000;

/// The same paint in shade or glare, under a tinted lamp, and with more or less sheen.
Rgb in_other_light(Rgb color, double spread, Random& random) {
  const double gain = random.normal(0, 0.15 * spread);
  const double sheen = random.normal(0, 0.05 * spread) * std::max({color.r, color.g, color.b});
  const auto vary = [&](std::uint8_t level) {
    const double lit = (level + sheen) * std::exp(gain + random.normal(0, 0.03 * spread));
    return static_cast<std::uint8_t>(std::clamp(lit + 0.5, 0.0, 255.0));
  };
  return {vary(color.r), vary(color.g), vary(color.b)};
}

}  // namespace

std::vector<Example> examples_of(const Palette& palette) {
  Random random(0);
  std::vector<Example> examples;
  const auto add = [&](std::span<const Rgb> samples, double say) {
    // By its full say, the floor would squeeze the ball's box; by none, the ball would speckle it.
    const auto weight = static_cast<float>(std::sqrt(std::min(say, 1e6)) / kExamplesEach);
    for (std::size_t i = 0; i < kExamplesEach && !samples.empty(); ++i) {
      const double spread = static_cast<double>(random.below(3));
      const Rgb color = in_other_light(samples[i * samples.size() / kExamplesEach], spread, random);
      // Some samples are strays of another class, and the table knows which.
      examples.push_back({color, palette.table[color], weight});
    }
  };
  for (const LearnedColor& color : palette.colors) add(color.samples, color.weight);
  add(palette.background, 1);
  return examples;
}

void coarsen(const Palette& palette, FunctionRef<std::size_t(Rgb)> cell_of,
             std::span<Label> cells) {
  constexpr float kTieBreak = 1e-8F;
  std::vector<std::array<float, kMaxColors + 1>> votes(cells.size());
  for (std::size_t cell = 0; cell < ColorTable::kCells; ++cell) {
    votes[cell_of(ColorTable::color_of(cell))][palette.table.cells()[cell]] += kTieBreak;
  }
  for (const Example& example : examples_of(palette)) {
    votes[cell_of(example.color)][example.label] += example.weight;
  }
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const auto* const most = std::ranges::max_element(votes[cell]);
    if (*most > 0) cells[cell] = static_cast<Label>(most - votes[cell].data());
  }
}

}  // namespace ocellus::exports
