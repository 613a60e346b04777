#include "ocellus/vision/floor_map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ocellus {
namespace {

// Where the ray meets the floor, times z. Not a number if there is no ray.
Vec3 homogeneous(const Camera& camera, Vec2 pixel) {
  const std::optional<Ray> ray = camera.ray(pixel);
  if (!ray) return {0, 0, std::numeric_limits<double>::quiet_NaN()};
  const auto& [from, way] = *ray;
  return {from.z * way.x - from.x * way.z, from.z * way.y - from.y * way.z, -way.z};
}

std::optional<FloorMark> mark_of(Vec3 point, Vec3 along, Vec3 across) {
  constexpr double kLeastDip = 0.015;  // Nearer to the horizon, a pixel spans most of the distance.
  if (!(point.z > kLeastDip) || std::isnan(along.z + across.z)) return std::nullopt;
  const Vec2 at = Vec2{point.x, point.y} / point.z;
  const auto shift = [&](Vec3 by) { return (Vec2{by.x, by.y} - by.z * at) / point.z; };
  return FloorMark{at, shift(along), shift(across)};
}

}  // namespace

FloorMap::FloorMap(const Camera& camera)
    : spacing_(std::max(2.0, std::min(camera.size.width, camera.size.height) / 100.0)) {
  nodes_.reset({static_cast<int>(camera.size.width / spacing_) + 2,
                static_cast<int>(camera.size.height / spacing_) + 2});
  for (int y = 0; y < nodes_.height(); ++y) {
    for (int x = 0; x < nodes_.width(); ++x) {
      const Vec3 node = homogeneous(camera, {x * spacing_, y * spacing_});
      nodes_(x, y) = {static_cast<float>(node.x), static_cast<float>(node.y),
                      static_cast<float>(node.z)};
    }
  }
}

std::optional<FloorMark> FloorMap::mark(Vec2 pixel, Vec2 along) const {
  const Vec2 place = pixel / spacing_;
  const int x = static_cast<int>(place.x);
  const int y = static_cast<int>(place.y);
  if (!nodes_.size().contains(x, y) || !nodes_.size().contains(x + 1, y + 1)) return std::nullopt;
  const auto node = [&](int right, int down) {
    const std::array<float, 3>& values = nodes_(x + right, y + down);
    return Vec3{values[0], values[1], values[2]};
  };
  const Vec3 top = node(1, 0) - node(0, 0);
  const Vec3 twist = node(1, 1) - node(0, 1) - top;
  const Vec3 rightward = top + (place.y - y) * twist;
  const Vec3 downward = node(0, 1) - node(0, 0) + (place.x - x) * twist;
  const auto shift = [&](Vec2 way) {
    return (way.x / spacing_) * rightward + (way.y / spacing_) * downward;
  };
  return mark_of(node(0, 0) + (place.x - x) * top + (place.y - y) * downward, shift(along),
                 shift(left_of(along)));
}

void FloorMap::mark(std::span<const LinePoint> points, std::optional<double> line_width,
                    std::vector<FloorMark>& marks) const {
  marks.clear();
  for (const LinePoint& point : points) {
    const std::optional<FloorMark> found = mark(point.pixel, point.along);
    if (found && (!line_width || could_be_paint(point, *found, *line_width))) {
      marks.push_back(*found);
    }
  }
}

bool could_be_paint(const LinePoint& point, const FloorMark& mark, double line_width) {
  const double expected = line_width / mark.pixel();
  return std::min(point.strength, 1.0) * point.width > 0.2 * expected &&
         point.width < 3 * expected + 8;
}

std::optional<FloorMark> floor_mark(const Camera& camera, Vec2 pixel, Vec2 along) {
  const Vec3 point = homogeneous(camera, pixel);
  return mark_of(point, homogeneous(camera, pixel + along) - point,
                 homogeneous(camera, pixel + left_of(along)) - point);
}

}  // namespace ocellus
