#pragma once

#include <functional>
#include <optional>

#include "ocellus/core/space.hpp"
#include "ocellus/sim/camera.hpp"

namespace ocellus::sim {

/// The ray that a pixel is rendered from; nothing beyond a mirror's rim. It is in the robot frame,
/// whose origin is on the floor under a mirror's tip, or in the field frame for an overhead camera.
using TrueRays = std::function<std::optional<ocellus::Ray>(Vec2 pixel)>;

/// For scoring only.
[[nodiscard]] TrueRays true_rays(const Camera& camera);

}  // namespace ocellus::sim
