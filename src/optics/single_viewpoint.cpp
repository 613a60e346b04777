#include "ocellus/optics/single_viewpoint.hpp"

#include <algorithm>
#include <limits>

#include "ocellus/core/least_squares.hpp"

namespace ocellus {
namespace {

constexpr int kRadii = 60;
constexpr int kDistances = 10;

/// A point in the plane y = 0, and the image radius at which it shows.
struct Sighting {
  Vec3 point;
  double radius = 0;
};

std::vector<Sighting> sightings_of(const ProfiledMirror& mirror, double inner_px, double nearest,
                                   double furthest) {
  std::vector<Sighting> sightings;
  for (int i = 0; i <= kRadii; ++i) {
    const double radius = std::lerp(inner_px, mirror.rim_px(), i / double{kRadii});
    const std::optional<Ray> ray = mirror.ray(mirror.centre + Vec2{radius, 0});
    for (int j = 0; ray && j < kDistances; ++j) {
      sightings.push_back({ray->at(std::lerp(nearest, furthest, j / (kDistances - 1.0))), radius});
    }
  }
  return sightings;
}

Vec3 from_viewpoint(const SingleViewpoint& fit, Vec3 point) {
  return point + Vec3{0, 0, fit.behind_tip};
}

/// Infinite where the model folds back, which keeps the fit away from there.
double error_of(const SingleViewpoint& fit, const Sighting& seen) {
  const std::optional<Vec2> pixel = fit.model.pixel(from_viewpoint(fit, seen.point));
  return pixel ? pixel->x - fit.model.intrinsics.centre.x - seen.radius
               : std::numeric_limits<double>::infinity();
}

/// Of the image radius, by the focal length, `xi` and the viewpoint.
std::array<double, 3> derivatives_of(const SingleViewpoint& fit, const Sighting& seen) {
  const Vec3 point = from_viewpoint(fit, seen.point);
  const double depth = point.z + fit.model.xi * norm(point);
  const double by_depth = -fit.model.intrinsics.fx * point.x / (depth * depth);
  return {point.x / depth, by_depth * norm(point),
          by_depth * (1 + fit.model.xi * point.z / norm(point))};
}

}  // namespace

SingleViewpoint fit_single_viewpoint(const ProfiledMirror& mirror, double inner_px, double nearest,
                                     double furthest) {
  const std::vector<Sighting> sightings = sightings_of(mirror, inner_px, nearest, furthest);
  const auto cost = [&](const SingleViewpoint& fit, NormalEquations* equations) {
    double sum = 0;
    for (const Sighting& seen : sightings) {
      const double error = error_of(fit, seen);
      if (equations) equations->add(error, 1, derivatives_of(fit, seen));
      sum += error * error;
    }
    return sum;
  };
  const auto moved = [](SingleViewpoint fit, const Step& step) {
    Intrinsics& intrinsics = fit.model.intrinsics;
    intrinsics.fy = intrinsics.fx = std::max(1e-3, intrinsics.fx + step.shared[0]);
    fit.model.xi = std::max(0.0, fit.model.xi + step.shared[1]);
    fit.behind_tip += step.shared[2];
    return fit;
  };

  // With xi = 1, every direction has a pixel.
  SingleViewpoint fit{.model = {{mirror.rim_px(), mirror.rim_px(), mirror.centre}, 1}};
  minimise(fit, {.shared = 3}, cost, moved, {.most_steps = 200, .tolerance = 1e-10});
  for (const Sighting& seen : sightings) {
    const double error = std::abs(error_of(fit, seen));
    fit.mean_error_px += error / static_cast<double>(sightings.size());
    fit.worst_error_px = std::max(fit.worst_error_px, error);
  }
  fit.reaches_rim = fit.model.ray(mirror.centre + Vec2{mirror.rim_px(), 0}).has_value();
  return fit;
}

}  // namespace ocellus
