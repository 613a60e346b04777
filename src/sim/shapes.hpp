#pragma once

#include <limits>

#include "ocellus/sim/solid.hpp"

namespace ocellus::sim {

inline constexpr float kMiss = std::numeric_limits<float>::infinity();

/// How far a ray goes before it enters the solid, or `kMiss`.
[[nodiscard]] float distance_along(const Ray& ray, const Solid& solid);

/// The normal at a point on the surface, on the side that `ray` came from.
[[nodiscard]] Vec3 normal_at(const Solid& solid, Vec3 point, const Ray& ray);

/// A capsule that holds all of the solid.
[[nodiscard]] Capsule hull_of(const Solid& solid);

/// The solid of a robot at `pose`, in the field frame.
[[nodiscard]] Solid placed(Solid solid, const Pose& pose);

}  // namespace ocellus::sim
