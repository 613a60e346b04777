#include "report/geometry_sections.hpp"

#include <algorithm>
#include <numbers>

#include "field_paths.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/geometry_text.hpp"
#include "ocellus/formats/names.hpp"
#include "ocellus/optics/parameters.hpp"
#include "report/figures.hpp"
#include "report/html.hpp"
#include "svg.hpp"

namespace ocellus {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string section(std::string_view title, std::string_view content) {
  return fmt::format("<section>\n<h2>{}</h2>\n{}</section>\n", title, content);
}

std::string birdseye_section(const CameraSetup& camera, const ReportBirdseye& birdseye) {
  const std::string figure = fmt::format(
      "<figure>{}<figcaption>{}, as if from above<small>The floor's lines should be "
      "straight. Whatever stands on it is stretched.</small></figcaption></figure>\n",
      birdseye_figure(birdseye, camera.view), escaped(birdseye.name));
  const std::string if_mirrored =
      fmt::format("If it is a mirror image, calibrate again with <code>{}</code>.",
                  camera.flipped ? "--no-flipped" : "--flipped");
  if (camera.view == View::kOverhead) {
    return section("Check x and y",
                   fmt::format("<p>Positions are measured from the field's centre, along these "
                               "arrows. The picture must look as the real field does from above. "
                               "{}</p>\n{}",
                               if_mirrored, figure));
  }
  return section(
      "Check forward and left",
      fmt::format("<p>A symmetric field cannot reveal these, so <b>only you can check them</b>. "
                  "What was in front of the robot must be at the top here, and what was on its "
                  "left must be on the left.</p>\n{}<p>If the picture is turned, calibrate again "
                  "with <code>--forward</code> and the side of the camera's own frames that {}: "
                  "up, down, left or right. It is now <b>{}</b>. {}</p>\n",
                  figure, camera.view == View::kMirror ? "shows what is ahead" : "should be on top",
                  name_of(camera.forward), if_mirrored));
}

std::string error_section(const GeometryCheck& check, View view) {
  std::string html = fmt::format("<p>{}</p>\n", check_text(check, view));
  if (!check.bands.empty()) {
    Rows rows{{"Range, cm", "Typical error, cm", "9 in 10 within, cm", "Points"}};
    for (const GeometryCheck::Band& band : check.bands) {
      rows.push_back({range_text(band), centimetres(band.median, 2),
                      centimetres(band.worst_tenth, 2), std::to_string(band.points)});
    }
    html += fmt::format(
        "<figure>{}</figure>\n{}<p class='soft'>This is how far points that were seen on lines "
        "land from those lines, by their distance from the camera. It takes the field's size to be "
        "right. A ball's error is larger.</p>\n",
        error_figure(check.bands), html_table(rows));
  }
  return section("How accurate it is", html);
}

std::string map_section(const Profile& profile, std::span<const ReportFrame> frames) {
  const bool ambiguous = std::ranges::any_of(frames, [](const ReportFrame& frame) {
    return frame.localisation.status == PoseStatus::kAmbiguous;
  });
  return section(
      "Where each frame was taken",
      fmt::format("<p>Each arrow points the way that the robot faced. If they crowd together, add "
                  "frames from other places.{}</p>\n<figure>{}</figure>\n",
                  ambiguous ? " Amber ones are ambiguous: another place fits too, such as the same "
                              "one in the other half."
                            : "",
                  map_figure(profile, frames)));
}

/// The mean radius at which points show that are `range` away, in `count` even directions from
/// `heading` on. It is a dash if none of them is in view.
std::string radius_cell(const Camera& camera, const Mask& hidden, double range, double height,
                        double heading, int count) {
  const Vec2 centre = centre_of(camera.optics);
  double sum = 0;
  int summed = 0;
  bool in_view = false;
  for (int i = 0; i < count; ++i) {
    const Vec2 point = range * towards(heading + 2 * std::numbers::pi * i / count);
    const std::optional<Vec2> pixel = camera.pixel({point.x, point.y, height});
    if (!pixel) continue;
    sum += norm(*pixel - centre);
    ++summed;
    in_view = in_view || shows(*pixel, camera.size, hidden);
  }
  return in_view ? fmt::format("{:.1f}", sum / summed) : "-";
}

std::string radius_section(const Profile& profile, const Camera& camera, double range) {
  constexpr int kMostRows = 20;
  constexpr int kAllRound = 36;
  const std::vector<Movable>& balls = profile.field.movables;
  const double ball_height = balls.empty() ? 0 : balls.front().diameter.value_or(0) / 2;
  Rows rows{{"Distance, cm", "Mean", "Ahead", "Left", "Behind", "Right"}};
  if (ball_height > 0) rows.front().emplace_back("Ball");
  const double step = svg::round_up(range / kMostRows);
  for (int row = 1; (row - 1) * step < range; ++row) {
    const auto radius = [&](double height, double heading, int count) {
      return radius_cell(camera, profile.camera.hidden, row * step, height, heading, count);
    };
    std::vector cells{fmt::format("{:g}", 100 * row * step), radius(0, 0, kAllRound)};
    if (cells.back() == "-") continue;
    for (int side = 0; side < 4; ++side) cells.push_back(radius(0, side * std::numbers::pi / 2, 1));
    if (ball_height > 0) cells.push_back(radius(ball_height, 0, kAllRound));
    rows.push_back(std::move(cells));
  }
  const Vec2 centre = centre_of(camera.optics);
  return section(
      "Distance and image radius",
      fmt::format("<p>How many pixels from the mirror's centre, ({:.1f}, {:.1f}), a mark on the "
                  "floor shows, by its distance from the robot's centre. The sides differ if the "
                  "mirror is tilted or dented.{}</p>\n{}",
                  centre.x, centre.y,
                  ball_height > 0 ? " The last column is for the middle of a ball, which is above "
                                    "the floor and so looks farther away."
                                  : "",
                  html_table(rows)));
}

std::string field_section(const Field& field) {
  return section("The field as measured",
                 fmt::format("<p>The lines are not where the description has them. Check these "
                             "with a tape, then save them as <code>field.yaml</code> and use "
                             "<code>--field field.yaml</code>.</p>\n<pre>{}</pre>\n",
                             escaped(to_yaml(field))));
}

}  // namespace

std::string geometry_sections(const Calibration& calibration, std::span<const ReportFrame> frames,
                              const std::optional<ReportBirdseye>& birdseye) {
  const Profile& profile = calibration.profile;
  const CameraSetup& setup = profile.camera;
  const std::optional<Camera> camera = setup.placed();
  if (!camera || !setup.placement) return "";

  std::string html = "<div class='columns'>\n";
  if (birdseye) html += birdseye_section(setup, *birdseye);
  if (calibration.geometry) html += error_section(calibration.geometry->check, setup.view);
  if (gives_pose(profile)) {
    html += map_section(profile, frames);
  }
  if (setup.view == View::kMirror && setup.placement->range > 0) {
    html += radius_section(profile, *camera, setup.placement->range);
  }
  html += "</div>\n";
  if (std::ranges::count(calibration.problems, "lines_moved", &Problem::code) > 0) {
    html += field_section(profile.field);
  }
  return html;
}

}  // namespace ocellus
