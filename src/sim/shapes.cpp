#include "shapes.hpp"

#include <algorithm>

namespace ocellus::sim {
namespace {

/// The first root of |offset + t * direction| = radius, if it lies ahead.
float enter_round(Vec3 offset, Vec3 direction, float radius) {
  const float square = dot(direction, direction);
  if (square == 0) return kMiss;
  // Measuring from the closest approach stays accurate for small things far away.
  const float closest = -dot(offset, direction) / square;
  const Vec3 gap = offset + closest * direction;
  const float depth = radius * radius - dot(gap, gap);
  if (depth < 0) return kMiss;
  const float t = closest - std::sqrt(depth / square);
  return t > 0 ? t : kMiss;
}

Vec3 level(Vec3 v) { return {v.x, v.y, 0}; }

float enter(const Ray& ray, const Capsule& capsule) {
  const auto enter_end = [&](Vec3 end) {
    return enter_round(ray.origin - end, ray.direction, capsule.radius);
  };
  if (capsule.from == capsule.to) return enter_end(capsule.from);
  const Vec3 axis = capsule.to - capsule.from;
  const Vec3 per_length = (1 / dot(axis, axis)) * axis;
  const auto across = [&](Vec3 v) { return v - dot(v, per_length) * axis; };
  const Vec3 offset = across(ray.origin - capsule.from);
  const float t = enter_round(offset, across(ray.direction), capsule.radius);
  if (t == kMiss && dot(offset, offset) > capsule.radius * capsule.radius) return kMiss;
  if (t != kMiss) {
    const float share = dot(ray.at(t) - capsule.from, per_length);
    if (share >= 0 && share <= 1) return t;
  }
  return std::min(enter_end(capsule.from), enter_end(capsule.to));
}

/// Drums stand on something, so their undersides never show.
float enter(const Ray& ray, const Drum& drum) {
  const Vec3 offset = ray.origin - drum.base;
  if (offset.z > drum.height) {
    if (ray.direction.z >= 0) return kMiss;
    const float t = (drum.height - offset.z) / ray.direction.z;
    const Vec3 on_top = level(offset + t * ray.direction);
    if (dot(on_top, on_top) <= drum.radius * drum.radius) return t;
  }
  const float t = enter_round(level(offset), level(ray.direction), drum.radius);
  const float z = offset.z + t * ray.direction.z;
  return z >= 0 && z <= drum.height ? t : kMiss;
}

float enter(const Ray& ray, const Panel& panel) {
  const Vec3 along = panel.to - panel.from;
  const Vec3 offset = panel.from - ray.origin;
  const float slant = ray.direction.x * along.y - ray.direction.y * along.x;
  if (slant == 0) return kMiss;
  const float t = (offset.x * along.y - offset.y * along.x) / slant;
  const float z = t * ray.direction.z - offset.z;
  if (t <= 0 || z < 0 || z > panel.height) return kMiss;
  const float share = (offset.x * ray.direction.y - offset.y * ray.direction.x) / slant;
  return share >= 0 && share <= 1 ? t : kMiss;
}

Vec3 outward(const Capsule& capsule, Vec3 point) {
  const Vec3 axis = capsule.to - capsule.from;
  const float share = dot(point - capsule.from, axis) / std::max(dot(axis, axis), 1e-12F);
  return unit(point - capsule.from - std::clamp(share, 0.0F, 1.0F) * axis);
}

Vec3 outward(const Drum& drum, Vec3 point) {
  const Vec3 offset = point - drum.base;
  const float from_axis = norm(level(offset));
  if (drum.height - offset.z <= drum.radius - from_axis) return {0, 0, 1};
  return (1 / drum.radius) * level(offset);
}

Vec3 outward(const Panel& panel, Vec3 /*point*/) {
  return unit({panel.from.y - panel.to.y, panel.to.x - panel.from.x, 0});
}

Capsule hull(const Capsule& capsule) { return capsule; }

Capsule hull(const Drum& drum) {
  return {drum.base, drum.base + Vec3{0, 0, drum.height}, drum.radius};
}

Capsule hull(const Panel& panel) {
  const Vec3 up{0, 0, panel.height / 2};
  return {panel.from + up, panel.to + up, up.z};
}

}  // namespace

float distance_along(const Ray& ray, const Solid& solid) {
  return std::visit([&](const auto& shape) { return enter(ray, shape); }, solid.shape);
}

Vec3 normal_at(const Solid& solid, Vec3 point, const Ray& ray) {
  const Vec3 normal =
      std::visit([&](const auto& shape) { return outward(shape, point); }, solid.shape);
  return dot(normal, ray.direction) > 0 ? -1 * normal : normal;
}

Capsule hull_of(const Solid& solid) {
  return std::visit([](const auto& shape) { return hull(shape); }, solid.shape);
}

Solid placed(Solid solid, const Pose& pose) {
  const Vec2 heading = towards(pose.heading);
  const auto move = [&](Vec3& point) { point = above(pose.position, 0) + turned(point, heading); };
  std::visit(
      [&](auto& shape) {
        if constexpr (requires { shape.base; }) {
          move(shape.base);
        } else {
          move(shape.from);
          move(shape.to);
        }
      },
      solid.shape);
  return solid;
}

}  // namespace ocellus::sim
