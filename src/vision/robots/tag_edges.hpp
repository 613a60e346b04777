#pragma once

#include "ocellus/core/image.hpp"
#include "tag_pose.hpp"

namespace ocellus {

/// Turns a nearly right pose until the sides of the tag's rectangles run along the frame's edges.
/// A patch's centre shifts with the colours beside it, but the direction of its sides does not.
[[nodiscard]] TagPose squared_to_edges(const ImageView& frame, const Tag& tag, TagPose pose);

}  // namespace ocellus
