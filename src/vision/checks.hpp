#pragma once

#include "ocellus/vision/patch.hpp"
#include "ocellus/vision/surroundings.hpp"
#include "ocellus/vision/target.hpp"

// Each check gives 1 for a clear pass and 0 for a clear failure. None needs the camera's geometry.
namespace ocellus {

/// How far the patch's nearest point is beyond the floor's outline; negative on the floor.
[[nodiscard]] double gap_to_floor(const Patch& patch, const FloorOutline& outline);

/// Whether the patch is a solid, roughly round shape, once stretched back by `allowance`.
[[nodiscard]] double roundness(const Patch& patch, double allowance = 1);

/// Whether it is round, as large as a ball would be there, and lying on the floor.
[[nodiscard]] double ball_quality(const Patch& patch, const Target& ball,
                                  const Surroundings& around);

/// Whether it is wide and solid enough, and standing where the landmark does.
[[nodiscard]] double landmark_quality(const Patch& patch, const Target& landmark,
                                      const Surroundings& around);

/// Whether two patches could be one landmark with something in front of it.
[[nodiscard]] bool same_landmark(const Patch& main, const Patch& piece, const Target& landmark,
                                 const FloorOutline& outline);

}  // namespace ocellus
