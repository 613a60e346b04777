#pragma once

#include <span>
#include <string>

#include "ocellus/formats/report_html.hpp"

// The report's drawings, as SVG elements that rely on its style sheet.

namespace ocellus {

/// The picture with range rings, and with forward and left marked: x and y for an overhead camera.
[[nodiscard]] std::string birdseye_figure(const ReportBirdseye& birdseye, View view);

/// The field from above, with an arrow for each frame that has a pose or candidates for one.
[[nodiscard]] std::string map_figure(const Profile& profile, std::span<const ReportFrame> frames);

/// A bar for each band. There must be one at least, and all of one width.
[[nodiscard]] std::string error_figure(std::span<const GeometryCheck::Band> bands);

}  // namespace ocellus
