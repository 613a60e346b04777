#pragma once

#include <optional>
#include <span>
#include <string>

#include "ocellus/formats/report_html.hpp"

namespace ocellus {

/// All that the report says of the camera's geometry; nothing where the profile has none.
[[nodiscard]] std::string geometry_sections(const Calibration& calibration,
                                            std::span<const ReportFrame> frames,
                                            const std::optional<ReportBirdseye>& birdseye);

}  // namespace ocellus
