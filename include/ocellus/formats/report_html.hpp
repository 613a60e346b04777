#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ocellus/robot/calibrator.hpp"

namespace ocellus {

struct ReportFrame {
  std::string name;
  std::string overlay_jpeg;
  std::string objects;  ///< What was found in it, in words.
};

/// A calibration as one page that needs no other file and runs no script.
[[nodiscard]] std::string report_html(const Calibration& calibration, std::string_view profile_name,
                                      std::span<const ReportFrame> frames);

}  // namespace ocellus
