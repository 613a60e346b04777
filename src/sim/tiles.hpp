#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "columns.hpp"
#include "projection.hpp"

namespace ocellus::sim {

inline constexpr int kTileSide = kMostLanes;

/// Where a point of the image looks. Beyond a mirror's rim, its ray goes past the mirror.
struct Sight {
  Ray ray;
  float beyond_rim = 0;
};

/// Sights that are traced together.
struct Bundle {
  static constexpr int kMost = kTileSide * kTileSide;

  void add(const Sight& sight) {
    origin.set(count, sight.ray.origin);
    direction.set(count, sight.ray.direction);
    beyond_rim[count++] = sight.beyond_rim;
  }

  Columns<kMost> origin{};
  Columns<kMost> direction{};
  std::array<float, kMost> beyond_rim{};
  int count = 0;
};

/// Rays that start within `slack` of one ray's origin and stay within `angle` of its direction.
struct Beam {
  Ray middle;
  float angle = 0;
  float slack = 0;
};

/// A square of pixels and their rays, which stay the same for as long as the camera does.
class Tile {
 public:
  using EdgeSights = std::array<Sight, 3>;

  Tile(const Projection& projection, int left, int top);

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] const Beam& beam() const { return beam_; }
  [[nodiscard]] float pixel_angle() const { return beam_.angle / (0.75F * kTileSide); }

  /// Row by row. A row is whole, even where the image ends within it.
  [[nodiscard]] const Bundle& centres() const { return centres_; }

  /// More sights within a pixel. Few pixels need them, so each are worked out when first asked for.
  [[nodiscard]] const EdgeSights& around(const Projection& projection, int x, int y);

 private:
  Bundle centres_;
  Box box_;
  Beam beam_;
  std::array<std::uint16_t, Bundle::kMost> edge_number_{};  ///< In `edges_`, counted from 1.
  std::vector<EdgeSights> edges_;
};

}  // namespace ocellus::sim
