#pragma once

#include <optional>
#include <string>

#include "ocellus/optics/board_calibration.hpp"

namespace ocellus::cli {

/// The model, and each view with its error or with why it was dropped. `square` is in metres.
[[nodiscard]] std::string board_summary(const BoardCalibration& calibration,
                                        std::optional<double> square);

}  // namespace ocellus::cli
