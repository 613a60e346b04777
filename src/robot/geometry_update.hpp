#pragma once

#include "ocellus/robot/calibrator.hpp"

namespace ocellus {

/// Gives a calibration that has its colours the camera's geometry: newly learned if the frames
/// allow, and otherwise whatever of the previous one still holds.
void update_geometry(const FrameStore& store, const ColorLearning& colors,
                     const CalibrationOptions& options, const Profile& previous,
                     Calibration& calibration);

}  // namespace ocellus
