#include "ocellus/optics/camera.hpp"

namespace ocellus {

std::optional<Ray> Camera::ray(Vec2 pixel) const {
  const std::optional<Ray> own = ray_of(optics, pixel);
  if (!own) return std::nullopt;
  return Ray{mounting.position + mounting.axes * own->origin, mounting.axes * own->direction};
}

std::optional<Vec2> Camera::pixel(Vec3 point) const {
  return pixel_of(optics, transposed(mounting.axes) * (point - mounting.position));
}

std::optional<Vec2> Camera::floor_point(Vec2 pixel, double height) const {
  const std::optional<Ray> seen = ray(pixel);
  if (!seen) return std::nullopt;
  const double distance = (height - seen->origin.z) / seen->direction.z;
  if (!(distance > 0) || std::isinf(distance)) return std::nullopt;
  const Vec3 point = seen->at(distance);
  return Vec2{point.x, point.y};
}

}  // namespace ocellus
