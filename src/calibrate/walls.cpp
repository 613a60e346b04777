#include <algorithm>
#include <cmath>

#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/ramp.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

// Walls face the lamps at every angle, so their brightness varies widely. Their tint must not, or
// black would take in dark blue.
bool is_wall_paint(const Paint& paint, Shade color) {
  const Shade wall = paint.typical();
  if (std::hypot(color.u - wall.u, color.v - wall.v) < 0.11F) {
    return std::abs(color.light - wall.light) < 0.6F;
  }
  return wall.light > 4.7F && paint.distance(color) < 1;
}

// Calls `visit(x, y)` for the unlabelled pixels in a band just past the floor's edge.
template <class Visit>
void for_each_in_band(const Survey& survey, const Sketch& sketch, Visit visit) {
  const double tolerance = sketch.outline.tolerance();
  for (int y = 0; y < survey.size.height; ++y) {
    const auto [begin, end] = sketch.outline.row_span(y, 1.2 * tolerance);
    const auto [inner_begin, inner_end] = sketch.outline.row_span(y, 0.1 * tolerance);
    for (int x = begin; x < end; ++x) {
      const bool inside = x >= inner_begin && x < inner_end;
      if (!inside && sketch.labels(x, y) == kUnknown && survey.hidden(x, y) == 0) visit(x, y);
    }
  }
}

}  // namespace

void find_walls(Survey& survey) {
  constexpr double kLeastScore = 0.04;
  if (!survey.field.walls || survey.typical[survey.field.walls->color]) return;
  const Label wall = survey.field.walls->color;
  // From above they would have been found as lines. What lies past the edge is the hall's floor.
  if (survey.view == View::kOverhead && wall == survey.line()) return;

  const Balance balance = survey.balance();
  std::vector<WeightedShade> band(survey.swatches.size());
  std::ranges::transform(survey.swatches, band.begin(),
                         [&](Rgb color) { return WeightedShade{balance(color), 0}; });
  double total = 0;
  for (const Sketch& sketch : survey.sketches) {
    for_each_in_band(survey, sketch, [&](int x, int y) {
      ++band[sketch.swatch(x, y)].weight;
      ++total;
    });
  }

  // Glare and shadow can give the walls several tones, which are taken one by one.
  const std::vector<Paint> paints = commonest_paints(band, 10, 0.7F, 1);
  std::vector<bool> is_wall(band.size());
  const auto score = [&](const Paint& paint) {
    double covered = 0;
    for (std::size_t i = 0; i < band.size(); ++i) {
      covered += !is_wall[i] && is_wall_paint(paint, band[i].shade) ? band[i].weight : 0;
    }
    // With no word to go by, the strong colour at the floor's edge is more likely a goal.
    const double plain = survey.expected[wall].word()
                             ? 1
                             : 0.25 + 0.75 * ramp(paint.typical().saturation(), 0.55, 0.2);
    return std::sqrt(covered / total) * plain *
           (0.03 + survey.expected[wall].fit(paint.typical(), balance));
  };
  if (paints.empty()) return;
  const double first_score = score(std::ranges::max(paints, {}, score));
  if (first_score < kLeastScore) return;
  for (int tone = 0; tone < (survey.expected[wall].word() ? 3 : 1); ++tone) {
    const Paint best = std::ranges::max(paints, {}, score);
    if (tone > 0 && score(best) < std::max(0.35 * first_score, 0.18)) break;
    for (std::size_t i = 0; i < band.size(); ++i) {
      is_wall[i] = is_wall[i] || is_wall_paint(best, band[i].shade);
    }
  }

  std::vector<Rgb> colors;
  for (const Sketch& sketch : survey.sketches) {
    for_each_in_band(survey, sketch, [&](int x, int y) {
      if (is_wall[sketch.swatch(x, y)]) colors.push_back(sketch.frame->smooth(x, y));
    });
  }
  survey.typical[wall] = median_color(colors);
  survey.for_each_sketch([&](Sketch& sketch, int) {
    for_each_place(survey.size, [&](int x, int y) {
      if (sketch.labels(x, y) == kUnknown && is_wall[sketch.swatch(x, y)]) {
        sketch.labels(x, y) = wall;
      }
    });
  });
}

}  // namespace ocellus
