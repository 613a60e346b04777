#include "ocellus/dewarp/views.hpp"

namespace ocellus {
namespace {

/// Metres. So far off, it does not matter from which point of a mirror a ray leaves.
constexpr double kFar = 1000;

/// From the picture's middle, leftwards in x and upwards in y.
Vec2 from_middle(Size size, Vec2 pixel) {
  return Vec2{size.width - 1.0, size.height - 1.0} / 2 - pixel;
}

Vec3 direction_of(double heading, double elevation) {
  const Vec2 level = std::cos(elevation) * towards(heading);
  return {level.x, level.y, std::sin(elevation)};
}

template <class PointAt>
PixelMap map_points(const Camera& camera, Size size, Executor& executor, const PointAt& point_at) {
  PixelMap map(size);
  executor.for_each(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const auto pixel = camera.pixel(point_at(Vec2{1.0 * x, 1.0 * y}));
      if (!pixel || !(norm(*pixel) < 2 * kMaxImageSide)) continue;
      map(x, y) = {static_cast<float>(pixel->x), static_cast<float>(pixel->y)};
    }
  });
  return map;
}

template <class Picture>
PixelMap map_directions(const Camera& camera, const Picture& view, Executor& executor) {
  return map_points(camera, view.size, executor, [&](Vec2 pixel) {
    return camera.mounting.position + kFar * view.direction(pixel);
  });
}

}  // namespace

Vec3 Panorama::direction(Vec2 pixel) const {
  const auto [left, up] = from_middle(size, pixel);
  return direction_of(heading + fov * left / size.width,
                      (top + bottom) / 2 + (top - bottom) * up / size.height);
}

Vec2 Birdseye::floor_point(Vec2 pixel) const {
  const auto [left, up] = from_middle(size, pixel);
  return centre + metres_per_pixel * Vec2{up, left};
}

Vec2 Birdseye::pixel(Vec2 floor_point) const {
  const auto [up, left] = (floor_point - centre) / metres_per_pixel;
  return from_middle(size, {left, up});
}

Vec3 Perspective::direction(Vec2 pixel) const {
  const auto [left, up] = 2 * std::tan(fov / 2) / size.width * from_middle(size, pixel);
  const Vec2 tilted = turned({1, up}, towards(elevation));
  const Vec2 level = turned({tilted.x, left}, towards(heading));
  return unit({level.x, level.y, tilted.y});
}

PixelMap map_of(const Camera& camera, const Panorama& view, Executor& executor) {
  return map_directions(camera, view, executor);
}

PixelMap map_of(const Camera& camera, const Perspective& view, Executor& executor) {
  return map_directions(camera, view, executor);
}

PixelMap map_of(const Camera& camera, const Birdseye& view, Executor& executor) {
  return map_points(camera, view.size, executor, [&](Vec2 pixel) {
    const Vec2 point = view.floor_point(pixel);
    return Vec3{point.x, point.y, 0};
  });
}

}  // namespace ocellus
