#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ocellus/dewarp/views.hpp"
#include "ocellus/robot/calibrator.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

struct ReportFrame {
  std::string name;
  std::string overlay_jpeg;
  std::string objects;  ///< What was found in it, in words.
  int number = 0;       ///< As in `Calibration::frames_used`.
  Localisation localisation;
};

/// One of the frames, from above.
struct ReportBirdseye {
  std::string name;
  std::string jpeg;
  Birdseye view;
};

/// A calibration as one page that needs no other file and runs no script.
[[nodiscard]] std::string report_html(const Calibration& calibration, std::string_view profile_name,
                                      std::span<const ReportFrame> frames,
                                      const std::optional<ReportBirdseye>& birdseye = {});

}  // namespace ocellus
