#pragma once

#include <string>
#include <vector>

#include "carpet.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

/// A world at one moment, ready for rays.
struct Stage {
  /// Works all of it out afresh, and reuses only the memory. The robot is `lift` above the floor.
  void set(const World& shown, const Moment& moment, float lift);

  /// The hulls of `kMostLanes` of the solids.
  struct Hulls {
    Columns<kMostLanes> from;
    Columns<kMostLanes> to;
    std::array<float, kMostLanes> radius;
  };

  const World* world = nullptr;
  Vec3 position;  ///< With `heading`, it places the frame that the camera is given in.
  Vec2 heading;
  std::vector<Solid> solids;  ///< The robot's own body comes first.
  std::vector<Hulls> hulls;
  std::vector<std::string> object_names;  ///< By object number.
  Carpet carpet;
};

}  // namespace ocellus::sim
