#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

enum class Neighbour { kOutOfSight, kFloor, kLine, kSameColor, kOther };

// What lies beside a ball in one direction. The first probe may land on its blurred rim or its
// shadow, so there are further ones.
Neighbour look_past(Vec2 centre, Vec2 radius, Label color, const Surroundings& around) {
  Neighbour found = Neighbour::kOutOfSight;
  const double pixel = 1 / norm(radius);
  for (const double reach : {1.25 + 1.5 * pixel, 1.7 + 2.5 * pixel, 2.2 + 3.5 * pixel}) {
    const Vec2 probe = centre + reach * radius;
    const int x = static_cast<int>(probe.x + 1.5) - 1;
    const int y = static_cast<int>(probe.y + 1.5) - 1;
    if (!around.hidden.size().contains(x, y) || around.hidden(x, y) != 0) break;
    const Label label = around.label_at(x, y);
    if (label == around.floor) return Neighbour::kFloor;
    if (label == color) return Neighbour::kSameColor;
    if (found != Neighbour::kLine)
      found = label == around.line ? Neighbour::kLine : Neighbour::kOther;
  }
  return found;
}

// A hand or a cable goes on somewhere; a ball has floor all round, except behind it at a wall.
double rests_on_floor(const Ellipse& ellipse, Label color, FloorOutline::Bearing bearing,
                      const Surroundings& around) {
  constexpr int kDirections = 12;
  constexpr Vec2 kTurn{0.8660254, 0.5};
  const bool at_wall = -bearing.beyond < 2 * norm(ellipse.major) + around.outline.tolerance() / 2;
  double ground = 0;
  int counted = 0;
  int same_color = 0;
  Vec2 phase{1, 0};
  for (int i = 0; i < kDirections; ++i) {
    phase = {phase.x * kTurn.x - phase.y * kTurn.y, phase.x * kTurn.y + phase.y * kTurn.x};
    const Vec2 radius = phase.x * ellipse.major + phase.y * ellipse.minor;
    const Neighbour neighbour = look_past(ellipse.centre, radius, color, around);
    if (neighbour == Neighbour::kSameColor) ++same_color;
    const bool behind = at_wall && dot(radius, bearing.outward) > -0.2 * norm(radius);
    if (neighbour == Neighbour::kOutOfSight || (behind && neighbour != Neighbour::kFloor)) continue;
    ++counted;
    // Robots have white parts too, so a line's colour is weaker evidence.
    ground += neighbour == Neighbour::kFloor ? 1 : neighbour == Neighbour::kLine ? 0.6 : 0;
  }
  return ramp(ground / std::max(counted, 4), 0.2, 0.75) * ramp(same_color, 6, 0.5) *
         (at_wall ? 0.85 : 1);
}

}  // namespace

double gap_to_floor(const Patch& patch, const FloorOutline& outline) {
  const FloorOutline::Bearing middle = outline.bearing(patch.centroid());
  // A long arc can touch the floor between its extremes, so its near side counts as well.
  const Ellipse ellipse = patch.ellipse();
  const double thickness = patch.area() / (2 * norm(ellipse.major));
  double gap = middle.beyond - thickness / 2;
  for (const Vec2 point : patch.extremes()) gap = std::min(gap, outline.bearing(point).beyond);
  return gap;
}

double roundness(const Patch& patch) {
  const Ellipse ellipse = patch.ellipse();
  const double major = norm(ellipse.major);
  const double minor = norm(ellipse.minor);
  // Mirrors and motion stretch a ball, and the dribbler halves it. The pixel added to each axis
  // forgives the coarse shapes of tiny ones.
  const double stretch = (major + 0.5) / (minor + 0.5);
  const double fill = patch.area() / (std::numbers::pi * major * minor);
  return ramp(stretch, 3.2, 1.4) * ramp(fill, 0.55, 0.9);
}

double ball_quality(const Patch& patch, const Target& ball, const Surroundings& around) {
  const double shape = roundness(patch);
  if (shape == 0) return 0;
  const FloorOutline& outline = around.outline;
  const Ellipse ellipse = patch.ellipse();
  const FloorOutline::Bearing bearing = outline.bearing(ellipse.centre);
  const double diameter = 2 * std::sqrt(patch.area() / std::numbers::pi);

  double size = ramp(diameter, 1.5, 4);
  if (ball.least_angle > 0)
    size *= ramp(diameter / (ball.least_angle * outline.radius()), 0.3, 0.8);
  // The further in from the floor's edge, the nearer to the camera, and so the larger.
  if (around.view != View::kOverhead && bearing.beyond < 0) {
    size *= ramp(diameter / -bearing.beyond, 0.04, 0.1);
  }
  if (around.view != View::kForward) size *= ramp(diameter / outline.radius(), 0.9, 0.6);
  const double placed = ramp((bearing.beyond - norm(ellipse.major)) / outline.tolerance(), 1, 0.3);
  if (size * placed == 0) return 0;
  return shape * size * placed * rests_on_floor(ellipse, ball.color, bearing, around);
}

double landmark_quality(const Patch& patch, const Target& landmark, const Surroundings& around) {
  const FloorOutline& outline = around.outline;
  const double gap = gap_to_floor(patch, outline);
  double placed = ramp(gap / outline.tolerance(), 1.3, 0.6);
  if (placed == 0) return 0;

  const std::optional<FloorOutline::Bearing> edge = outline.bearing_of_edge(patch.centroid());
  const Vec2 up = edge ? edge->outward : Vec2{0, -1};
  const double height = patch.extent(up);
  const double width = patch.extent({up.y, -up.x});
  if (landmark.at_edge) {
    if (!edge) return 0;
    // Most of it must rise above the floor's edge.
    placed *= ramp(edge->beyond + outline.tolerance() / 2, -0.45 * height, -0.1 * height);
  }

  // The floor's image spans about a radian for each radius. Half a goal may be out of sight.
  const double length = std::max(width, height);
  const double least = std::max(landmark.least_angle, 0.1) * outline.radius();
  const double size = ramp(length / least, 0.2, 0.7) * ramp(patch.area(), 12, 40);
  const double solid = ramp(patch.area() / (length * length), 0.015, 0.05);
  // Seen aslant, in part or in a mirror it may be far from its true shape, but not without limit.
  const double aspect = std::log(width / height / landmark.aspect);
  const double proportion = 0.4 + 0.6 * ramp(aspect, -2.6, -1.2) * ramp(aspect, 2, 1);
  return placed * size * solid * proportion;
}

bool same_landmark(const Patch& main, const Patch& piece, const Target& landmark,
                   const FloorOutline& outline) {
  const Vec2 up = outline.bearing(main.centroid()).outward;
  const Vec2 along{up.y, -up.x};
  const double height = main.extent(up);
  const double gap = main.gap_to(piece);
  if (gap <= 0.08 * std::max(height, main.extent(along))) return true;

  const double piece_height = piece.extent(outline.bearing(piece.centroid()).outward);
  return gap <= 0.8 * landmark.aspect * height && piece_height >= 0.4 * height &&
         piece.area() >= 0.05 * main.area() && gap_to_floor(piece, outline) <= outline.tolerance();
}

}  // namespace ocellus
