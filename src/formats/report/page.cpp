#include <algorithm>
#include <tuple>

#include "ocellus/formats/geometry_text.hpp"
#include "ocellus/formats/light_text.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/formats/overlay.hpp"
#include "ocellus/formats/report_html.hpp"
#include "ocellus/formats/text.hpp"
#include "packing.hpp"
#include "report/geometry_sections.hpp"
#include "report/html.hpp"

namespace ocellus {
namespace {

/// A colour's samples from the darkest to the lightest, as a CSS gradient of steps.
std::string shades_of(const LearnedColor& color) {
  constexpr std::size_t kSteps = 12;
  std::vector<Rgb> samples = color.samples.empty() ? std::vector{color.typical} : color.samples;
  std::ranges::sort(samples, {}, [](Rgb c) { return std::tuple(c.r + c.g + c.b, c.r, c.g); });
  std::string css = "linear-gradient(90deg";
  for (std::size_t i = 0; i < kSteps; ++i) {
    css += fmt::format(",{} 0 {}%", web_color(samples[(2 * i + 1) * samples.size() / (2 * kSteps)]),
                       100 * (i + 1) / kSteps);
  }
  return css + ')';
}

std::string color_card(const Calibration& calibration, int light, Label label, Rgb key) {
  const Profile& profile = calibration.profile;
  const std::string name = escaped(profile.field.name_of(label));
  const LearnedColor* color = profile.palette_at(light).find(label);
  if (color == nullptr) {
    return fmt::format(
        "<li><span class='shades unseen'></span><div><b>{}</b><small>Not seen, so it will not be "
        "found. Add frames that show it.</small></div></li>\n",
        name);
  }
  const bool kept = light > 0 && calibration.lights[light].frames.empty();
  const std::string_view borrowed = kept ? "" : borrowed_text(calibration, light, label);
  return fmt::format(
      "<li><span class='shades' style='background:{}'></span><div><span class='key' "
      "style='background:{}'></span><b>{}</b><small>{}, {}</small><small>{}</small></div></li>\n",
      shades_of(*color), web_color(key), name, web_color(color->typical), name_of(color->model),
      borrowed.empty() ? counted(color->samples.size(), "sample")
                       : fmt::format("Not seen: {}", borrowed));
}

std::string colors_section(const Calibration& calibration) {
  std::string html =
      "<h2>Colours</h2>\n<p class='soft'>Each as the camera sees it, from shadow to light. The dot "
      "is its tint in the frames below.</p>\n";
  const std::vector<Rgb> keys = label_colors(calibration.profile);
  const int lights = calibration.profile.palette_count();
  for (int light = 0; light < lights; ++light) {
    if (lights > 1) html += fmt::format("<h3>{}</h3>\n", escaped(light_title(calibration, light)));
    html += "<ul class='colors'>\n";
    for (std::size_t label = 1; label < keys.size(); ++label) {
      html += color_card(calibration, light, static_cast<Label>(label), keys[label]);
    }
    html += "</ul>\n";
  }
  return html;
}

std::string geometry_paragraph(const Calibration& calibration) {
  const CameraSetup& camera = calibration.profile.camera;
  if (const std::optional<GeometryLearning>& learned = calibration.geometry) {
    return fmt::format(
        "<p>Height: <b>{}</b>. The model is <b>{}</b>, and lines were seen out to {} cm.</p>\n",
        height_text(*learned), name_of(learned->camera.optics), centimetres(learned->range, 0));
  }
  if (camera.placement) {
    return fmt::format("<p>Its geometry is kept from before, with a height of {} cm.</p>\n",
                       centimetres(camera.placement->mounting.position.z));
  }
  return camera.height ? fmt::format("<p>It is {} m above the floor.</p>\n", *camera.height) : "";
}

std::string camera_section(const Calibration& calibration) {
  const CameraSetup& camera = calibration.profile.camera;
  const double hidden = 100.0 * static_cast<double>(std::ranges::count(camera.hidden.values(), 1)) /
                        (camera.size.width * camera.size.height);
  return fmt::format(
      "<h2>Camera</h2>\n<p>View: <b>{}</b>, {} by {} pixels, of which {:.0f}% are masked. "
      "Forward is <b>{}</b> in the image, and left and right are <b>{}</b>.</p>\n{}"
      "<p class='soft'>Correct these with <code>--view</code>, <code>--forward</code>, "
      "<code>--flipped</code> and <code>--height</code>.</p>\n",
      name_of(camera.view), camera.size.width, camera.size.height, hidden, name_of(camera.forward),
      camera.flipped ? "flipped" : "not flipped", geometry_paragraph(calibration));
}

std::string left_out_text(const Calibration& calibration, int number) {
  const std::vector<GeometryCheck::Frame> checks = left_out_frames(calibration);
  const auto check = std::ranges::find(checks, number, &GeometryCheck::Frame::number);
  if (check == checks.end()) return "Not in the fit: it shows few lines, or repeats another frame.";
  if (!check->located) return "When left out of the fit, it was not localised.";
  return fmt::format("When left out of the fit, its lines were {:.2f} px from the field's.",
                     check->residual_px);
}

std::string frame_card(const Calibration& calibration, const ReportFrame& frame) {
  const std::string name = escaped(frame.name);
  std::string caption = name;
  if (gives_pose(calibration.profile)) {
    caption = fmt::format("<b>{}</b> &nbsp;{}<small>Robot {}.</small>", frame.number, name,
                          pose_text(frame.localisation));
    if (calibration.geometry) {
      caption += fmt::format("<small>{}</small>", left_out_text(calibration, frame.number));
    }
  }
  for (int light = 0; calibration.lights.size() > 1 && light < std::ssize(calibration.lights);
       ++light) {
    if (std::ranges::count(calibration.lights[light].frames, frame.number) == 0) continue;
    caption += fmt::format("<small>Under light {}.</small>", light);
  }
  return fmt::format(
      "<figure><img alt='Overlay of {}' "
      "src='{}'><figcaption>{}<small>{}</small></figcaption></figure>\n",
      name, jpeg_address(frame.overlay_jpeg), caption, escaped(frame.objects));
}

std::string frames_section(const Calibration& calibration, std::span<const ReportFrame> frames) {
  std::string html = "<h2>Frames</h2>\n";
  if (calibration.profile.camera.placement) {
    html +=
        "<p>The thin pink lines are the field as the model expects it: they should run along the "
        "middle of the real ones. They are dashed where the pose is ambiguous. A dashed box is an "
        "obstacle. Positions are in centimetres, along the arrows in the corner.</p>\n";
  }
  html +=
      "<p class='soft'>Dimmed parts are masked, or of no class. If something has "
      "the wrong tint, name a few of its pixels in a <code>--hints</code> file.</p>\n"
      "<div class='frames'>\n";
  for (const ReportFrame& frame : frames) html += frame_card(calibration, frame);
  return html + "</div>\n";
}

}  // namespace

std::string report_html(const Calibration& calibration, std::string_view profile_name,
                        std::span<const ReportFrame> frames,
                        const std::optional<ReportBirdseye>& birdseye) {
  return fmt::format(
      "{}<h1>Calibration of {}</h1>\n<p class='soft'>Learned {} of {}{} from {}.</p>\n"
      "{}{}{}{}{}</html>\n",
      page_head("Ocellus calibration"), escaped(profile_name), calibration.learned.size(),
      counted(calibration.profile.field.colors.size(), "colour"),
      calibration.geometry ? " and the camera's geometry" : "",
      counted(calibration.frames_used.size(), "frame"), colors_section(calibration),
      problems_section(calibration.problems), camera_section(calibration),
      geometry_sections(calibration, frames, birdseye), frames_section(calibration, frames));
}

}  // namespace ocellus
