#pragma once

#include <array>
#include <span>
#include <vector>

#include "columns.hpp"
#include "ocellus/core/plane.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

/// The floor of one moment: its lines, and the light and shadows on a lattice over it.
struct Carpet {
  /// Works all of it out afresh, and reuses only the memory.
  void lay(const World& world, std::span<const Capsule> shadow_casters);

  /// Lines are drawn on those squares of the lattice, of this side, that they come near.
  [[nodiscard]] float block() const { return 3 * cell; }

  /// Boxes around `kMostLanes` of the lines, beyond which they are not drawn.
  struct Bounds {
    Columns<kMostLanes> low;
    Columns<kMostLanes> high;
  };

  Vec3 corner;
  float cell = 0;                     ///< Metres between the points of the lattice.
  std::vector<Plane<float>> lit;      ///< For each lamp, the share of its light that arrives.
  Plane<std::array<float, 4>> light;  ///< Red, green, blue and padding.
  std::vector<LineSegment> lines;
  std::vector<Bounds> line_bounds;
  float line_reach = 0;  ///< From a line to the middle of the farthest block that shows it.
};

}  // namespace ocellus::sim
