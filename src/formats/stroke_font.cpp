#include "stroke_font.hpp"

#include <algorithm>
#include <array>

#include "ocellus/formats/text.hpp"

namespace ocellus {
namespace {

constexpr double kGlyphHeight = 8;
constexpr double kGap = 2.6;
constexpr double kSpaceWidth = 2;

/// A character, then its strokes with commas between. A stroke is a list of points, each two
/// digits: x, and y downwards. A point after `~` is not reached but pulls the stroke into a curve.
constexpr std::array<std::string_view, 42> kGlyphs{
    "a 08 30 68, 16 56",
    "b 04 34 ~54 52 ~50 30 00 08 38 ~58 56 ~54 34",
    "c 61 ~50 30 ~00 04 ~08 38 ~58 67",
    "d 00 08 28 ~68 64 ~60 20 00",
    "e 50 00 08 58, 04 44",
    "f 50 00 08, 04 44",
    "g 61 ~50 30 ~00 04 ~08 38 ~68 65 64 44",
    "h 00 08, 60 68, 04 64",
    "i 00 08",
    "j 40 46 ~48 28 ~08 06",
    "k 00 08, 50 05, 23 58",
    "l 00 08 48",
    "m 08 00 35 60 68",
    "n 08 00 68 60",
    "o 30 ~00 04 ~08 38 ~68 64 ~60 30",
    "p 08 00 30 ~50 52 53 ~55 35 05",
    "q 30 ~00 04 ~08 38 ~68 64 ~60 30, 46 68",
    "r 08 00 30 ~50 52 ~54 34 04, 34 58",
    "s 51 ~40 30 20 ~00 02 ~04 24 34 ~54 56 ~58 38 28 ~18 07",
    "t 00 60, 30 38",
    "u 00 05 ~08 38 ~68 65 60",
    "v 00 38 60",
    "w 00 28 42 68 80",
    "x 00 68, 60 08",
    "y 00 34 60, 34 38",
    "z 00 50 08 58",
    "0 20 ~00 03 05 ~08 28 ~48 45 43 ~40 20",
    "1 02 20 28",
    "2 02 ~00 20 ~40 42 ~43 34 08 48",
    "3 01 ~10 20 ~40 42 ~44 24 ~44 46 ~48 28 ~18 07",
    "4 48 40 06 56",
    "5 40 00 03 23 ~43 45 46 ~48 28 ~18 07",
    "6 30 ~01 05 06 ~08 28 ~48 46 45 ~43 23 ~03 05",
    "7 00 40 18",
    "8 24 ~04 02 ~00 20 ~40 42 ~44 24 ~04 06 ~08 28 ~48 46 ~44 24",
    "9 18 ~47 43 42 ~40 20 ~00 02 03 ~05 25 ~45 43",
    "- 05 35",
    ". 08 08",
    ", 17 09",
    ": 03 03, 07 07",
    "* 10 ~00 01 ~02 12 ~22 21 ~20 10",
    "% 60 18, 10 ~00 01 ~02 12 ~22 21 ~20 10, 66 ~56 57 ~58 68 ~78 77 ~76 66"};

/// Adds a quadratic Bézier curve from the stroke's end.
void add_curve(Polyline& stroke, Vec2 pull, Vec2 to) {
  constexpr int kSteps = 6;
  const Vec2 from = stroke.back();
  for (int step = 1; step <= kSteps; ++step) {
    const double t = static_cast<double>(step) / kSteps;
    stroke.push_back((1 - t) * (1 - t) * from + 2 * t * (1 - t) * pull + t * t * to);
  }
}

/// Adds a glyph's strokes, and returns its width in the font's own units.
double add_glyph(std::string_view path, Vec2 origin, double scale, std::vector<Polyline>& strokes) {
  double width = 0;
  const auto take_point = [&] {
    path.remove_prefix(path.find_first_not_of(" ,~"));
    const Vec2 point{static_cast<double>(path[0] - '0'), static_cast<double>(path[1] - '0')};
    path.remove_prefix(2);
    width = std::max(width, point.x);
    return origin + scale * point;
  };
  strokes.emplace_back();
  while (!path.empty()) {
    if (path.starts_with(',')) strokes.emplace_back();
    if (path.starts_with(" ~")) {
      const Vec2 pull = take_point();
      add_curve(strokes.back(), pull, take_point());
    } else {
      strokes.back().push_back(take_point());
    }
  }
  return width;
}

}  // namespace

Lettering letter(std::string_view text, double height) {
  const double scale = height / kGlyphHeight;
  Lettering lettering;
  double x = 0;
  for (const char character : ascii_lower(std::string(text))) {
    const auto* glyph = std::ranges::find(kGlyphs, character, &std::string_view::front);
    const double width = glyph == kGlyphs.end()
                             ? kSpaceWidth
                             : add_glyph(glyph->substr(1), {x, 0}, scale, lettering.strokes);
    lettering.width = x + scale * width;
    x = lettering.width + scale * kGap;
  }
  return lettering;
}

}  // namespace ocellus
