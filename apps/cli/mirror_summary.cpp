#include "mirror_summary.hpp"

namespace ocellus::cli {
namespace {

template <class... Args>
std::string row(std::string_view name, fmt::format_string<Args...> text, Args&&... args) {
  return fmt::format("  {:<10} {}\n", name, fmt::format(text, std::forward<Args>(args)...));
}

std::string band_row(const MirrorDesign& design, const Band& band) {
  const double step = design.resolution_in(band);
  const std::string where =
      fmt::format("a {}, from {:.0f} to {:.0f} px", design.brief.log_polar ? "ring" : "pixel",
                  band.inner_px, band.outer_px);
  if (band.law == Band::Law::kFloor) {
    return row("Floor", "{:.3g} to {:.3g} m at {:.3g} cm {}", band.from, band.to, 100 * step,
               where);
  }
  if (band.law == Band::Law::kWall) {
    return row("Wall", "{:.3g} to {:.3g} m high, {:.3g} m away, at {:.3g} cm {}", band.from,
               band.to, band.range, 100 * step, where);
  }
  return row("Angle", "{:.3g}° {}, {:.3g} m away", step / kRadiansPerDegree, where, band.range);
}

std::string shape_rows(const MirrorDesign& design) {
  std::string text;
  for (const Band& band : design.bands) text += band_row(design, band);
  if (!design.conic) return text;
  const auto [centre, a, b] = *design.conic;
  const std::string size = design.brief.family == MirrorFamily::kSphere
                               ? fmt::format("radius {:.2f} mm", 1000 * a)
                               : fmt::format("a = {:.2f} mm, b = {:.2f} mm", 1000 * a, 1000 * b);
  return row("Shape", "{}, centred {:.2f} mm above the lens", size, 1000 * centre);
}

std::string resolution_table(const MirrorDesign& design) {
  std::string rows;
  for (const double range : {0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0}) {
    const std::optional<FloorResolution> here = floor_resolution(design, range);
    if (!here || range > norm(design.brief.league.floor)) continue;
    rows += fmt::format("  {:>9g} {:>12.1f} {:>12.2f} {:>13.2f}\n", range, here->radius_px,
                        100 * here->along, 100 * here->across);
  }
  return rows.empty() ? ""
                      : "\n  Range (m)  Radius (px)  Along (cm)*  Across (cm)*\n" + rows +
                            "  * the floor in one pixel\n";
}

}  // namespace

std::string mirror_summary(const MirrorDesign& design, std::string_view field) {
  const MirrorBrief& brief = design.brief;
  const ProfiledMirror& mirror = design.mirror;
  const SingleViewpoint& fit = design.single_viewpoint;
  const std::optional<std::array<double, 2>> floor = floor_in_view(design);
  return fmt::format("Mirror of the family '{}' for {}\n", name_of(brief.family), field) +
         row("Robot", "{:.0f} mm wide and {:.0f} mm high, with a body {:.0f} mm high",
             1000 * *brief.robot_diameter,
             1000 * (design.height + mirror.heights.back() + *brief.base),
             1000 * *brief.body_height) +
         row("Camera", "{}x{}, {:.3g}° across the shorter side; the rim shows at {:.0f} px",
             brief.size.width, brief.size.height, *brief.fov / kRadiansPerDegree, mirror.rim_px()) +
         row("Mirror", "{:.1f} mm wide and {:.1f} mm deep, with a {} tip",
             2000 * mirror.radii.back(), 1000 * mirror.heights.back(),
             mirror.slopes.front() > 1e-9 ? "pointed" : "round") +
         row("Mounting", "the tip {:.1f} mm above the lens and {:.1f} mm above the floor",
             1000 * mirror.distance, 1000 * design.height) +
         row("View", "to {:.1f}° from straight down, with {}",
             design.ray_from(mirror.radii.back()).view / kRadiansPerDegree,
             floor ? fmt::format("the floor from {:.2f} m", floor->front()) : "no floor") +
         shape_rows(design) +
         row("Viewpoint",
             "a single one (xi {:.3g}, focal {:.1f} px) is {:.2f} px off, at worst {:.2f}",
             fit.model.xi, fit.model.intrinsics.fx, fit.mean_error_px, fit.worst_error_px) +
         resolution_table(design);
}

}  // namespace ocellus::cli
