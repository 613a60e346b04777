#pragma once

#include <optional>
#include <vector>

#include "ocellus/sim/vec3.hpp"

namespace ocellus::sim {

struct Lamp {
  Vec3 position;
  Color power;  ///< The light on a surface that faces it from one metre.
};

/// The shadow of something large, across all points with `dot(point, normal) > offset`.
struct HardShadow {
  Vec2 normal;
  double offset = 0;
  Color passed;  ///< The share of light that is left in it.
};

struct Lighting {
  std::vector<Lamp> lamps;
  Color ambient;
  std::optional<HardShadow> hard_shadow;
};

/// The colour of a glowing body, with 6,500 K as white and green as 1.
[[nodiscard]] Color color_of_temperature(double kelvin);

/// The same lamps, each brighter, dimmer or tinted by `factor`.
[[nodiscard]] Lighting scaled(Lighting lighting, Color factor);

/// What one lamp sheds on a surface, if nothing is in the way.
[[nodiscard]] inline Color light_from(const Lamp& lamp, Vec3 point, Vec3 normal) {
  const Vec3 way = lamp.position - point;
  const float square = dot(way, way);
  const float facing = dot(way, normal);
  return (facing > 0 ? facing / (square * std::sqrt(square)) : 0) * lamp.power;
}

/// What all lamps and the ambient light shed on a surface, if nothing is in the way.
[[nodiscard]] Color light_on(const Lighting& lighting, Vec3 point, Vec3 normal);

}  // namespace ocellus::sim
