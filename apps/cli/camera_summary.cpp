#include "camera_summary.hpp"

#include <map>

#include "ocellus/formats/text.hpp"

namespace ocellus::cli {
namespace {

/// A video's frames may be dropped by the thousand.
constexpr int kMostOfOneKind = 30;

std::string dropped_rows(const std::vector<DroppedView>& dropped) {
  if (dropped.empty()) return "";
  std::string text = "\nDropped:\n";
  std::map<std::string, int> counts;
  int unnamed = 0;
  for (const auto& [name, reason] : dropped) {
    if (++counts[reason.code] <= kMostOfOneKind) {
      text += fmt::format("  {}: {}\n", name, reason.message);
    } else {
      ++unnamed;
    }
  }
  if (unnamed > 0) text += fmt::format("  and {} more like these, which --json lists\n", unnamed);
  return text;
}

}  // namespace

std::string board_summary(const BoardCalibration& calibration, std::optional<double> square) {
  const ModelTrial& chosen = calibration.trials.front();
  std::string text = fmt::format(
      "Learned the {} model, with {} parameters, from {} of {} ({}x{}).\n"
      "The error is {:.2f} px RMS, and {:.2f} px on views left out of the fit.\n"
      "The boards cover {:.0f}% of the frame, and reach {:.0f} degrees from the axis.\n",
      chosen.model, chosen.parameters, calibration.views.size(),
      counted(calibration.images, "image"), calibration.size.width, calibration.size.height,
      calibration.rms_px, chosen.left_out_px, 100 * calibration.coverage,
      calibration.widest_angle * 180 / std::numbers::pi);
  if (calibration.outliers > 0) {
    text +=
        fmt::format("Left out {} far from the model.\n", counted(calibration.outliers, "corner"));
  }

  constexpr std::string_view kRow = "{:>9} {:>7} {:>10}  {}\n";
  text += '\n' + fmt::format(kRow, "corners", "rms px", "distance", "image");
  for (const UsedView& view : calibration.views) {
    text += fmt::format(kRow, view.corners.size(), fmt::format("{:.2f}", view.rms_px),
                        square ? fmt::format("{:.3f} m", *square * view.distance)
                               : fmt::format("{:.1f} sq", view.distance),
                        view.name);
  }
  return text + dropped_rows(calibration.dropped);
}

}  // namespace ocellus::cli
