#include "ocellus/field/pitch.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {

std::optional<Vec2> pitch_of(const Field& field) {
  if (!field.lines) return field.floor.size;
  Vec2 corner;
  for (const LineSegment& segment : field.lines->segments) {
    for (const Vec2 end : {segment.from, segment.to}) {
      corner = {std::max(corner.x, std::abs(end.x)), std::max(corner.y, std::abs(end.y))};
    }
  }
  return corner.x > 0 && corner.y > 0 ? 2 * corner : field.floor.size;
}

Field with_pitch(Field field, Vec2 size) {
  const std::optional<Vec2> described = pitch_of(field);
  if (!described) {
    field.floor.size = size;
    return field;
  }
  if (size == *described) return field;
  const double ratio = std::min(size.x / described->x, size.y / described->y);
  const double scale = std::abs(std::log(ratio)) < 0.15 ? 1 : ratio;
  // What lies towards an edge keeps its distance from that edge, and the rest from the centre.
  const auto moved = [&](double value, double half, double new_half, double outer) {
    const double distance = std::abs(value);
    if (distance < outer * half) return scale * value;
    return std::copysign(new_half + scale * (distance - half), value);
  };
  const auto move = [&](Vec2& point) {
    point = {moved(point.x, described->x / 2, size.x / 2, 0.5),
             moved(point.y, described->y / 2, size.y / 2, 0.85)};
  };
  if (field.floor.size) field.floor.size = size + (*field.floor.size - *described);
  for (Landmark& landmark : field.landmarks) {
    move(landmark.from);
    move(landmark.to);
  }
  if (!field.lines) return field;
  for (LineSegment& segment : field.lines->segments) {
    move(segment.from);
    move(segment.to);
  }
  for (LineArc& arc : field.lines->arcs) {
    move(arc.centre);
    arc.radius *= scale;
  }
  return field;
}

}  // namespace ocellus
