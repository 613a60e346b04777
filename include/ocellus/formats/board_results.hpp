#pragma once

#include <optional>
#include <string>

#include "ocellus/optics/board_calibration.hpp"

namespace ocellus {

/// What `camera calibrate --json` prints, without the line's end. `square` is in metres.
[[nodiscard]] std::string board_json(const BoardCalibration& calibration,
                                     std::optional<double> square);

/// A table of `image,col,row,x,y,fit_x,fit_y`, for every corner of every view that was used.
[[nodiscard]] std::string corners_csv(const BoardCalibration& calibration);

}  // namespace ocellus
