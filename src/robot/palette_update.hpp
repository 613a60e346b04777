#pragma once

#include "ocellus/calibrate/color_learning.hpp"
#include "ocellus/robot/calibrator.hpp"

namespace ocellus {

/// The colours under each of a profile's lights, with the labels that they have in `field`.
[[nodiscard]] std::vector<std::vector<LearnedColor>> colors_that_carry_over(const Profile& previous,
                                                                            const Field& field);

/// Gives a calibration whose camera is settled its palettes: those just learned, with their
/// signatures, and then the earlier ones that still hold.
void update_palettes(const FrameStore& store, ColorLearning colors,
                     const CalibrationOptions& options, const Profile& previous,
                     Calibration& calibration);

}  // namespace ocellus
