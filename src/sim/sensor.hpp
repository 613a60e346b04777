#pragma once

#include "ocellus/core/executor.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

/// The frame that the camera makes of the light that reaches each pixel.
[[nodiscard]] RgbImage develop(const Plane<Color>& light, const Sensor& sensor,
                               const Moment& moment, Executor& executor);

}  // namespace ocellus::sim
