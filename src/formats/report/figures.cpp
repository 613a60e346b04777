#include "report/figures.hpp"

#include <algorithm>

#include "canvas.hpp"
#include "field_paths.hpp"
#include "ocellus/formats/geometry_text.hpp"
#include "ocellus/formats/overlay.hpp"
#include "packing.hpp"
#include "report/html.hpp"
#include "svg.hpp"

namespace ocellus {
namespace {

using svg::circle;
using svg::label;
using svg::line;

/// Every figure is drawn this wide, so that text of one size is legible in all of them on a phone.
constexpr double kWidth = 480;

std::string figure(double height, std::string_view name, std::string_view content) {
  return fmt::format("<svg viewBox='0 0 {} {:.0f}' role='img' aria-label='{}'>\n{}</svg>\n", kWidth,
                     height, name, content);
}

std::string pointer(Vec2 from, Vec2 to, std::string_view attributes) {
  return svg::polyline(arrow(from, to, 8), attributes);
}

/// A dark edge keeps it visible on any picture.
std::string edged_pointer(Vec2 from, Vec2 to, std::string_view color) {
  return pointer(from, to, "stroke='#000' stroke-opacity='.6' stroke-width='6'") +
         pointer(from, to, fmt::format("stroke='{}' stroke-width='3'", color));
}

/// Half the size of the floor, or of what holds the lines, the landmarks and a margin.
Vec2 half_extent(const Field& field) {
  Vec2 half = field.floor.size.value_or(Vec2{}) / 2;
  const auto hold = [&](Vec2 point) {
    half = {std::max(half.x, 1.05 * std::abs(point.x)), std::max(half.y, 1.05 * std::abs(point.y))};
  };
  for (const Polyline& path : line_paths(field)) std::ranges::for_each(path, hold);
  for (const Landmark& landmark : field.landmarks) {
    hold(landmark.from);
    hold(landmark.to);
  }
  const double least = std::max({half.x, half.y, 0.01}) / 4;
  return {std::max(half.x, least), std::max(half.y, least)};
}

std::string robot_mark(Vec2 place, double heading, const ReportFrame& frame) {
  constexpr double kRadius = 11;
  const bool sure = frame.localisation.status != PoseStatus::kAmbiguous;
  const std::string_view color = sure ? "#fff" : "#ffc247";
  return fmt::format("<g><title>{}</title>\n{}{}{}</g>\n", escaped(frame.name),
                     pointer(place, place + 2.4 * kRadius * towards(-heading),
                             fmt::format("stroke='{}' stroke-width='2.5'", color)),
                     circle(place, kRadius, fmt::format("fill='{}' stroke='#123'", color)),
                     label(place + Vec2{0, 4.5}, std::to_string(frame.number), "class='number'"));
}

}  // namespace

std::string birdseye_figure(const ReportBirdseye& birdseye, View view) {
  constexpr std::string_view kForwardColor = "#ffe45c";
  constexpr std::string_view kLeftColor = "#7fe3ff";
  const Birdseye& picture = birdseye.view;
  const double scale = kWidth / picture.size.width;
  const double height = scale * picture.size.height;
  const Vec2 origin = scale * (picture.pixel({}) + Vec2{0.5, 0.5});
  const double per_metre = scale / picture.metres_per_pixel;

  std::string svg = fmt::format("<image width='{}' height='{:.1f}' href='{}'/>\n", kWidth, height,
                                jpeg_address(birdseye.jpeg));
  // The rings are named behind the robot or, where that is out of view, along a diagonal.
  const Vec2 names = view == View::kForward ? towards(-0.6) : Vec2{0, 1};
  const double reach = std::max(origin.x, origin.y) / per_metre;
  const double step = svg::round_up(reach / 7);
  for (int ring = 1; ring * step <= reach; ++ring) {
    const double radius = ring * step * per_metre;
    svg += circle(origin, radius, "class='ring'") +
           label(origin + radius * names, centimetres(ring * step, 0) + " cm",
                 "class='over' fill='#fff' text-anchor='middle'");
  }

  // The arrows keep to the edges, off the floor nearby. A forward camera stands at the lower one.
  const double level = std::min(origin.y, height - 14);
  const bool overhead = view == View::kOverhead;
  const auto direction = [&](Vec2 from, Vec2 to, Vec2 place, std::string_view name,
                             std::string_view color) {
    svg +=
        edged_pointer(from, to, color) +
        label(place, name, fmt::format("class='over large' fill='{}' text-anchor='middle'", color));
  };
  direction({origin.x, 78}, {origin.x, 34}, {origin.x, 24}, overhead ? "x" : "FORWARD",
            kForwardColor);
  direction({60, level}, {12, level}, {36, level - 14}, overhead ? "y" : "LEFT", kLeftColor);
  svg += circle(origin, 3, "class='over' fill='#fff'");
  return figure(height, "The floor from above", svg);
}

std::string map_figure(const Profile& profile, std::span<const ReportFrame> frames) {
  const Field& field = profile.field;
  const Vec2 half = half_extent(field);
  const double per_metre = kWidth / (2 * half.x);
  const double height = 2 * half.y * per_metre;
  const auto on_map = [&](Vec2 point) {
    return per_metre * Vec2{half.x + point.x, half.y - point.y};
  };

  std::string svg =
      fmt::format("<rect width='{}' height='{:.1f}' fill='#27693b'/>\n", kWidth, height);
  for (Polyline& path : line_paths(field)) {
    std::ranges::transform(path, path.begin(), on_map);
    svg += svg::polyline(path, "stroke='#cfe6d5' stroke-width='2'");
  }
  const std::vector<Rgb> colors = label_colors(profile);
  for (const Landmark& landmark : field.landmarks) {
    if (landmark.from == landmark.to) continue;
    svg += line(on_map(landmark.from), on_map(landmark.to),
                fmt::format("stroke='{}' stroke-width='7'", web_color(colors[landmark.color])));
  }
  const Vec2 centre = on_map({});
  for (const auto& [way, name] : {std::pair(Vec2{1, 0}, "x"), std::pair(Vec2{0, -1}, "y")}) {
    svg += pointer(centre, centre + 30 * way, "stroke='#a5cfb1' stroke-width='1.5'") +
           label(centre + 40 * way + Vec2{0, 4}, name, "fill='#a5cfb1' text-anchor='middle'");
  }
  for (const ReportFrame& frame : frames) {
    if (const std::optional<Pose> pose = likeliest_pose(frame.localisation)) {
      svg += robot_mark(on_map(pose->position), pose->heading, frame);
    }
  }
  return figure(height, "Where each frame was taken", svg);
}

std::string error_figure(std::span<const GeometryCheck::Band> bands) {
  constexpr double kLeft = 48;
  constexpr double kRight = kWidth - 22;
  constexpr double kTop = 40;
  constexpr double kBottom = 220;
  const double worst = std::ranges::max(bands, {}, &GeometryCheck::Band::worst_tenth).worst_tenth;
  const double step = svg::round_up(std::max(worst, 1e-3) / 4);
  const int steps = std::max(1, static_cast<int>(std::ceil(worst / step)));
  const auto x = [&](double range) { return std::lerp(kLeft, kRight, range / bands.back().to); };
  const auto y = [&](double error) { return std::lerp(kBottom, kTop, error / (steps * step)); };
  const auto in_cm = [](double metres) { return fmt::format("{:g}", 100 * metres); };
  const auto bar = [](Vec2 low, Vec2 high, std::string_view kind) {
    return fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' class='{}'/>\n",
                       low.x, low.y, high.x - low.x, high.y - low.y, kind);
  };

  std::string svg;
  for (int i = 0; i <= steps; ++i) {
    svg += line({kLeft, y(i * step)}, {kRight, y(i * step)}, "class='grid'") +
           label({kLeft - 6, y(i * step) + 5}, in_cm(i * step), "text-anchor='end'");
  }
  const double width = bands.back().to - bands.back().from;
  for (int i = 0; i <= std::lround(bands.back().to / width); ++i) {
    svg += label({x(i * width), kBottom + 19}, in_cm(i * width), "text-anchor='middle'");
  }
  for (const GeometryCheck::Band& band : bands) {
    const Vec2 foot{x(band.to) - 3, kBottom};
    svg += bar({x(band.from) + 3, y(band.worst_tenth)}, foot, "most") +
           bar({x(band.from) + 3, y(band.median)}, foot, "typical");
  }
  svg += label({10, 22}, "Error, cm") + bar({200, 10}, {214, 24}, "typical") +
         label({220, 22}, "typical") + bar({300, 10}, {314, 24}, "most") +
         label({320, 22}, "9 in 10 within") +
         label({(kLeft + kRight) / 2, kBottom + 40}, "Range, cm", "text-anchor='middle'");
  return figure(kBottom + 50, "Error by range", svg);
}

}  // namespace ocellus
