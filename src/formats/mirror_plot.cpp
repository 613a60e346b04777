#include <algorithm>

#include "ocellus/formats/mirror_files.hpp"
#include "svg.hpp"

namespace ocellus {
namespace {

using svg::label;
using svg::line;
using svg::round_up;

constexpr double kLeft = 70;
constexpr double kRight = 730;
constexpr double kTop = 84;
constexpr double kBottom = 400;
constexpr int kSamples = 400;

/// Range runs evenly to the right, and resolution by ratios upwards.
struct Axes {
  double furthest;
  double finest;
  double coarsest;

  [[nodiscard]] double x(double range) const { return std::lerp(kLeft, kRight, range / furthest); }
  [[nodiscard]] double y(double size) const {
    return std::lerp(kBottom, kTop, std::log(size / finest) / std::log(coarsest / finest));
  }
};

std::string grid(const Axes& axes) {
  std::string svg;
  const double step = round_up(axes.furthest / 10);
  for (int i = 0; i * step <= axes.furthest; ++i) {
    const double x = axes.x(i * step);
    svg += line({x, kTop}, {x, kBottom}) +
           label({x, kBottom + 18}, fmt::format("{:g}", i * step), "text-anchor='middle'");
  }
  double size = round_up(axes.finest);
  while (size <= axes.coarsest) {
    const double y = axes.y(size);
    svg += line({kLeft, y}, {kRight, y}) +
           label({kLeft - 8, y + 4}, fmt::format("{:g}", 100 * size), "text-anchor='end'");
    size = round_up(1.5 * size);
  }
  return svg;
}

std::string plot(const std::vector<FloorResolution>& samples, double furthest) {
  Axes axes{furthest, samples.front().along, samples.front().along};
  for (const FloorResolution& sample : samples) {
    axes.finest = std::min({axes.finest, sample.along / 2, sample.across / 2});
    axes.coarsest = std::max({axes.coarsest, sample.along * 2, sample.across * 2});
  }
  std::string svg =
      fmt::format("<rect x='{}' y='{}' width='{:.1f}' height='{}' fill='#eee'/>\n", kLeft, kTop,
                  axes.x(samples.front().range) - kLeft, kBottom - kTop) +
      grid(axes);

  const auto curve = [&](double FloorResolution::* size, double key, std::string_view name,
                         std::string_view pen) {
    std::vector<Vec2> points(samples.size());
    std::ranges::transform(samples, points.begin(), [&](const FloorResolution& sample) {
      return Vec2{axes.x(sample.range), axes.y(sample.*size)};
    });
    svg += svg::polyline(points, pen) + line({key, kTop - 16}, {key + 28, kTop - 16}, pen) +
           label({key + 36, kTop - 12}, name);
  };
  curve(&FloorResolution::along, kLeft, "along the line of sight",
        "stroke='#0b62a4' stroke-width='2.5'");
  curve(&FloorResolution::across, kLeft + 210, "across it",
        "stroke='#d95f02' stroke-width='2.5' stroke-dasharray='7 4'");
  return svg + label({kRight, kTop - 12}, "grey: out of view", "text-anchor='end' fill='#666'");
}

}  // namespace

std::string mirror_svg(const MirrorDesign& design) {
  std::vector<FloorResolution> samples;
  const std::optional<std::array<double, 2>> floor = floor_in_view(design);
  for (int i = 0; floor && i < kSamples; ++i) {
    // Closer together nearby, where the curves bend most.
    const double share = std::pow((i + 0.5) / kSamples, 2);
    const auto sample = floor_resolution(design, std::lerp(floor->front(), floor->back(), share));
    // Around a pointed tip, a few pixels cover a whole circle of floor.
    if (sample && sample->radius_px > 2) samples.push_back(*sample);
  }

  const std::string rig =
      fmt::format("{} mirror, {:.1f} mm wide, with its tip {:.0f} mm high; {}x{} pixels",
                  name_of(design.brief.family), 2000 * design.mirror.radii.back(),
                  1000 * design.height, design.brief.size.width, design.brief.size.height);
  return "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='450' viewBox='0 0 760 450' "
         "font-family='sans-serif' font-size='13'>\n<rect width='760' height='450' "
         "fill='#fff'/>\n" +
         label({kLeft, 26}, "Resolution on the floor", "font-size='17' font-weight='bold'") +
         label({kLeft, 46}, rig, "fill='#666'") +
         (samples.empty() ? label({kLeft, 200}, "This mirror shows none of the field's floor.")
                          : plot(samples, floor->back())) +
         label({(kLeft + kRight) / 2, kBottom + 40}, "Range (m)", "text-anchor='middle'") +
         label({-(kTop + kBottom) / 2, 22}, "Floor in one pixel (cm)",
               "text-anchor='middle' transform='rotate(-90)'") +
         "</svg>\n";
}

}  // namespace ocellus
