#include "ocellus/color/light.hpp"

namespace ocellus {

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
  for (const LearnedColor& color : palette.colors) moved.colors.push_back(relight(color));
  moved.background = relight(palette.background);
  const RelitTable table(palette.table, shift);
  for (std::size_t cell = 0; cell < ColorTable::kCells; ++cell) {
    moved.table.cells()[cell] = table[ColorTable::color_of(cell)];
  }
  return moved;
}

}  // namespace ocellus
