#pragma once

#include <algorithm>
#include <optional>

#include "ocellus/vision/surroundings.hpp"

namespace ocellus {

/// From the least telling to the most.
enum class Neighbour { kOutOfSight, kOther, kWall, kLine, kSameColor, kFloor };

/// Nothing for a point that is off the frame or hidden.
inline std::optional<Label> label_near(Vec2 point, const Surroundings& around) {
  const int x = static_cast<int>(point.x + 1.5) - 1;
  const int y = static_cast<int>(point.y + 1.5) - 1;
  if (!around.hidden.size().contains(x, y) || around.hidden(x, y) != 0) return std::nullopt;
  return around.label_at(x, y);
}

/// What lies along a ray that leaves an object. The first probe may land on its blurred rim or its
/// shadow, so there are three, and the most telling counts.
inline Neighbour look_along(Vec2 first, Vec2 step, Label color, const Surroundings& around) {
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

/// Some fields have walls of the lines' colour.
inline bool is_backdrop(Neighbour neighbour, const Surroundings& around) {
  return neighbour == Neighbour::kWall ||
         (neighbour == Neighbour::kLine && around.wall == around.line);
}

}  // namespace ocellus
