#pragma once

#include <optional>
#include <vector>

#include "chance.hpp"
#include "ocellus/sim/world.hpp"

// Robots, built from solids in their own frame.
namespace ocellus::sim {

/// What a robot's own camera sees of it: a chassis with parts and cables, an LED, and struts.
[[nodiscard]] std::vector<Solid> draw_body(const World& world, Chance& chance);

/// The team colour of the robot with this index, on a field with markers.
[[nodiscard]] std::optional<Label> team_of(const Field& field, int index);

/// Another robot. It looks the same in every moment. Its team marker is the object `object`.
[[nodiscard]] std::vector<Solid> other_robot(const World& world, int index, int object);

}  // namespace ocellus::sim
