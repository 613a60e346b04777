#include "ocellus/optics/profiled_mirror.hpp"

#include <algorithm>

#include "roots.hpp"

namespace ocellus {
namespace {

Vec2 outward_of(Vec2 offset) {
  const double length = norm(offset);
  return length > 0 ? offset / length : Vec2{1, 0};
}

}  // namespace

ProfilePoint ProfiledMirror::at(double radius) const {
  const auto after = std::upper_bound(radii.begin() + 1, radii.end() - 1, radius);
  const auto i = static_cast<std::size_t>(after - radii.begin()) - 1;
  const double span = radii[i + 1] - radii[i];
  const double along = (radius - radii[i]) / span;

  // Hermite's cubic, which meets the height and slope at both ends.
  const double chord = (heights[i + 1] - heights[i]) / span;
  const double square = 3 * chord - 2 * slopes[i] - slopes[i + 1];
  const double cube = slopes[i] + slopes[i + 1] - 2 * chord;
  return {radius, heights[i] + span * along * (slopes[i] + along * (square + along * cube)),
          slopes[i] + along * (2 * square + 3 * along * cube)};
}

std::optional<Ray> ProfiledMirror::ray(Vec2 pixel) const {
  if (radii.size() < 2) return std::nullopt;
  const double wanted = norm(pixel - centre);
  const std::optional<double> radius = rising_root(
      [&](double t) { return (image_radius(at(t)) - wanted) / focal; }, 0, radii.back());
  if (!radius) return std::nullopt;

  const ProfilePoint hit = at(*radius);
  const double angle = view_from(hit);
  const Vec2 outward = outward_of(pixel - centre);
  return Ray{{hit.radius * outward.x, hit.radius * outward.y, -hit.height},
             {std::sin(angle) * outward.x, std::sin(angle) * outward.y, std::cos(angle)}};
}

std::optional<Vec2> ProfiledMirror::pixel(Vec3 point) const {
  if (radii.size() < 2) return std::nullopt;
  const Vec2 aside{point.x, point.y};
  const double reach = norm(aside);

  // A pointed tip leaves a blind cone around the axis, where this is positive from the start.
  const auto overshoot = [&](double t) {
    const ProfilePoint from = at(t);
    return view_from(from) - std::atan2(reach - t, point.z + from.height);
  };
  const std::optional<double> radius = rising_root(overshoot, 0, radii.back());
  if (!radius) return std::nullopt;
  return centre + image_radius(at(*radius)) * outward_of(aside);
}

}  // namespace ocellus
