#include <algorithm>
#include <cmath>
#include <numbers>

#include "stages.hpp"

namespace ocellus {
namespace {

constexpr int kSpokes = 60;

// The contrast across each cell, in the frame where it is least: the rim is in every frame.
Plane<float> lasting_edges(const Survey& survey) {
  Plane<float> edges(survey.cell_grid());
  for (int y = 1; y + 1 < edges.height(); ++y) {
    for (int x = 1; x + 1 < edges.width(); ++x) {
      float least = 1;
      for (const Sketch& sketch : survey.sketches) {
        const Plane<Shade>& cells = sketch.cells;
        least = std::min(least, std::hypot(contrast(cells(x - 1, y), cells(x + 1, y)),
                                           contrast(cells(x, y - 1), cells(x, y + 1))));
      }
      edges(x, y) = least;
    }
  }
  return edges;
}

// Of the part of a circle that is in the frame, the share that has an edge with nothing just past
// it.
double support(const Plane<float>& edges, std::span<const Vec2> spokes, const Disc& circle) {
  constexpr float kEdge = 0.05F;
  const auto edge_at = [&](Vec2 point) {
    const int x = static_cast<int>(std::lrint(point.x));
    const int y = static_cast<int>(std::lrint(point.y));
    return edges.size().contains(x, y) ? edges(x, y) : -1;
  };
  int visible = 0;
  int found = 0;
  for (const Vec2 spoke : spokes) {
    const float past = edge_at(circle.centre + (circle.radius + 2.5) * spoke);
    if (past < 0) continue;
    const float here = edge_at(circle.centre + circle.radius * spoke);
    ++visible;
    found += here > kEdge && here > 2 * past ? 1 : 0;
  }
  return visible < kSpokes / 3 ? 0 : static_cast<double>(found) / visible;
}

}  // namespace

void hide_beyond_rim(Survey& survey, const Disc& body) {
  constexpr double kLeastSupport = 0.7;
  constexpr int kCentreSlack = 4;
  const Plane<float> edges = lasting_edges(survey);
  const Vec2 origin = survey.centre_of_cell(0, 0);
  const Vec2 centre = (body.centre - origin) / survey.cell_size;
  std::vector<Vec2> spokes(kSpokes);
  for (int i = 0; i < kSpokes; ++i) {
    spokes[i] = {std::cos(2 * std::numbers::pi * i / kSpokes),
                 std::sin(2 * std::numbers::pi * i / kSpokes)};
  }
  double floor_radius = 0;
  for (const Sketch& sketch : survey.sketches) floor_radius += sketch.outline.radius();
  floor_radius /= static_cast<double>(survey.sketches.size()) * survey.cell_size;

  // From the outside in: hiding too little is harmless, but the top of a wall can be round too.
  std::optional<Disc> rim;
  double best = kLeastSupport;
  for (int radius = std::max(edges.width(), edges.height()) * 2 / 3; radius > 1.1 * floor_radius;
       --radius) {
    if (rim && radius < rim->radius - 2) break;
    for (int dy = -kCentreSlack; dy <= kCentreSlack; ++dy) {
      for (int dx = -kCentreSlack; dx <= kCentreSlack; ++dx) {
        const Disc circle{centre + Vec2{static_cast<double>(dx), static_cast<double>(dy)},
                          static_cast<double>(radius)};
        if (const double share = support(edges, spokes, circle); share > best) {
          rim = circle;
          best = share;
        }
      }
    }
  }
  if (!rim) return;
  for_each_place(survey.size, [&](int x, int y) {
    const Vec2 cell =
        (Vec2{static_cast<double>(x), static_cast<double>(y)} - origin) / survey.cell_size;
    if (norm(cell - rim->centre) > rim->radius) survey.hidden(x, y) = 1;
  });
}

}  // namespace ocellus
