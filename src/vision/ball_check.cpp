#include <algorithm>
#include <cmath>
#include <numbers>

#include "checks.hpp"
#include "ocellus/core/ramp.hpp"
#include "probes.hpp"

namespace ocellus {
namespace {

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
    } else if (behind && is_backdrop(neighbour, around)) {
      counted += 0.25;
    } else if (neighbour == Neighbour::kLine) {
      ++on_line;
      counted += 0.8;
    } else if (neighbour == Neighbour::kOutOfSight) {
      counted += bearing.beyond < 0 ? 0.15 : 0.7;
    } else {
      counted += behind ? 0.7 : 1;
    }
  }
  // Robots and halls have white parts too, so a line counts only beside floor.
  ground += 0.5 * std::min<double>({ground, 4, static_cast<double>(on_line)});
  return ramp(ground / std::max(counted, 4.0), 0.2, 0.85) * ramp(same_color, 6, 0.5);
}

// Whether a patch is a solid, roughly round shape, once stretched back by `allowance`.
double roundness(double area, const Ellipse& ellipse, double allowance = 1) {
  const double major = norm(ellipse.major);
  const double minor = norm(ellipse.minor);
  // Mirrors and motion stretch a ball, and the dribbler halves it. The pixel added to each axis
  // forgives the coarse shapes of tiny ones.
  const double stretch = (major + 0.5) / (minor + 0.5) / allowance;
  return ramp(stretch, 3.2, 1.4) * ramp(area / ellipse.area(), 0.5, 0.85);
}

// Whether a ball could look so large, `depth` pixels in from the floor's edge.
double size_fits(double diameter, double depth, const Target& ball, const Surroundings& around) {
  const double floor_radius = around.outline.radius();
  double fit = ramp(diameter, 1.5, 4);
  if (ball.least_angle > 0) {
    // At 1 it would be at the far end of the field, which is possible but rare.
    const double nearness = diameter / (ball.least_angle * floor_radius);
    fit *= ramp(nearness, 0.3, 0.8) * (0.5 + 0.5 * ramp(nearness, 0.8, 3.5));
    // From above it is about 2.5 everywhere, or more if only part of the floor is in view.
    if (around.view == View::kOverhead) fit *= ramp(nearness, 0.8, 1.7);
  }
  // The further in, the nearer to the camera, and so the larger.
  if (around.view != View::kOverhead && depth > 0) fit *= ramp(diameter / depth, 0.04, 0.1);
  if (around.view != View::kForward) fit *= ramp(diameter / floor_radius, 0.9, 0.6);
  return fit;
}

}  // namespace

bool same_ball(const Patch& main, const Patch& piece) {
  if (main.gap_to(piece) > 0.25 * std::sqrt(main.area())) return false;
  Patch both = main;
  both.add(piece);
  return roundness(both.area(), both.ellipse()) >= roundness(main.area(), main.ellipse());
}

double ball_quality(const Patch& patch, const Target& ball, const Surroundings& around) {
  const FloorOutline& outline = around.outline;
  const FloorOutline::Bearing bearing = outline.bearing(patch.centroid());
  const Box box = patch.box();
  const int length = std::max(box.width(), box.height());
  if (bearing.beyond > length + outline.tolerance()) return 0;
  const std::optional<FloorOutline::Bearing> edge =
      around.view == View::kForward ? outline.bearing_of_edge(patch.centroid()) : bearing;
  const double size = size_fits(2 * std::sqrt(patch.area() / std::numbers::pi),
                                edge ? -edge->beyond : 0, ball, around);
  if (size < kHopeless) return 0;

  const Ellipse ellipse = patch.ellipse();
  const Size frame = around.hidden.size();
  const bool cut_off = box.left == 0 || box.top == 0 || box.right == frame.width - 1 ||
                       box.bottom == frame.height - 1;
  const double in_the_open = ramp(-bearing.beyond / outline.tolerance(), 0.2, 1);
  // A ball in the dribbler may show only its cap, and a mirror stretches things towards its rim.
  double allowance = cut_off && bearing.beyond < 0 && length > frame.width / 8 ? 3 : 1;
  if (around.view == View::kMirror) {
    const double radial = dot(ellipse.major, bearing.outward) / norm(ellipse.major);
    allowance += 0.6 * radial * radial * (0.4 + 0.6 * in_the_open);
  }
  const double shape = roundness(patch.area(), ellipse, allowance);

  double placed = ramp((bearing.beyond - norm(ellipse.major)) / outline.tolerance(), 1, 0.3);
  // With no wall to stop it a ball seldom rests at the floor's edge, where the onlookers stand.
  if (around.wall == kUnknown && !cut_off) placed *= 0.45 + 0.55 * in_the_open;
  if (shape * size * placed < kHopeless) return 0;

  // The less floor there is around it, the more depends on its shape.
  const double rests = rests_on_floor(ellipse, ball.color, bearing, around);
  return (shape < 1 ? std::pow(shape, 4 - 3 * rests) : 1) * size * placed * rests;
}

}  // namespace ocellus
