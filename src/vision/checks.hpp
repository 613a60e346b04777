#pragma once

#include "ocellus/vision/patch.hpp"
#include "ocellus/vision/surroundings.hpp"
#include "ocellus/vision/target.hpp"

// Each check gives 1 for a clear pass and 0 for a clear failure. None needs the camera's geometry.
namespace ocellus {

/// Not even a track can save a candidate of less quality, so the remaining checks are skipped.
inline constexpr double kHopeless = 0.09;

/// How far the patch's nearest point is beyond the floor's outline; 0 if it touches the floor.
[[nodiscard]] double gap_to_floor(const Patch& patch, const FloorOutline& outline);

/// Whether two patches are one ball, cut by a highlight, a seam or a strut.
[[nodiscard]] bool same_ball(const Patch& main, const Patch& piece);

/// Whether a patch is round, as large as a ball would be there, and lying on the floor.
[[nodiscard]] double ball_quality(const Patch& patch, const Target& ball,
                                  const Surroundings& around);

/// A quick test that a landmark's largest piece passes.
[[nodiscard]] bool may_be_landmark(const Patch& patch, const Target& landmark,
                                   const FloorOutline& outline);

/// Whether it is wide and solid enough, and standing where the landmark does.
[[nodiscard]] double landmark_quality(const Patch& patch, const Target& landmark,
                                      const Surroundings& around);

/// Whether two patches could be one landmark with something in front of it.
[[nodiscard]] bool same_landmark(const Patch& main, const Patch& piece, const Target& landmark,
                                 const FloorOutline& outline);

}  // namespace ocellus
