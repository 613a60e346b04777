#include "ocellus/color/light.hpp"

namespace ocellus {
namespace {

// Most cameras flatten their tone curve towards white, so a bright paint follows a change of
// brightness less than the floor does. How much less is not known, so samples take turns.
Rgb relit_by_some_camera(Rgb color, LogColor shift, std::size_t turn) {
  constexpr std::size_t kTurns = 8;
  constexpr float kMostFlattening = 0.7F;
  const float flattening = kMostFlattening * static_cast<float>(turn % kTurns + 1) / kTurns;
  const float held_back =
      flattening * shift.brightness() * std::max({color.r, color.g, color.b}) / 255;
  return Relight(shift - LogColor{held_back, held_back, held_back})(color);
}

}  // namespace

LogColor shift_between(LogColor from, LogColor to) {
  // Below this share of the strongest channel, one is mostly noise and what the others leak.
  constexpr float kWeak = 0.4F;
  const auto trust = [&](float LogColor::* channel) {
    const auto share = [&](LogColor color) {
      return std::exp(color.*channel - std::max({color.r, color.g, color.b}));
    };
    return std::min(1.0F, std::min(share(from), share(to)) / kWeak);
  };
  const float red = trust(&LogColor::r);
  const float green = trust(&LogColor::g);
  const float blue = trust(&LogColor::b);
  const LogColor raw = to - from;
  const float common = (red * raw.r + green * raw.g + blue * raw.b) / (red + green + blue);
  return {std::lerp(common, raw.r, red), std::lerp(common, raw.g, green),
          std::lerp(common, raw.b, blue)};
}

RelitTable::RelitTable(const ColorTable& table, LogColor shift) : table_(table) {
  const Relight back(-1 * shift);
  for (int i = 0; Rgb & before : before_) {
    const auto level = static_cast<std::uint8_t>(i++);
    before = back(Rgb{level, level, level});
  }
}

Palette relit(const Palette& palette, LogColor shift) {
  const Relight relight(shift);
  Palette moved;
  for (LearnedColor color : palette.colors) {
    for (std::size_t i = 0; Rgb & sample : color.samples)
      sample = relit_by_some_camera(sample, shift, i++);
    color.typical = relight(color.typical);
    moved.colors.push_back(std::move(color));
  }
  moved.background = relight(palette.background);
  const RelitTable table(palette.table, shift);
  for (std::size_t cell = 0; cell < ColorTable::kCells; ++cell) {
    moved.table.cells()[cell] = table[ColorTable::color_of(cell)];
  }
  return moved;
}

}  // namespace ocellus
