#pragma once

#include "chance.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

[[nodiscard]] Hall draw_hall(Vec2 floor_corner, Chance& chance);

/// The light that comes back along a ray that meets nothing but the hall.
[[nodiscard]] Color hall_light(const World& world, const Ray& ray);

}  // namespace ocellus::sim
