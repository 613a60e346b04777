#pragma once

#include <vector>

#include "chance.hpp"
#include "ocellus/sim/world.hpp"

// Everything but the robots, built from solids.
namespace ocellus::sim {

[[nodiscard]] inline Material painted(const World& world, Label label, float gloss = 0) {
  return {world.paints[label], label, gloss};
}

[[nodiscard]] inline Capsule sphere(Vec3 centre, float radius) { return {centre, centre, radius}; }

[[nodiscard]] Vec2 nearest_on(const LineSegment& segment, Vec2 point);
[[nodiscard]] double distance_to(const LineSegment& segment, Vec2 point);

/// How far a goal's sides reach into the field. Other landmarks are flat.
[[nodiscard]] double depth_of(const Landmark& landmark);

void add_walls(const World& world, std::vector<Solid>& solids);

/// Each is the object whose number is its index.
void add_landmarks(const World& world, std::vector<Solid>& solids);

/// People and their bags, around the floor.
void add_onlookers(const World& world, Chance& chance, std::vector<Solid>& solids);

/// A cable that wanders level from `start` in steps of length `step`.
void add_cable(Vec3 start, float step, float radius, int steps, Color color, Chance& chance,
               std::vector<Solid>& solids);

/// A red cable on the floor.
void add_loose_cable(Vec2 place, double robot_radius, Chance& chance, std::vector<Solid>& solids);

/// A hand near the floor at `place`, reaching towards `target`.
void add_arm(Vec2 place, Vec2 target, Chance& chance, std::vector<Solid>& solids);

}  // namespace ocellus::sim
