#include <algorithm>

#include "draw.hpp"

namespace ocellus::sim {
namespace {

/// Large enough for all that is placed, and no smaller than a Junior field.
Vec2 floor_size_for(const Field& field) {
  Vec2 size{2.43, 1.82};
  const auto include = [&](Vec2 point, double reach = 0) {
    size = {std::max(size.x, 2.2 * (std::abs(point.x) + reach)),
            std::max(size.y, 2.2 * (std::abs(point.y) + reach))};
  };
  for (const Landmark& landmark : field.landmarks) {
    for (const Vec2 end : {landmark.from, landmark.to}) include(end);
  }
  if (!field.lines) return size;
  for (const LineSegment& segment : field.lines->segments) {
    for (const Vec2 end : {segment.from, segment.to}) include(end);
  }
  for (const LineArc& arc : field.lines->arcs) include(arc.centre, arc.radius);
  return size;
}

void lay_out(Lines& lines, Vec2 floor) {
  const double x = 0.41 * floor.x;
  const double y = 0.38 * floor.y;
  lines.segments = {{{-x, -y}, {x, -y}},
                    {{-x, y}, {x, y}},
                    {{-x, -y}, {-x, y}},
                    {{x, -y}, {x, y}},
                    {{0, -y}, {0, y}}};
  lines.arcs = {{{0, 0}, 0.3 * y, 0, 2 * kPi}};
}

/// The first two stand at the ends, and the others further and further along the sides.
void place(Landmark& landmark, int index, Vec2 floor) {
  const double side = index % 2 == 0 ? -1 : 1;
  const double half_width = 0.16 * floor.y;
  if (index < 2) {
    landmark.from = {side * 0.48 * floor.x, -half_width};
    landmark.to = {side * 0.48 * floor.x, half_width};
    return;
  }
  const double x = (0.3 * ((index / 2 - 1) % 3) - 0.3) * floor.x;
  landmark.from = {x - half_width / 2, side * 0.48 * floor.y};
  landmark.to = {x + half_width / 2, side * 0.48 * floor.y};
}

}  // namespace

Field with_all_sizes(Field field) {
  if (!field.floor.size) field.floor.size = floor_size_for(field);
  const Vec2 floor = *field.floor.size;
  if (field.walls && !field.walls->height) field.walls->height = 0.22;
  if (field.lines) {
    if (!field.lines->width) field.lines->width = floor.x / 120;
    if (field.lines->segments.empty() && field.lines->arcs.empty()) lay_out(*field.lines, floor);
  }
  int unplaced = 0;
  for (Landmark& landmark : field.landmarks) {
    if (landmark.from == landmark.to) place(landmark, unplaced++, floor);
    if (landmark.top == landmark.bottom) landmark.top += norm(landmark.to - landmark.from) / 5;
  }
  for (Movable& movable : field.movables) {
    if (!movable.diameter) movable.diameter = std::clamp(floor.x / 50, 0.04, 0.22);
  }
  return field;
}

}  // namespace ocellus::sim
