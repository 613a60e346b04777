#include <algorithm>

#include "ocellus/color/palette_fit.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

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
  constexpr double kLeastScore = 0.02;
  if (!survey.field.walls || survey.typical[survey.field.walls->color]) return;
  const Label wall = survey.field.walls->color;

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

  std::optional<Paint> best;
  double best_score = kLeastScore * total;
  for (const Paint& paint : commonest_paints(band, 8, 0.7F, 1)) {
    double covered = 0;
    for (const auto& [shade, weight] : band) covered += paint.distance(shade) < 1 ? weight : 0;
    const double score = covered * (0.03 + survey.expected[wall].fit(paint.typical(), balance));
    if (score > best_score) {
      best = paint;
      best_score = score;
    }
  }
  if (!best) return;

  std::vector<bool> is_wall(band.size());
  for (std::size_t i = 0; i < band.size(); ++i) is_wall[i] = best->distance(band[i].shade) < 1.1F;
  std::vector<Rgb> colors;
  for (const Sketch& sketch : survey.sketches) {
    for_each_in_band(survey, sketch, [&](int x, int y) {
      if (is_wall[sketch.swatch(x, y)]) colors.push_back(sketch.frame->smooth(x, y));
    });
  }
  survey.typical[wall] = median_color(colors);
  survey.for_each_sketch([&](Sketch& sketch, int) {
    for_each_place(survey.size, [&](int x, int y) {
      if (sketch.labels(x, y) == kUnknown && is_wall[sketch.swatch(x, y)])
        sketch.labels(x, y) = wall;
    });
  });
}

}  // namespace ocellus
