#pragma once

#include "ocellus/sim/solid.hpp"

namespace ocellus::sim {

/// A capsule that holds all of the solid.
[[nodiscard]] Capsule hull_of(const Solid& solid);

/// The solid of a robot at `pose` and `lift` above the floor, in the field frame.
[[nodiscard]] Solid placed(Solid solid, const Pose& pose, float lift = 0);

}  // namespace ocellus::sim
