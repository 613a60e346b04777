#pragma once

#include <string>

#include "ocellus/robot/calibrator.hpp"

// A calibration's lights in words, for the summary and the report.

namespace ocellus {

/// Such as `Light 1 (6 frames; 78% of light 0's levels, warmer)`.
[[nodiscard]] std::string light_title(const Calibration& calibration, int light);

/// Where a light's colour for a class came from, if not from its own frames. Otherwise empty.
[[nodiscard]] std::string_view borrowed_text(const Calibration& calibration, int light,
                                             Label label);

}  // namespace ocellus
