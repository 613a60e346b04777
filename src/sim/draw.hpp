#pragma once

#include "chance.hpp"
#include "ocellus/sim/world.hpp"

// The steps of `draw_world`, in order. Each reads what the ones before it have filled in.
namespace ocellus::sim {

/// Gives a plausible value to every size and place that the description leaves out.
[[nodiscard]] Field with_all_sizes(Field field);

[[nodiscard]] Lighting draw_lighting(const World& world, Chance& chance);
[[nodiscard]] Camera draw_camera(const World& world, Size size, Chance& chance);
[[nodiscard]] Sensor draw_sensor(const World& world, Chance& chance);

/// The frame of a mirror that hangs level over the middle of the image.
[[nodiscard]] Camera level_mirror_camera(Size size, double height);

/// The floor's corner at positive x and y.
[[nodiscard]] inline Vec2 floor_corner(const World& world) { return *world.field.floor.size / 2; }

}  // namespace ocellus::sim
