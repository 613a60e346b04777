#pragma once

#include <vector>

#include "ocellus/color/blobs.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

/// A colour to show each label in, from `kUnknown` on. It follows the class's colour word more than
/// its learned colour, so that dark blue is still told from black, and a wrong class stands out.
[[nodiscard]] std::vector<Rgb> label_colors(const Profile& profile);

/// The frame tinted by its labels and dimmed where they are `kUnknown`, with the objects boxed and
/// named. With geometry it shows positions, the pose, forward and left. The field's lines are drawn
/// where there is a pose to draw them at, and else the floor's outline. The labels have the frame's
/// size.
[[nodiscard]] RgbImage draw_overlay(const ImageView& frame, const LabelImage& labels,
                                    const Scene& scene, const Profile& profile);

/// Averages squares of pixels, as few as leave the image no wider than `max_width`.
[[nodiscard]] RgbImage shrink_to_width(const RgbImage& image, int max_width);

}  // namespace ocellus
