#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ocellus/core/geometry.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

/// A ball or a landmark that is in view.
struct SeenObject {
  std::string_view kind;  ///< Its name in the field file. Lasts as long as whatever found it.
  Label color = kUnknown;
  Vec2 pixel;  ///< Its centre in the image.
  Box box;
  std::optional<Vec2> position;  ///< Metres in the robot frame, where the geometry is known.
  double confidence = 0;         ///< 0 to 1.
  int track = 0;                 ///< Stays the same for as long as the object is followed.
};

/// What one frame shows.
struct Scene {
  double time = 0;  ///< Seconds.
  std::optional<Pose> pose;
  std::vector<SeenObject> objects;
  std::vector<std::string_view> events;
  std::vector<Vec2> floor_outline;  ///< A convex polygon in the image; empty with no floor in view.
};

}  // namespace ocellus
