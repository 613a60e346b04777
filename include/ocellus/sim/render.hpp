#pragma once

#include <string>
#include <vector>

#include "ocellus/core/executor.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

/// A ball, a landmark or a marked robot of which some part shows.
struct TrueObject {
  std::string name;
  Vec2 pixel;    ///< The centroid of what shows.
  int area = 0;  ///< In pixels.
};

/// For scoring only. It describes what lies at each pixel's centre, before any blur.
struct Truth {
  Plane<Label> labels;  ///< The robot's body and all clutter are `kUnknown`.
  Mask hidden;          ///< The robot's body, and the mirror's rim and beyond.
  std::vector<TrueObject> objects;
};

struct Rendering {
  RgbImage frame;
  Truth truth;
};

/// Ray-traces what the camera sees. The result does not depend on the executor.
///
///     const World world = draw_world(field, View::kMirror, {640, 480}, seed);
///     const Rendering first = render(world, draw_moment(world, 0));
[[nodiscard]] Rendering render(const World& world, const Moment& moment,
                               Executor& executor = serial_executor());

}  // namespace ocellus::sim
