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

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Ocellus calibration</title>
<style>
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2029; --soft: #5b6472; --rule: #d9dde4 }
@media (prefers-color-scheme: dark) {
  :root { --page: #12151b; --card: #1c212a; --ink: #e8ebf0; --soft: #9aa4b3; --rule: #333b48 }
}
body { margin: 0 auto; padding: 2rem 1rem; max-width: 72rem; background: var(--page); color: var(--ink);
       font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.7rem }
h2 { margin: 2.2rem 0 .4rem; font-size: 1.2rem }
h3 { margin: 1.2rem 0 .4rem; font-size: 1rem }
p { margin: .3rem 0 .8rem }
small, .soft { color: var(--soft) }
small { display: block; font-size: .85rem }
ul { margin: 0; padding: 0; list-style: none }
li, figure { margin: 0; background: var(--card); border: 1px solid var(--rule); border-radius: .5rem; overflow: hidden }
li > div, figcaption, .problems li { padding: .6rem .8rem }
.problems li { margin-bottom: .5rem; border-left: .3rem solid #e8a317 }
.colors, .frames { display: grid; gap: .8rem }
.colors { grid-template-columns: repeat(auto-fill, minmax(min(10.5rem, 45%), 1fr)) }
.frames { grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)) }
.shades { display: block; height: 3.5rem; border-bottom: 1px solid var(--rule) }
.unseen { background: repeating-linear-gradient(135deg, var(--rule) 0 2px, transparent 2px 10px) }
.key { display: inline-block; width: .7em; height: .7em; margin-right: .4em; border-radius: 50%; outline: 1px solid var(--soft) }
img, svg { display: block; width: 100% }
code { white-space: nowrap }
.columns { display: grid; column-gap: 2rem; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)) }
section { min-width: 0 }
section figure { margin-bottom: .8rem }
.table, pre { overflow-x: auto; background: var(--card); border: 1px solid var(--rule); border-radius: .5rem }
.table { margin-bottom: .8rem }
table { width: 100%; border-collapse: collapse; font-size: min(.9rem, 3.2vw); font-variant-numeric: tabular-nums; overflow-wrap: normal }
th { font-weight: normal; color: var(--soft); vertical-align: bottom }
th, td { padding: .2rem min(.6rem, 1vw); text-align: right }
td { border-top: 1px solid var(--rule); white-space: nowrap }
pre { padding: .8rem; font-size: .85rem; user-select: all; -webkit-user-select: all }
svg { font-size: 15px; fill: var(--ink); stroke-linecap: round; stroke-linejoin: round }
.ring { fill: none; stroke: #fff; stroke-opacity: .75; stroke-dasharray: 2 4 }
.over { stroke: #000; stroke-width: 3px; paint-order: stroke }
.large { font-size: 19px; font-weight: bold }
.number { fill: #123; font-size: 13px; font-weight: bold; text-anchor: middle }
.grid { stroke: var(--rule) }
.typical { fill: #2a7fd0 }
.most { fill: #2a7fd0; fill-opacity: .3 }
</style>
)";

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

std::string problems_section(std::span<const Problem> problems) {
  if (problems.empty()) return "<h2>Problems</h2>\n<p>None were found.</p>\n";
  std::string html = "<h2>Problems, and what to do</h2>\n<ul class='problems'>\n";
  for (const Problem& problem : problems) {
    html += fmt::format("<li>{}<small>{}</small></li>\n", escaped(problem.message),
                        escaped(problem.code));
  }
  return html + "</ul>\n";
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
      kHead, escaped(profile_name), calibration.learned.size(),
      counted(calibration.profile.field.colors.size(), "colour"),
      calibration.geometry ? " and the camera's geometry" : "",
      counted(calibration.frames_used.size(), "frame"), colors_section(calibration),
      problems_section(calibration.problems), camera_section(calibration),
      geometry_sections(calibration, frames, birdseye), frames_section(calibration, frames));
}

}  // namespace ocellus
