#include "summary.hpp"

#include <algorithm>

#include "ocellus/formats/text.hpp"

namespace ocellus::cli {
namespace {

constexpr std::string_view kRow = "{:>6} {:>8}  {:<12} {:>7} {:>7} {:>10}  {}\n";

std::string color_row(const Calibration& calibration, Label label, bool swatches) {
  const Profile& profile = calibration.profile;
  const LearnedColor* color = profile.palette.find(label);
  std::string swatch = swatches ? "    " : "";
  std::string state = "not seen";
  if (color != nullptr) {
    const auto [r, g, b] = color->typical;
    if (swatches) swatch = fmt::format("\x1b[48;2;{};{};{}m   \x1b[0m ", r, g, b);
    const bool kept = std::ranges::count(calibration.learned, label) == 0;
    state = fmt::format("#{:02x}{:02x}{:02x}  {}", r, g, b,
                        kept ? "not seen, kept from before" : name_of(color->model));
  }
  return fmt::format("  {}{:<10} {}\n", swatch, profile.field.name_of(label), state);
}

/// An item of a list, broken between words to fit a terminal.
std::string bullet(std::string_view text) {
  constexpr std::size_t kWidth = 76;
  std::string lines = "  - ";
  while (text.size() > kWidth) {
    const std::size_t end = std::min(text.rfind(' ', kWidth), text.find(' ', kWidth));
    if (end == text.npos) break;
    lines.append(text.substr(0, end)).append("\n    ");
    text.remove_prefix(end + 1);
  }
  return lines.append(text).append("\n");
}

}  // namespace

std::string calibration_summary(const Calibration& calibration, bool swatches) {
  const Profile& profile = calibration.profile;
  std::string text =
      fmt::format("Learned {} of {} from {} ({} view, {}x{}).\n\n", calibration.learned.size(),
                  counted(profile.field.colors.size(), "colour"),
                  counted(calibration.frames_used.size(), "frame"), name_of(profile.camera.view),
                  profile.camera.size.width, profile.camera.size.height);
  for (std::size_t label = 1; label <= profile.field.colors.size(); ++label) {
    text += color_row(calibration, static_cast<Label>(label), swatches);
  }
  if (!calibration.problems.empty()) text += "\nTo know:\n";
  for (const Problem& problem : calibration.problems) text += bullet(problem.message);
  return text;
}

std::string scene_heading() {
  return fmt::format(kRow, "frame", "t", "object", "x", "y", "confidence", "source");
}

std::string scene_rows(const Scene& scene, std::int64_t frame, std::string_view source) {
  const auto fixed = [](double value, int decimals) {
    return fmt::format("{:.{}f}", value, decimals);
  };
  const std::string time = fixed(scene.time, 3);
  if (scene.objects.empty()) return fmt::format(kRow, frame, time, "-", "", "", "", source);
  std::string rows;
  for (const SeenObject& object : scene.objects) {
    rows += fmt::format(kRow, frame, time, object.kind, fixed(object.pixel.x, 1),
                        fixed(object.pixel.y, 1), fixed(object.confidence, 2), source);
  }
  return rows;
}

std::string object_list(const Scene& scene) {
  std::string text;
  for (const SeenObject& object : scene.objects) {
    text += fmt::format("{}{} at ({:.0f}, {:.0f})", text.empty() ? "" : ", ", object.kind,
                        object.pixel.x, object.pixel.y);
  }
  return text.empty() ? "no objects" : text;
}

}  // namespace ocellus::cli
