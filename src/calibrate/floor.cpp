#include <algorithm>
#include <array>
#include <cmath>

#include "ocellus/core/ramp.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

// The contrast between neighbouring cells of one surface.
constexpr float kSmooth = 0.06F;
constexpr int kFramesTried = 8;

bool is_smooth(const Plane<Shade>& cells, int x, int y, float limit = kSmooth) {
  return std::ranges::all_of(kNeighbours, [&](const auto& step) {
    return !cells.size().contains(x + step[0], y + step[1]) ||
           contrast(cells(x, y), cells(x + step[0], y + step[1])) < limit;
  });
}

std::vector<Label> floor_swatches(const Survey& survey, const Paint& paint) {
  std::vector<Label> labels(survey.swatches.size());
  std::ranges::transform(survey.swatches, labels.begin(), [&](Rgb color) {
    return paint.distance(survey.exposure(color)) < 1 ? survey.floor() : kUnknown;
  });
  return labels;
}

// A floor is large, plain, in one piece rather than a ring, and has lines on it.
double floor_score(const Survey& survey, const Paint& paint) {
  const std::vector<Label> by_swatch = floor_swatches(survey, paint);
  const std::size_t stride = (survey.sketches.size() + kFramesTried - 1) / kFramesTried;
  const Size grid = survey.cell_grid();
  LabelImage labels;
  FloorOutline outline;
  double score = 0;
  int frames = 0;
  for (std::size_t i = 0; i < survey.sketches.size(); i += stride, ++frames) {
    const Sketch& sketch = survey.sketches[i];
    survey.paint(sketch, by_swatch, labels);
    survey.trace(labels, outline);
    if (outline.empty()) continue;

    double plain = 0;
    double cells = 0;
    Rgb color;
    float nearest = 1;
    for_each_place(grid, [&](int x, int y) {
      const float distance = paint.distance(sketch.cells(x, y));
      const Vec2 centre = survey.centre_of_cell(x, y);
      if (distance >= 1 || outline.bearing(centre).beyond > 0) return;
      ++cells;
      if (is_smooth(sketch.cells, x, y)) plain += floor_odds(centre, survey.size, survey.view);
      if (distance < nearest) {
        nearest = distance;
        color = sketch.frame->smooth(x * survey.cell_size, y * survey.cell_size);
      }
    });
    const double filled = cells * survey.cell_size * survey.cell_size / outline.area();
    double lines = survey.field.lines ? 0 : 1;
    for (const Rgb line : likely_line_colors(survey)) {
      lines = std::max(lines, line_share(survey, sketch, labels, outline, color, line));
    }
    score += plain * (0.15 + 0.85 * ramp(filled, 0.3, survey.view == View::kForward ? 0.9 : 0.7)) *
             (0.35 + 0.65 * ramp(lines, 0, 0.02));
  }
  const double expected = survey.expected[survey.floor()].fit(paint.typical(), survey.exposure);
  const double least = survey.expected[survey.floor()].hinted().empty() ? 0.25 : 0;
  return score / frames / (grid.width * grid.height) * (least + (1 - least) * expected);
}

// The commonest colour of a floor may be its brightest or its palest; its middle fits all of it.
Paint recentre(std::span<const Sketch> sketches, Paint paint) {
  for (int round = 0; round < 3; ++round) {
    double u = 0;
    double v = 0;
    double light = 0;
    double count = 0;
    for (const Sketch& sketch : sketches) {
      for (const Shade cell : sketch.cells.values()) {
        if (paint.distance(cell) >= 0.8F) continue;
        u += cell.u;
        v += cell.v;
        light += cell.light;
        ++count;
      }
    }
    if (count == 0) break;
    paint = Paint({static_cast<float>(u / count), static_cast<float>(v / count),
                   static_cast<float>(light / count)});
  }
  return paint;
}

// The contrast between neighbouring cells that this floor's own texture and noise explain.
float grain_of(const Plane<Shade>& cells, const Paint& paint) {
  std::vector<float> steps{0};
  for_each_place({cells.width() - 1, cells.height()}, [&](int x, int y) {
    if (paint.distance(cells(x, y)) < 1) steps.push_back(contrast(cells(x, y), cells(x + 1, y)));
  });
  const auto middle = steps.begin() + std::ssize(steps) / 2;
  std::ranges::nth_element(steps, middle);
  return std::max(0.015F, 2.5F * *middle);
}

// How far from its paint the floor may be followed. A grey one would run on into grey walls.
// From above, walls show an edge, and a black floor runs from glare to the lens's dark corners.
float reach_of(const Paint& paint, View view) {
  if (view == View::kOverhead) return 2.5F;
  return 1 + 0.5F * ramp(paint.typical().saturation(), 0.08, 0.18);
}

// Follows the floor from its large plain stretches into shadow and glare, but across no edge.
Mask grow_ground(const Plane<Shade>& cells, const Paint& paint, View view) {
  const float farthest = reach_of(paint, view);
  // Compression leaves steps in a dark floor that has no texture to hide them.
  const float grain = std::max(grain_of(cells, paint), view == View::kOverhead ? 0.04F : 0);
  Mask ground(cells.size());
  for_each_place(cells.size(), [&](int x, int y) {
    ground(x, y) = paint.distance(cells(x, y)) < 1 && is_smooth(cells, x, y, 1.5F * grain);
  });

  BlobFinder finder;
  const std::span<const Blob> pieces = finder.find(ground, 1);
  std::vector<double> mean_distance(pieces.size());
  for (const Run& run : finder.runs()) {
    for (int x = run.begin; x < run.end; ++x) {
      mean_distance[run.blob] += paint.distance(cells(x, run.y)) / pieces[run.blob].area;
    }
  }
  ground.reset(cells.size());
  std::vector<std::array<int, 2>> frontier;
  for (const Run& run : finder.runs()) {
    // The smaller a piece, the more nearly it must have the floor's very colour.
    const double share = static_cast<double>(pieces[run.blob].area) / pieces.front().area;
    if (share < 0.015 || mean_distance[run.blob] > 0.6 + share) continue;
    for (int x = run.begin; x < run.end; ++x) {
      ground(x, run.y) = 1;
      frontier.push_back({x, run.y});
    }
  }
  while (!frontier.empty()) {
    const auto [from_x, from_y] = frontier.back();
    frontier.pop_back();
    for (const auto [dx, dy] : kNeighbours) {
      const int x = from_x + dx;
      const int y = from_y + dy;
      if (!cells.size().contains(x, y) || ground(x, y) != 0) continue;
      const float distance = paint.distance(cells(x, y));
      if (distance >= farthest || contrast(cells(x, y), cells(from_x, from_y)) > 1.5F * grain) {
        continue;
      }
      const bool goes_on = is_smooth(cells, x, y, distance < 1 ? 2 * grain : grain);
      if (goes_on || distance < 1) ground(x, y) = 1;
      if (goes_on) frontier.push_back({x, y});
    }
  }
  return ground;
}

void label_floor(const Survey& survey, const Paint& paint, std::span<const Shade> shades,
                 Sketch& sketch) {
  sketch.ground = grow_ground(sketch.cells, paint, survey.view);
  std::vector<float> distances(shades.size());
  std::ranges::transform(shades, distances.begin(),
                         [&](Shade shade) { return paint.distance(shade); });
  // Single pixels are noisier than cells, so those of a floor cell get more room.
  for_each_place(survey.size, [&](int x, int y) {
    const bool on_ground = survey.cell_at(sketch.ground, x, y) != 0;
    const std::uint32_t swatch = sketch.swatch(x, y);
    const bool is_floor =
        distances[swatch] < (on_ground ? 1.7F : 1) ||
        (on_ground && survey.view == View::kOverhead &&
         contrast(shades[swatch], survey.cell_at(sketch.cells, x, y)) < 2 * kSmooth);
    sketch.labels(x, y) = is_floor ? survey.floor() : kUnknown;
  });
  survey.trace(sketch.labels, sketch.outline);
  if (survey.view != View::kOverhead || paint.typical().saturation() > 0.2F) return;

  // A black floor has no tint of its own, so the camera's blotches of false colour are all it has.
  constexpr float kBlotch = 0.2F;
  for_each_within(sketch.outline, survey.size, 0, 1, [&](int x, int y) {
    const Shade shade = shades[sketch.swatch(x, y)];
    if (contrast(shade, paint.typical()) < kBlotch &&
        std::abs(shade.light - paint.typical().light) < 0.5F) {
      sketch.labels(x, y) = survey.floor();
    }
  });
}

}  // namespace

double find_floor(Survey& survey) {
  constexpr int kPaintsTried = 10;
  const Size grid = survey.cell_grid();
  std::vector<WeightedShade> plain_cells;
  for (const Sketch& sketch : survey.sketches) {
    for_each_place(grid, [&](int x, int y) {
      if ((x + y) % 3 == 0 && is_smooth(sketch.cells, x, y)) {
        plain_cells.push_back(
            {sketch.cells(x, y), static_cast<float>(floor_odds(survey.centre_of_cell(x, y),
                                                               survey.size, survey.view))});
      }
    });
  }
  std::vector<Paint> paints = commonest_paints(plain_cells, kPaintsTried, 0.8F, 1);
  std::vector<double> scores(paints.size());
  survey.executor.for_each(static_cast<int>(paints.size()), [&](int i) {
    paints[i] = recentre(survey.sketches, paints[i]);
    scores[i] = floor_score(survey, paints[i]);
  });
  const auto best = std::ranges::max_element(scores);
  if (best == scores.end()) return 0;

  const Paint& paint = paints[best - scores.begin()];
  std::vector<Shade> shades(survey.swatches.size());
  std::ranges::transform(survey.swatches, shades.begin(), survey.exposure);
  survey.for_each_sketch([&](Sketch& sketch, int) {
    // Exposure and white balance may differ from frame to frame.
    const Paint here = recentre({&sketch, 1}, paint);
    label_floor(survey, paint.distance(here.typical()) < 1 ? here : paint, shades, sketch);
  });
  survey.note_typical(survey.floor());
  return survey.typical[survey.floor()] ? *best : 0;
}

}  // namespace ocellus
