#include <algorithm>
#include <cmath>

#include "checks.hpp"
#include "ocellus/core/ramp.hpp"
#include "probes.hpp"

namespace ocellus {
namespace {

// The last point of a patch on the line through `point`, going in `direction`.
std::optional<Vec2> leave(const Patch& patch, Vec2 point, Vec2 direction, Label color,
                          const Surroundings& around) {
  constexpr int kTries = 8;
  const auto [least, most] = patch.span(direction);
  const Vec2 outermost = point + (most - dot(point, direction)) * direction;
  const Vec2 step = (most - least + 1) / kTries * direction;
  for (int i = 0; i < kTries; ++i) {
    if (label_near(outermost - (i + 0.5) * step, around) == color) return outermost - i * step;
  }
  return std::nullopt;
}

// With no wall to keep them apart, only this tells a goal from the crowd behind it: the floor comes
// right up to its foot, and goes on beside it.
double foot_is_on_floor(const Patch& patch, Vec2 up, const Surroundings& around) {
  const Vec2 foot = patch.outermost(-1 * up);
  const Vec2 along{up.y, -up.x};
  const double blur = 2 + around.outline.tolerance() / 10;
  const auto is_ground = [&](Vec2 point) {
    const std::optional<Label> label = label_near(point, around);
    return !label || label == around.floor || label == around.line;
  };
  const bool touches = is_ground(foot - blur * up) || is_ground(foot - 1.6 * blur * up);
  double beside = 0;
  for (const double side : {-1, 1}) {
    for (const double reach : {2, 4, 8}) {
      beside += is_ground(foot + blur / 2 * up + side * reach * blur * along) ? 1 : 0;
    }
  }
  return (touches ? 0.55 : 0.25) + 0.45 * ramp(beside, 0, 3);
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
    if (is_backdrop(neighbour, around)) ++wall_around;
  };
  const double width = patch.extent(along);
  for (const double share : {-0.33, 0.0, 0.33}) {
    const Vec2 point = patch.centroid() + share * width * along;
    look_down(leave(patch, point, down, landmark.color, around));
    look_around(point, up);
  }
  look_down(patch.outermost(down));  // The foot of a post.
  for (const Vec2 side : {along, -1 * along}) look_around(patch.centroid(), side);

  double fit = 0.3 + 0.7 * ramp(floor_below, 0, 1.2);
  fit *= 0.2 + 0.8 * ramp(wall_below - floor_below, 1.5, -0.5);  // Then it is behind the wall.
  if (landmark.at_edge) fit *= ramp(floor_above, 3.5, 0.5);
  if (landmark.walled && around.wall != kUnknown) {
    fit *= 0.55 + 0.45 * ramp(wall_around / in_sight, 0, 0.6);
  }
  if (landmark.inset) fit *= foot_is_on_floor(patch, up, around);
  return fit;
}

// A poster has the wall under it, and the top of a beacon its bottom. What shows over a wall has
// that under it too, but not over it.
double rests_on_its_base(const Patch& patch, Vec2 up, const Target& landmark,
                         const Surroundings& around) {
  const double step = std::min(around.outline.tolerance(), patch.extent(up)) / 3;
  const auto share_with = [&](Label color, Vec2 direction) {
    double count = 0;
    for (const double share : {-0.3, 0.0, 0.3}) {
      const Vec2 along{up.y, -up.x};
      const Vec2 point = patch.centroid() + share * patch.extent(along) * along;
      const std::optional<Vec2> rim = leave(patch, point, direction, landmark.color, around);
      const auto is_it = [&](double steps) {
        return label_near(*rim + steps * step * direction, around).value_or(color) == color;
      };
      count += rim && (is_it(1) || is_it(2)) ? 1 : 0;
    }
    return count / 3;
  };
  const double under = ramp(share_with(landmark.rests_on, -1 * up), 0, 0.6);
  if (!landmark.walled || landmark.rests_on != around.wall) return under;
  const Neighbour above =
      look_along(patch.outermost(up) + step * up, step * up, landmark.color, around);
  return under * (above == Neighbour::kOther ? 0.25 : 1);
}

// Whether it is as large as the landmark would be from across the field, or half hidden. Of two
// that are, the larger is likelier.
double prominence(const Patch& patch, const Target& landmark, const FloorOutline& outline) {
  // The floor's image spans about a radian for each radius.
  const double least = std::max(landmark.least_angle, 0.1) * outline.radius();
  const double width = std::sqrt(patch.area() * landmark.aspect) / least;
  return ramp(patch.area(), 12, 40) * ramp(width, 0.25, 1) * (0.8 + 0.2 * ramp(width, 1, 2.5));
}

}  // namespace

double gap_to_floor(const Patch& patch, const FloorOutline& outline) {
  const FloorOutline::Bearing middle = outline.bearing(patch.centroid());
  // A long arc can touch the floor between its extremes, so its near side counts as well.
  const Ellipse ellipse = patch.ellipse();
  const double thickness = patch.area() / (2 * norm(ellipse.major));
  double gap = middle.beyond - thickness / 2;
  for (const Vec2 point : patch.extremes()) {
    if (gap <= 0) return 0;
    gap = std::min(gap, outline.bearing(point).beyond);
  }
  return std::max(gap, 0.0);
}

bool may_be_landmark(const Patch& patch, const Target& landmark, const FloorOutline& outline) {
  return prominence(patch, landmark, outline) > 0 &&
         (landmark.rests_on != kUnknown ||
          gap_to_floor(patch, outline) < 1.3 * outline.tolerance());
}

double landmark_quality(const Patch& patch, const Target& landmark, const Surroundings& around) {
  const FloorOutline& outline = around.outline;
  double placed = ramp(gap_to_floor(patch, outline) / outline.tolerance(), 1.3, 0.6);
  const std::optional<FloorOutline::Bearing> edge = outline.bearing_of_edge(patch.centroid());
  const Vec2 up = outline.up_at(patch.centroid());
  const double height = patch.extent(up);
  const double width = patch.extent({up.y, -up.x});
  const bool raised = landmark.rests_on != kUnknown;
  if (raised) placed = 1;
  if (landmark.at_edge && !raised) {
    if (!edge) return 0;
    const double top = edge->beyond + dot(patch.outermost(up) - patch.centroid(), up);
    placed *= 0.7 + 0.3 * ramp(top + outline.tolerance() / 2, -0.3 * height, 0.3 * height);
  }

  const double length = std::max(width, height);
  const double size = prominence(patch, landmark, outline);
  const double solid = ramp(patch.area() / (length * length), 0.015, 0.05);
  // Seen aslant, in part or in a mirror it may be far from its true shape, but not without limit.
  const double aspect = std::log(width / height / landmark.aspect);
  const double least_aspect = around.view == View::kMirror ? -0.9 : -1.2;
  const double least_fit = landmark.inset ? 0.7 : 0.4;  // One post may be all that shows.
  const double proportion = least_fit + (1 - least_fit) *
                                            ramp(aspect, least_aspect - 1.4, least_aspect) *
                                            ramp(aspect, 2, 1);
  const double fit = placed * size * solid * proportion;
  if (fit < kHopeless) return 0;
  return fit * (raised ? rests_on_its_base : stands_on_floor)(patch, up, landmark, around);
}

bool same_landmark(const Patch& main, const Patch& piece, const Target& landmark,
                   const FloorOutline& outline) {
  if (piece.area() < 0.04 * main.area() || piece.area() < 0.65 * piece.ellipse().area()) {
    return false;
  }
  const Vec2 up = outline.up_at(main.centroid());
  const Vec2 along{up.y, -up.x};
  const double height = main.extent(up);
  const double gap = main.gap_to(piece);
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
