#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

enum class Neighbour { kOutOfSight, kOther, kWall, kLine, kSameColor, kFloor };

// Nothing for a point that is off the frame or hidden.
std::optional<Label> label_near(Vec2 point, const Surroundings& around) {
  const int x = static_cast<int>(point.x + 1.5) - 1;
  const int y = static_cast<int>(point.y + 1.5) - 1;
  if (!around.hidden.size().contains(x, y) || around.hidden(x, y) != 0) return std::nullopt;
  return around.label_at(x, y);
}

// What lies along a ray that leaves an object. The first probe may land on its blurred rim or its
// shadow, so there are three, and the most telling counts.
Neighbour look_along(Vec2 first, Vec2 step, Label color, const Surroundings& around) {
  Neighbour found = Neighbour::kOutOfSight;
  for (const double steps : {0, 1, 2}) {
    const std::optional<Label> label = label_near(first + steps * step, around);
    if (!label) break;
    if (label == around.floor) return Neighbour::kFloor;
    // A goal is as good a backdrop as a wall.
    Neighbour here = label == kUnknown ? Neighbour::kOther : Neighbour::kWall;
    if (label == color) here = Neighbour::kSameColor;
    if (label == around.line) here = Neighbour::kLine;
    if (here == Neighbour::kSameColor && steps > 0) return here;
    found = std::max(found, here);
  }
  return found;
}

// A hand or a cable goes on somewhere; a ball has floor all round, except behind it at a wall.
double rests_on_floor(const Ellipse& ellipse, Label color, FloorOutline::Bearing bearing,
                      const Surroundings& around) {
  constexpr int kDirections = 12;
  constexpr Vec2 kTurn{0.8660254, 0.5};
  const bool at_edge = -bearing.beyond < 1.5 * norm(ellipse.major) + around.outline.tolerance() / 2;
  double ground = 0;
  double counted = 0;
  int on_line = 0;
  int same_color = 0;
  Vec2 phase{1, 0};
  for (int i = 0; i < kDirections; ++i) {
    phase = {phase.x * kTurn.x - phase.y * kTurn.y, phase.x * kTurn.y + phase.y * kTurn.x};
    const Vec2 radius = phase.x * ellipse.major + phase.y * ellipse.minor;
    const Vec2 pixel = radius / norm(radius);
    const bool behind = at_edge && dot(pixel, bearing.outward) > -0.3;
    // The wall's shadow and the last line may lie between a ball at the edge and plain floor.
    const double stride =
        std::max(0.45 * norm(radius) + 1, at_edge && !behind ? around.outline.tolerance() / 4 : 0);
    const Neighbour neighbour =
        look_along(ellipse.centre + 1.25 * radius + 1.5 * pixel, stride * pixel, color, around);
    if (neighbour == Neighbour::kSameColor) ++same_color;
    if (neighbour == Neighbour::kFloor) {
      ++ground;
      ++counted;
    } else if (neighbour == Neighbour::kLine) {
      ++on_line;
      counted += 0.8;
    } else if (neighbour == Neighbour::kOutOfSight) {
      counted += bearing.beyond < 0 ? 0.15 : 0.7;
    } else {
      counted += !behind ? 1 : neighbour == Neighbour::kWall ? 0.25 : 0.7;
    }
  }
  // Robots and halls have white parts too, so a line counts only beside floor.
  ground += 0.5 * std::min<double>({ground, 4, static_cast<double>(on_line)});
  return ramp(ground / std::max(counted, 4.0), 0.2, 0.85) * ramp(same_color, 6, 0.5);
}

// The last point of a patch on the line through `point`, going in `direction`.
std::optional<Vec2> leave(const Patch& patch, Vec2 point, Vec2 direction, Label color,
                          const Surroundings& around) {
  constexpr int kTries = 8;
  const Vec2 outermost = point + dot(patch.outermost(direction) - point, direction) * direction;
  const Vec2 step = patch.extent(direction) / kTries * direction;
  for (int i = 0; i < kTries; ++i) {
    if (label_near(outermost - (i + 0.5) * step, around) == color) return outermost - i * step;
  }
  return std::nullopt;
}

// A landmark has floor at its foot. One at the field's edge has none above it, and one in a wall
// has the wall above it and beside it.
double stands_on_floor(const Patch& patch, Vec2 up, const Target& landmark,
                       const Surroundings& around) {
  const Vec2 along{up.y, -up.x};
  const Vec2 down = -1 * up;
  const double step = around.outline.tolerance() / 3;
  double floor_below = 0;
  double wall_below = 0;
  double floor_above = 0;
  double wall_around = 0;
  double in_sight = 0.1;
  const auto look_down = [&](std::optional<Vec2> foot) {
    if (!foot) return;
    const Neighbour neighbour =
        look_along(*foot + step * down, 1.2 * step * down, landmark.color, around);
    floor_below += neighbour == Neighbour::kFloor ? 1 : neighbour == Neighbour::kLine ? 0.7 : 0;
    if (neighbour == Neighbour::kWall) ++wall_below;
  };
  const auto look_around = [&](Vec2 point, Vec2 direction) {
    const std::optional<Vec2> rim = leave(patch, point, direction, landmark.color, around);
    if (!rim) return;
    const Neighbour neighbour =
        look_along(*rim + 0.5 * step * direction, 0.6 * step * direction, landmark.color, around);
    in_sight += neighbour == Neighbour::kOutOfSight ? 0.3 : 1;
    if (neighbour == Neighbour::kFloor && direction == up) ++floor_above;
    if (neighbour == Neighbour::kWall) ++wall_around;
  };
  for (const double share : {-0.33, 0.0, 0.33}) {
    const Vec2 point = patch.centroid() + share * patch.extent(along) * along;
    look_down(leave(patch, point, down, landmark.color, around));
    look_around(point, up);
  }
  look_down(patch.outermost(down));  // The foot of a post.
  for (const Vec2 side : {along, -1 * along}) look_around(patch.centroid(), side);

  double fit = 0.3 + 0.7 * ramp(floor_below, 0, 1.2);
  fit *= 0.2 + 0.8 * ramp(wall_below - floor_below, 1.5, -0.5);  // Then it is behind the wall.
  if (landmark.at_edge) fit *= ramp(floor_above, 3.5, 0.5);
  if (landmark.walled && around.wall != kUnknown)
    fit *= 0.55 + 0.45 * ramp(wall_around / in_sight, 0, 0.6);
  return fit;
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

double roundness(const Patch& patch, double allowance) {
  const Ellipse ellipse = patch.ellipse();
  const double major = norm(ellipse.major);
  const double minor = norm(ellipse.minor);
  // Mirrors and motion stretch a ball, and the dribbler halves it. The pixel added to each axis
  // forgives the coarse shapes of tiny ones.
  const double stretch = (major + 0.5) / (minor + 0.5) / allowance;
  return ramp(stretch, 3.2, 1.4) * ramp(patch.area() / ellipse.area(), 0.5, 0.85);
}

double ball_quality(const Patch& patch, const Target& ball, const Surroundings& around) {
  constexpr double kMirrorStretch = 0.6;
  const Box box = patch.box();
  const Size frame = around.hidden.size();
  const bool cut_off = box.left == 0 || box.top == 0 || box.right == frame.width - 1 ||
                       box.bottom == frame.height - 1;
  // A ball in the dribbler may show only its cap.
  const double cap = cut_off && around.outline.bearing(patch.centroid()).beyond < 0 &&
                             std::max(box.width(), box.height()) > frame.width / 8
                         ? 3
                         : 1;
  if (roundness(patch, cap + kMirrorStretch) == 0) return 0;
  const FloorOutline& outline = around.outline;
  const Ellipse ellipse = patch.ellipse();
  const FloorOutline::Bearing bearing = outline.bearing(ellipse.centre);
  const double diameter = 2 * std::sqrt(patch.area() / std::numbers::pi);
  const double in_the_open = ramp(-bearing.beyond / outline.tolerance(), 0.2, 1);
  // A mirror stretches things towards its rim, or along it, but mostly the first.
  const double radial =
      std::pow(dot(ellipse.major, bearing.outward), 2) / dot(ellipse.major, ellipse.major);
  const double shape =
      roundness(patch, around.view == View::kMirror
                           ? cap + kMirrorStretch * radial * (0.4 + 0.6 * in_the_open)
                           : cap);

  double size = ramp(diameter, 1.5, 4);
  if (ball.least_angle > 0) {
    // At 1 it would be at the far end of the field, which is possible but rare.
    const double nearness = diameter / (ball.least_angle * outline.radius());
    size *= ramp(nearness, 0.3, 0.8) * (0.6 + 0.4 * ramp(nearness, 0.8, 3));
  }
  // The further in from the floor's edge, the nearer to the camera, and so the larger.
  if (around.view != View::kOverhead && bearing.beyond < 0) {
    size *= ramp(diameter / -bearing.beyond, 0.04, 0.1);
  }
  if (around.view != View::kForward) size *= ramp(diameter / outline.radius(), 0.9, 0.6);
  double placed = ramp((bearing.beyond - norm(ellipse.major)) / outline.tolerance(), 1, 0.3);
  // With no wall to stop it a ball seldom rests at the floor's edge, where the onlookers stand.
  if (around.wall == kUnknown && !cut_off) placed *= 0.45 + 0.55 * in_the_open;
  if (size * placed == 0) return 0;
  // The less floor there is around it, the more depends on its shape.
  const double rests = rests_on_floor(ellipse, ball.color, bearing, around);
  return std::pow(shape, 4 - 3 * rests) * size * placed * rests;
}

double landmark_quality(const Patch& patch, const Target& landmark, const Surroundings& around) {
  const FloorOutline& outline = around.outline;
  const double gap = gap_to_floor(patch, outline);
  double placed = ramp(gap / outline.tolerance(), 1.3, 0.6);
  if (placed == 0) return 0;

  const std::optional<FloorOutline::Bearing> edge = outline.bearing_of_edge(patch.centroid());
  const Vec2 up = outline.up_at(patch.centroid());
  const double height = patch.extent(up);
  const double width = patch.extent({up.y, -up.x});
  if (landmark.at_edge) {
    if (!edge) return 0;
    const double top = edge->beyond + dot(patch.outermost(up) - patch.centroid(), up);
    placed *= 0.7 + 0.3 * ramp(top + outline.tolerance() / 2, -0.3 * height, 0.3 * height);
  }

  // The floor's image spans about a radian for each radius. Half a goal may be out of sight.
  const double length = std::max(width, height);
  const double least = std::max(landmark.least_angle, 0.1) * outline.radius();
  const double size = ramp(length / least, 0.2, 0.7) * ramp(patch.area(), 12, 40);
  const double solid = ramp(patch.area() / (length * length), 0.015, 0.05);
  // Seen aslant, in part or in a mirror it may be far from its true shape, but not without limit.
  const double aspect = std::log(width / height / landmark.aspect);
  const double proportion = 0.4 + 0.6 * ramp(aspect, -2.6, -1.2) * ramp(aspect, 2, 1);
  // Of two that fit, the larger is likelier.
  const double bulk = std::sqrt(patch.area() * landmark.aspect) / least;
  const double prominence = ramp(bulk, 0.15, 1) * (0.8 + 0.2 * ramp(bulk, 1, 2.5));
  const double fit = placed * size * solid * proportion * prominence;
  return fit == 0 ? 0 : fit * stands_on_floor(patch, up, landmark, around);
}

bool same_landmark(const Patch& main, const Patch& piece, const Target& landmark,
                   const FloorOutline& outline) {
  const Vec2 up = outline.up_at(main.centroid());
  const Vec2 along{up.y, -up.x};
  const double height = main.extent(up);
  const double gap = main.gap_to(piece);
  if (piece.area() < 0.04 * main.area() || piece.area() < 0.65 * piece.ellipse().area())
    return false;
  if (gap <= 0.05 * std::max(height, main.extent(along))) return true;

  // Parts of one landmark stand side by side, and are about as tall.
  const Vec2 up_there = outline.up_at(piece.centroid());
  const Vec2 mean_up = (up + up_there) / 2;
  const double rise = std::abs(dot(piece.centroid() - main.centroid(), mean_up));
  const double tallness = piece.extent(up_there) / height;
  return gap <= 0.6 * landmark.aspect * height && tallness >= 0.4 && rise <= 0.5 * height &&
         dot(up, up_there) > 0.5 && gap_to_floor(piece, outline) <= outline.tolerance();
}

}  // namespace ocellus
