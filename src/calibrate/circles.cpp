#include <algorithm>
#include <cmath>
#include <numbers>

#include "stages.hpp"

namespace ocellus {
namespace {

constexpr int kSpokes = 60;

// The contrast across each cell, in the frame where it is least: the robot and its mirror are in
// every frame.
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

// The largest circle that lasting edges mark out, with a radius between `near.radius` and
// `largest`, and a centre at most `slack` from `near.centre`. All in pixels.
std::optional<Disc> outermost_circle(const Survey& survey, const Disc& near, double largest,
                                     double slack) {
  constexpr double kLeastSupport = 0.7;
  const Plane<float> edges = lasting_edges(survey);
  std::vector<Vec2> spokes(kSpokes);
  for (int i = 0; i < kSpokes; ++i) {
    spokes[i] = {std::cos(2 * std::numbers::pi * i / kSpokes),
                 std::sin(2 * std::numbers::pi * i / kSpokes)};
  }
  const double cell = survey.cell_size;
  const Vec2 origin = survey.centre_of_cell(0, 0);
  const int reach = static_cast<int>(slack / cell);

  std::optional<Disc> found;
  double best = kLeastSupport;
  for (int radius = static_cast<int>(largest / cell); radius > near.radius / cell; --radius) {
    if (found && radius < found->radius / cell - 2) break;
    for_each_place({2 * reach + 1, 2 * reach + 1}, [&](int x, int y) {
      const Vec2 centre = (near.centre - origin) / cell +
                          Vec2{static_cast<double>(x - reach), static_cast<double>(y - reach)};
      if (const double share = support(edges, spokes, {centre, static_cast<double>(radius)});
          share > best) {
        found = {origin + cell * centre, cell * radius};
        best = share;
      }
    });
  }
  return found;
}

double mean_floor_radius(const Survey& survey) {
  double sum = 0;
  for (const Sketch& sketch : survey.sketches) sum += sketch.outline.radius();
  return sum / survey.sketches.size();
}

}  // namespace

std::optional<Disc> widen_body(const Survey& survey, const std::optional<Disc>& body) {
  // For a parked robot the centre circle would do as well.
  if (!survey.moved) return body;
  const double side = std::min(survey.size.width, survey.size.height);
  const Disc near = body ? Disc{body->centre, 1.15 * body->radius}
                         : Disc{{survey.size.width / 2.0, survey.size.height / 2.0}, 0.04 * side};
  const std::optional<Disc> circle =
      outermost_circle(survey, near, std::min(0.7 * mean_floor_radius(survey), 0.3 * side),
                       (body ? 0.04 : 0.08) * side);
  return circle ? circle : body;
}

void hide_beyond_rim(Survey& survey, const Disc& body) {
  // The outermost, as hiding too little is harmless but the top of a wall can be round too.
  const std::optional<Disc> rim =
      outermost_circle(survey, {body.centre, 1.1 * mean_floor_radius(survey)},
                       std::max(survey.size.width, survey.size.height) / 1.5, 4 * survey.cell_size);
  if (!rim) return;
  for_each_place(survey.size, [&](int x, int y) {
    if (norm(Vec2{static_cast<double>(x), static_cast<double>(y)} - rim->centre) > rim->radius) {
      survey.hidden(x, y) = 1;
    }
  });
}

}  // namespace ocellus
