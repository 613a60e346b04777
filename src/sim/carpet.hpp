#pragma once

#include <span>
#include <vector>

#include "ocellus/core/plane.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

/// The floor of one moment: its lines, its grain, and the light and shadows on it.
class Carpet {
 public:
  Carpet(const World& world, std::span<const Solid> shadow_casters);

  [[nodiscard]] bool covers(Vec3 point) const {
    return std::abs(point.x) <= corner_.x && std::abs(point.y) <= corner_.y;
  }

  struct Spot {
    Color light;  ///< What it sends to the camera.
    Label label = kUnknown;
  };

  /// The floor around `point`, seen along `direction` by a pixel that is `pixel_width` metres wide
  /// there. Lines thinner than that fade, as they do in a camera.
  [[nodiscard]] Spot look(Vec3 point, Vec3 direction, float pixel_width) const;

 private:
  void index_lines(const Lines& lines);
  void add_lamp(const Lamp& lamp, std::span<const Solid> shadow_casters);
  [[nodiscard]] Vec2 place_of(int i, int j) const;
  [[nodiscard]] Color light_at(Vec3 point) const;

  const World& world_;
  Vec3 corner_;
  float cell_;  ///< Metres between the points of `light_`.
  Plane<Color> light_;
  Size blocks_;                                       ///< Squares of a few cells.
  std::vector<std::vector<LineSegment>> lines_near_;  ///< For each block, row by row.
};

}  // namespace ocellus::sim
