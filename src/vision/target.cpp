#include "ocellus/vision/target.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

Label color_under(const Landmark& landmark, const Field& field, bool at_edge) {
  const double height = landmark.top - landmark.bottom;
  if (height <= 0 || landmark.bottom < height / 4) return kUnknown;
  for (const Landmark& other : field.landmarks) {
    if (other.from + other.to == landmark.from + landmark.to &&
        std::abs(other.top - landmark.bottom) < height / 10) {
      return other.color;
    }
  }
  const bool on_wall = at_edge && field.walls && field.walls->height.value_or(0) >= landmark.bottom;
  return on_wall ? field.walls->color : kUnknown;
}

}  // namespace

std::vector<Target> targets_of(const Field& field, View view) {
  constexpr double kUsualAspect = 3;
  std::vector<Target> targets;
  const auto add = [&](Target target) {
    const auto same = std::ranges::find_if(targets, [&](const Target& other) {
      return other.name == target.name && other.color == target.color;
    });
    if (same == targets.end()) {
      targets.push_back(std::move(target));
    } else {
      ++same->count;
    }
  };
  const std::optional<Vec2> size = field.floor.size;
  const auto angle = [&](double width) { return size ? width / norm(*size) : 0; };

  for (const Movable& ball : field.movables) {
    add({.name = ball.name, .color = ball.color, .least_angle = angle(ball.diameter.value_or(0))});
  }
  for (const Landmark& landmark : field.landmarks) {
    const double width = norm(landmark.to - landmark.from);
    const double height = landmark.top - landmark.bottom;
    const Vec2 middle = (landmark.from + landmark.to) / 2;
    // A forward camera cannot see the goal behind it as well as the one ahead.
    const auto faces_this = [&](const Landmark& other) {
      return &other < &landmark && other.name == landmark.name && other.color == landmark.color &&
             dot(other.from + other.to, middle) < -1.8 * dot(middle, middle);
    };
    if (view == View::kForward && std::ranges::any_of(field.landmarks, faces_this)) continue;

    // One with no place is taken for a goal, and one with no height for as tall as a goal.
    const double top = height > 0 ? landmark.top : width / kUsualAspect;
    const double inset = size && width > 0 ? std::min(size->x / 2 - std::abs(middle.x),
                                                      size->y / 2 - std::abs(middle.y))
                                           : 0;
    const bool at_edge = inset <= 2.5 * top;
    const bool walled =
        at_edge && height > 0 && field.walls && field.walls->height.value_or(0) >= top;
    add({.name = landmark.name,
         .color = landmark.color,
         .shape = Target::Shape::kLandmark,
         .least_angle = angle(width),
         .aspect = width > 0 && height > 0 ? width / height : kUsualAspect,
         .at_edge = at_edge,
         .inset = !walled && inset > 0.25 * top,
         .walled = walled,
         .rests_on = color_under(landmark, field, at_edge)});
  }
  return targets;
}

}  // namespace ocellus
