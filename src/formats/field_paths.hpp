#pragma once

#include <span>
#include <vector>

#include "ocellus/robot/profile.hpp"
#include "stroke_font.hpp"

namespace ocellus {

/// The field's lines in the field frame, with arcs as short straight steps.
[[nodiscard]] std::vector<Polyline> line_paths(const Field& field);

/// Where paths on the field show in a frame that was taken at `pose`. They are broken where the
/// camera has no pixel for them, and where `hidden` hides them.
[[nodiscard]] std::vector<Polyline> as_seen(std::span<const Polyline> paths, const Pose& pose,
                                            const Camera& camera, const Mask& hidden);

/// Whether a place is in the frame and not hidden.
[[nodiscard]] bool shows(Vec2 pixel, Size frame, const Mask& hidden);

}  // namespace ocellus
