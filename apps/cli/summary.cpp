#include "summary.hpp"

#include <algorithm>
#include <utility>

#include "ocellus/formats/geometry_text.hpp"
#include "ocellus/formats/light_text.hpp"
#include "ocellus/formats/text.hpp"

namespace ocellus::cli {
namespace {

std::string color_row(const Calibration& calibration, int light, Label label, bool swatches) {
  const Profile& profile = calibration.profile;
  const LearnedColor* color = profile.palette_at(light).find(label);
  std::string swatch = swatches ? "    " : "";
  std::string state = "not seen";
  if (color != nullptr) {
    const auto [r, g, b] = color->typical;
    if (swatches) swatch = fmt::format("\x1b[48;2;{};{};{}m   \x1b[0m ", r, g, b);
    const std::string_view borrowed = borrowed_text(calibration, light, label);
    state = fmt::format("#{:02x}{:02x}{:02x}  {}{}", r, g, b,
                        borrowed.empty() ? name_of(color->model) : "not seen, ", borrowed);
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

std::string light_summary(const Calibration& calibration, int light, bool swatches) {
  const Profile& profile = calibration.profile;
  std::string text;
  if (profile.palette_count() > 1) text = '\n' + light_title(calibration, light) + '\n';
  const CalibratedLight& told = calibration.lights[light];
  if (!told.frames.empty()) {
    if (text.empty()) text = "\n";
    for (std::size_t label = 1; label <= profile.field.colors.size(); ++label) {
      text += color_row(calibration, light, static_cast<Label>(label), swatches);
    }
  }
  std::string_view separator = "  Yet to see: ";
  for (const Label label : told.unseen) {
    text.append(std::exchange(separator, ", ")).append(profile.field.name_of(label));
  }
  return told.unseen.empty() ? text : text + ".\n";
}

std::string geometry_summary(const GeometryLearning& geometry, View view) {
  constexpr std::string_view kRow = "  {:>14} {:>12} {:>16}\n";
  std::string text = "\nLearned the camera's geometry, so positions are in centimetres.\n";
  text += bullet(fmt::format("The model is {}, and lines were seen out to {} cm.",
                             name_of(geometry.camera.optics), centimetres(geometry.range, 0)));
  text += bullet(fmt::format("The height is {}.", height_text(geometry)));
  text += bullet(check_text(geometry.check, view));
  if (geometry.check.bands.empty()) return text;
  text += '\n' + fmt::format(kRow, "range, cm", "error, cm", "9 in 10 within");
  for (const GeometryCheck::Band& band : geometry.check.bands) {
    text += fmt::format(kRow, range_text(band), centimetres(band.median, 2),
                        centimetres(band.worst_tenth, 2));
  }
  return text;
}

}  // namespace

std::string calibration_summary(const Calibration& calibration, bool swatches) {
  const Profile& profile = calibration.profile;
  std::string text =
      fmt::format("Learned {} of {} from {} ({} view, {}x{}).\n", calibration.learned.size(),
                  counted(profile.field.colors.size(), "colour"),
                  counted(calibration.frames_used.size(), "frame"), name_of(profile.camera.view),
                  profile.camera.size.width, profile.camera.size.height);
  for (int light = 0; light < profile.palette_count(); ++light) {
    text += light_summary(calibration, light, swatches);
  }
  if (calibration.geometry) text += geometry_summary(*calibration.geometry, profile.camera.view);
  if (!calibration.problems.empty()) text += "\nTo know:\n";
  for (const Problem& problem : calibration.problems) text += bullet(problem.message);
  return text;
}

SceneTable::SceneTable(const Profile& profile)
    : overhead_(profile.camera.view == View::kOverhead),
      has_positions_(profile.camera.placement.has_value()),
      has_pose_(gives_pose(profile)),
      has_robots_(overhead_ && profile.field.markers != Markers::kNone) {}

std::string SceneTable::heading() const {
  const std::string_view unit = has_positions_ ? " px" : "";
  return row("frame", "t", "object",
             cells({fmt::format("x{}", unit), fmt::format("y{}", unit), "confidence",
                    overhead_ ? "x cm" : "forward cm", overhead_ ? "y cm" : "left cm", "error cm",
                    "id", "heading"}),
             "source");
}

std::string SceneTable::rows(const Scene& scene, std::int64_t frame,
                             std::string_view source) const {
  const std::string number = std::to_string(frame);
  const std::string time = fmt::format("{:.3f}", scene.time);
  std::string text;
  if (has_pose_) text = row(number, time, "(robot)", pose_text(scene.localisation), source);
  for (const SeenObject& object : scene.objects) {
    const auto length = [&](double metres) { return object.position ? centimetres(metres) : "-"; };
    const Vec2 position = object.position.value_or(Vec2{});
    text +=
        row(number, time, object.kind,
            cells({fmt::format("{:.1f}", object.pixel.x), fmt::format("{:.1f}", object.pixel.y),
                   fmt::format("{:.2f}", object.confidence), length(position.x), length(position.y),
                   length(object.position_error), object.id ? std::to_string(*object.id) : "-",
                   object.heading ? degrees(*object.heading, 1) : "-"}),
            source);
  }
  return text.empty() ? row(number, time, "-", "", source) : text;
}

std::string SceneTable::cells(const std::array<std::string, 8>& texts) const {
  std::string text = fmt::format("{:>7} {:>7} {:>10}", texts[0], texts[1], texts[2]);
  if (has_positions_) text += fmt::format(" {:>11} {:>9} {:>9}", texts[3], texts[4], texts[5]);
  if (has_robots_) text += fmt::format(" {:>3} {:>8}", texts[6], texts[7]);
  return text;
}

std::string SceneTable::row(std::string_view frame, std::string_view time, std::string_view object,
                            std::string_view details, std::string_view source) const {
  return fmt::format("{:>6} {:>8}  {:<12} {:<{}}  {}\n", frame, time, object, details,
                     cells({}).size(), source);
}

}  // namespace ocellus::cli
