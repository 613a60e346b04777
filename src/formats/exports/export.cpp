#include "exports/formats.hpp"

namespace ocellus {
namespace {

/// `write` gives the text, or an `Export` without scores.
template <class Write>
Result<Export> export_boxes(const Field& field, const Palette& palette, const ColorSpace& space,
                            int most, const Write& write) {
  const std::vector<ClassBoxes> classes = fit_boxes(field, palette, space, most);
  if (classes.empty()) {
    return fail("no_samples", "no class has samples that a box can hold; calibrate again");
  }
  Export made{write(field, classes)};
  made.scores = score_classes(
      palette, [&](Rgb color) { return first_match(classes, space.levels_of(color)); });
  for (const LearnedColor& color : palette.colors) {
    if (std::ranges::count(classes, color.label, &ClassBoxes::label) > 0) continue;
    made.problems.push_back(
        {"class_left_out",
         fmt::format("no box parts '{}' from the other colours, so it is left out",
                     field.name_of(color.label))});
  }
  return made;
}

Result<Export> convert(const Profile& profile, const ExportOptions& options) {
  const Field& field = profile.field;
  const Palette& palette = profile.palette_at(options.light);
  switch (options.format) {
    case ColorFormat::kOpenCv:
      return export_boxes(field, palette, kHsvSpace, options.boxes.value_or(4),
                          exports::write_opencv);
    case ColorFormat::kPhotonVision:
      return export_boxes(field, palette, kHsvSpace, 1, exports::write_photonvision);
    case ColorFormat::kCmVision:
      return export_boxes(field, palette, kYuvSpace, 1, [&](const Field&, const auto& classes) {
        return exports::write_cmvision(field, palette, classes);
      });
    case ColorFormat::kOpenMv:
    case ColorFormat::kMaix:
      // Each box is a pass over the frame, which a microcontroller can ill afford.
      return export_boxes(field, palette, kLabSpace, options.boxes.value_or(2),
                          [&](const Field&, const auto& classes) {
                            return exports::write_openmv(profile, options, classes);
                          });
    case ColorFormat::kSslVision:
      return exports::export_ssl_vision(field, palette);
    case ColorFormat::kCHeader:
      break;
  }
  return exports::export_c_header(profile, palette, options.budget);
}

}  // namespace

Result<> exports::check_light(const Profile& profile, int light) {
  if (light >= 0 && light < profile.palette_count()) return {};
  return fail("no_such_light", "the profile has no light {}: it holds {}, counted from 0", light,
              counted(profile.palette_count(), "light"));
}

Result<Export> export_colors(const Profile& profile, const ExportOptions& options) {
  const bool holds_driving = options.format == ColorFormat::kCHeader && profile.drive &&
                             profile.drive->input == DriveInput::kCommands;
  Result<Export> made = (holds_driving ? Result<>{} : check_has_colors(profile))
                            .and_then([&] { return exports::check_light(profile, options.light); })
                            .and_then([&] { return convert(profile, options); });
  if (!made) return made;
  for (Label label = 1; const FieldColor& color : profile.field.colors) {
    if (profile.palette_at(options.light).find(label++) != nullptr) continue;
    made->problems.push_back(
        {"color_unseen", fmt::format("'{}' was never learned, so it is left out", color.name)});
  }
  return made;
}

std::string summary_text(const Export& made, const Field& field) {
  std::string text = scores_text(field, made.scores);
  if (made.bytes) text += fmt::format("The arrays take {} bytes.\n", *made.bytes);
  if (const auto& error = made.map_error) {
    text += fmt::format(
        "Within {:.1f} m, the floor map adds an error of {:.1f} mm (median), and under {:.1f} mm "
        "at 99% of pixels.\n",
        error->reach, 1000 * error->median, 1000 * error->high);
  }
  return text;
}

std::string summary_json(const Export& made, const Field& field, const ExportOptions& options) {
  Json json{{"format", name_of(options.format)},
            {"light", options.light},
            {"classes", exports::scores_json(field, made.scores)}};
  if (made.bytes) json["bytes"] = *made.bytes;
  if (const auto& error = made.map_error) {
    json["floor_map"] = {{"reach", rounded(error->reach, 3)},
                         {"median_error", rounded(error->median, 5)},
                         {"high_error", rounded(error->high, 5)}};
  }
  if (!made.files.empty()) json["files"] = made.files;
  json["problems"] = problems_json(made.problems);
  return compact(json) + '\n';
}

}  // namespace ocellus
