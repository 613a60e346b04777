#include <algorithm>

#include "ocellus/optics/mirror_design.hpp"

namespace ocellus {
namespace {

/// The surface that a sheet of this thickness, laid over it, turns into the mirror.
std::vector<Vec2> under_sheet(const ProfiledMirror& mirror, double sheet) {
  // It keeps that far from every point of the mirror. Near a sharp tip, that is more than an
  // offset.
  const auto point_at = [&](double radius) {
    double depth = 0;
    for (std::size_t i = 0; i < mirror.radii.size(); ++i) {
      const double aside = radius - mirror.radii[i];
      if (std::abs(aside) > sheet) continue;
      depth = std::max(depth, mirror.heights[i] + std::sqrt(sheet * sheet - aside * aside));
    }
    return Vec2{radius, depth};
  };

  std::vector<Vec2> points{point_at(0)};
  for (std::size_t i = 1; i < mirror.radii.size(); ++i) {
    const double radius = mirror.radii[i] - sheet * std::sin(std::atan(mirror.slopes[i]));
    // Closer points would make facets too thin for a file's precision.
    const double least_step = (mirror.radii[i] - mirror.radii[i - 1]) / 2;
    if (radius > points.back().x + least_step) points.push_back(point_at(radius));
  }
  return points;
}

}  // namespace

SectionRay MirrorDesign::ray_from(double radius) const {
  const ProfilePoint point = mirror.at(radius);
  return {{radius, height + point.height}, mirror.view_from(point)};
}

std::optional<double> floor_range(const SectionRay& ray) {
  if (ray.view >= std::numbers::pi / 2) return std::nullopt;
  return ray.from.x + ray.from.y * std::tan(ray.view);
}

std::optional<FloorResolution> floor_resolution(const MirrorDesign& design, double range) {
  const auto radius_at = [&](double place) -> std::optional<double> {
    const std::optional<Vec2> pixel = design.mirror.pixel({place, 0, design.height});
    if (!pixel) return std::nullopt;
    return pixel->x - design.mirror.centre.x;
  };
  const double step = 1e-5 * range;
  const std::optional<double> inner = radius_at(range - step);
  const std::optional<double> outer = radius_at(range + step);
  if (!inner || !outer || *inner < design.hidden_px || *outer <= *inner) return std::nullopt;
  const double radius = (*inner + *outer) / 2;
  const double width = design.sensor.width_at(radius);
  return FloorResolution{range, radius, width * 2 * step / (*outer - *inner),
                         width * range / radius};
}

std::optional<std::array<double, 2>> floor_in_view(const MirrorDesign& design) {
  const ProfiledMirror& mirror = design.mirror;
  const std::optional<Ray> first = mirror.ray(mirror.centre + Vec2{design.hidden_px, 0});
  const double diagonal = norm(design.brief.league.floor);
  const double nearest = floor_range(design.ray_from(first->origin.x)).value_or(diagonal);
  const double furthest =
      std::min(diagonal, floor_range(design.ray_from(mirror.radii.back())).value_or(diagonal));
  if (nearest >= furthest) return std::nullopt;
  return std::array{nearest, furthest};
}

std::vector<Vec2> solid_outline(const MirrorDesign& design) {
  std::vector<Vec2> outline = under_sheet(design.mirror, *design.brief.sheet);
  const Vec2 rim = outline.back();
  outline.push_back({rim.x, rim.y + *design.brief.base});
  outline.push_back({0, rim.y + *design.brief.base});
  return outline;
}

}  // namespace ocellus
