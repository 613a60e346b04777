#pragma once

#include <string>
#include <string_view>

#include "ocellus/io/frame_source.hpp"
#include "ocellus/robot/calibrator.hpp"

namespace ocellus::cli {

/// The page of `--report`. It looks at the calibration's frames again, as `run --stills` will.
[[nodiscard]] Result<std::string> make_report(FrameSource& source, const Calibration& calibration,
                                              std::string_view profile_name);

}  // namespace ocellus::cli
