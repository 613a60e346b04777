#include <algorithm>
#include <cmath>

#include "ocellus/core/statistics.hpp"
#include "steps.hpp"

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

// Where no robot shows, as in a cone. In all directions lines reach about as near to the horizon.
Vec2 middle_of_lines(const LineEvidence& evidence) {
  const auto middle_along = [&](double Vec2::* axis) {
    std::vector<double> places;
    for (const LineView& view : evidence.views) {
      for (const LinePoint& point : view) places.push_back(point.pixel.*axis);
    }
    return (quantile(places, 0.01) + quantile(places, 0.99)) / 2;
  };
  return {middle_along(&Vec2::x), middle_along(&Vec2::y)};
}

std::vector<Optics> mirrors(const LineEvidence& evidence, Vec2 centre) {
  constexpr int kControlPoints = 13;
  std::vector<double> radii;
  for (const LineView& view : evidence.views) {
    for (const LinePoint& point : view) radii.push_back(norm(point.pixel - centre));
  }
  const double reach = quantile(radii, 0.99);
  std::vector<Optics> shapes;
  for (const double farthest_angle : {70 * kDegree, 79 * kDegree, 85 * kDegree}) {
    // Domes bend ever faster, and hyperboloids ever slower. A cone starts away from the axis.
    for (const auto& [start, bend] : {std::pair(0.0, 0.0), {0, 0.4}, {0, -0.45}, {0.5, 0}}) {
      // Room for the goals and the horizon, beyond the farthest line.
      FreeForm mirror{centre, 1.3 * reach};
      for (int i = 0; i < kControlPoints; ++i) {
        const double u = 1.3 * (i - 1) / (kControlPoints - 3);
        mirror.angles.push_back(start +
                                (farthest_angle - start) * u * (1 + bend * (std::min(u, 1.1) - 1)));
      }
      shapes.emplace_back(mirror);
    }
  }
  return shapes;
}

std::vector<Optics> lenses(Size size) {
  const Vec2 centre{(size.width - 1) / 2.0, (size.height - 1) / 2.0};
  std::vector<Optics> shapes;
  for (const auto& [half_angle, xi] :
       {std::pair(25, 0.1), {35, 0.1}, {47, 0.4}, {62, 0.9}, {80, 1.2}}) {
    const double angle = half_angle * kDegree;
    const double focal = std::max(centre.x, centre.y) * (std::cos(angle) + xi) / std::sin(angle);
    shapes.emplace_back(Unified{{focal, focal, centre}, xi});
  }
  return shapes;
}

}  // namespace

std::vector<Camera> starting_cameras(const LineEvidence& evidence, Size size,
                                     const ColorLearning& colors, const GeometryAdvice& advice) {
  std::vector<Optics> shapes;
  if (advice.optics) {
    shapes = {*advice.optics};
  } else {
    shapes = colors.view == View::kMirror
                 ? mirrors(evidence, colors.body_centre.value_or(middle_of_lines(evidence)))
                 : lenses(size);
  }

  // Tilts about the robot's y axis, which raise or lower what is ahead.
  std::vector<double> tilts{0};
  if (colors.view == View::kForward) tilts = {0, 6, 12, 19, 27, 36, 48, 62};
  std::vector<Camera> cameras;
  for (const Optics& optics : shapes) {
    for (const double tilt : tilts) {
      cameras.push_back(
          {size, optics, {{0, 0, 1}, rotation({0, tilt * kDegree, 0}) * advice.axes}});
    }
  }
  return cameras;
}

}  // namespace ocellus
