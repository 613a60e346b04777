#pragma once

#include "ocellus/vision/robot_finder.hpp"
#include "tag_pose.hpp"

namespace ocellus {

/// A frame's blobs, with the shape of each.
struct Shapes {
  std::span<const Blob> blobs;
  std::span<const Patch> patches;
};

/// Takes the blob `seed`, of a team's colour, and the patches that cling to it for a tag whose
/// layout is not known. `metre` is in pixels, and may be somewhat too small. `is_patch` says which
/// other blobs may be part of it. The sighting has a heading and a colour only if there is exactly
/// one other patch, about as large as the team's.
[[nodiscard]] std::optional<RobotSighting> gather_tag(const Shapes& shapes, int seed,
                                                      const Slant& slant, double metre,
                                                      FunctionRef<bool(const Blob&)> is_patch);

}  // namespace ocellus
