#pragma once

#include "bundle.hpp"
#include "ocellus/optics/board_calibration.hpp"

namespace ocellus::board {

/// The largest angle between the axis and a corner.
[[nodiscard]] double widest_angle_of(const Bundle& bundle);

/// Refits a bundle with the model that does best on views left out. That model's trial is first.
std::vector<ModelTrial> choose_model(Bundle& bundle, Executor& executor);

}  // namespace ocellus::board
