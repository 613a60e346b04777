#include "exports/floor_grid.hpp"

#include <cmath>

namespace ocellus::exports {

FloorGrid::FloorGrid(const Camera& camera, std::size_t bytes) {
  const auto size = [&] {
    return Size{(camera.size.width - 1) / step + 2, (camera.size.height - 1) / step + 2};
  };
  while (sizeof(Node) * size().width * size().height > bytes &&
         step < std::max(camera.size.width, camera.size.height)) {
    ++step;
  }
  nodes.reset(size(), {0, 0, kNoRay});

  Plane<std::optional<Vec3>> exact(size());
  for (int y = 0; y < nodes.height(); ++y) {
    for (int x = 0; x < nodes.width(); ++x) {
      const std::optional<Ray> ray = camera.ray(step * Vec2{1.0 * x, 1.0 * y});
      if (!ray) continue;
      // The point where it meets the floor, times its dip.
      const Vec3 point = ray->origin.z * ray->direction - ray->direction.z * ray->origin;
      exact(x, y) = {point.x, point.y, -ray->direction.z};
      scale = std::max({scale, std::abs(point.x), std::abs(point.y)});
    }
  }
  const auto whole = [](double share) {
    return static_cast<std::int16_t>(std::lround(INT16_MAX * share));
  };
  for (std::size_t i = 0; i < exact.values().size() && scale > 0; ++i) {
    if (const std::optional<Vec3>& point = exact.values()[i]) {
      nodes.values()[i] = {whole(point->x / scale), whole(point->y / scale), whole(point->z)};
    }
  }
}

std::optional<Vec2> FloorGrid::floor_point(Vec2 pixel) const {
  const Vec2 place = pixel / step;
  const int left = static_cast<int>(place.x);
  const int top = static_cast<int>(place.y);
  Vec3 sum;
  for (const int y : {top, top + 1}) {
    for (const int x : {left, left + 1}) {
      if (!nodes.size().contains(x, y) || nodes(x, y)[2] == kNoRay) return std::nullopt;
      const Node& node = nodes(x, y);
      const double share = (1 - std::abs(place.x - x)) * (1 - std::abs(place.y - y));
      sum = sum + share * Vec3{1.0 * node[0], 1.0 * node[1], 1.0 * node[2]};
    }
  }
  if (sum.z < kLeastDip) return std::nullopt;
  return (scale / sum.z) * Vec2{sum.x, sum.y};
}

std::optional<MapError> error_of(const FloorGrid& grid, const CameraSetup& setup) {
  const std::optional<Camera> camera = setup.placed();
  if (!camera || !setup.placement) return std::nullopt;
  constexpr double kUsualReach = 2;
  const double reach = setup.placement->range > 0 ? setup.placement->range : kUsualReach;
  const Vec2 foot{camera->mounting.position.x, camera->mounting.position.y};
  // Spread by irrational steps, so that they cannot fall in with the nodes.
  constexpr int kTrials = 10'000;
  std::vector<double> errors;
  for (int i = 0; i < kTrials; ++i) {
    const int x = static_cast<int>(std::fmod(i * std::numbers::phi, 1) * setup.size.width);
    const int y = i * setup.size.height / kTrials;
    if (!setup.hidden.empty() && setup.hidden(x, y) != 0) continue;
    const std::optional<Vec2> exact = camera->floor_point({1.0 * x, 1.0 * y});
    const std::optional<Vec2> mapped = grid.floor_point({1.0 * x, 1.0 * y});
    if (exact && mapped && norm(*exact - foot) <= reach) errors.push_back(norm(*mapped - *exact));
  }
  if (errors.empty()) return std::nullopt;
  std::ranges::sort(errors);
  return MapError{reach, errors[errors.size() / 2], errors[errors.size() * 99 / 100]};
}

}  // namespace ocellus::exports
