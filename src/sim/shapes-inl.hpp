// Where rays meet solids.

#if defined(OCELLUS_SIM_SHAPES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCELLUS_SIM_SHAPES_INL
#undef OCELLUS_SIM_SHAPES_INL
#else
#define OCELLUS_SIM_SHAPES_INL
#endif

#include <limits>

#include "lanes-inl.hpp"
#include "ocellus/sim/solid.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::sim::HWY_NAMESPACE {

inline constexpr float kMiss = std::numeric_limits<float>::infinity();

/// The first root of |offset + t * direction| = radius, if it lies ahead.
inline Floats enter_round(const Vec3s& offset, const Vec3s& direction, float radius) {
  const Floats per_square = 1 / dot(direction, direction);
  // Measuring from the closest approach stays accurate for small things far away.
  const Floats closest = -dot(offset, direction) * per_square;
  const Vec3s gap = offset + closest * direction;
  const Floats depth = radius * radius - dot(gap, gap);
  if (!any(depth >= 0)) return kMiss;
  const Floats t = closest - sqrt(max(depth, 0) * per_square);
  return select((depth >= 0) & (t > 0), t, kMiss);
}

inline Floats enter_ball(const Rays& rays, Vec3 centre, float radius) {
  return enter_round(rays.origin - centre, rays.direction, radius);
}

inline Floats enter(const Rays& rays, const Capsule& capsule) {
  const auto& [from, to, radius] = capsule;
  if (from == to) return enter_ball(rays, from, radius);
  const Vec3 axis = to - from;
  const Vec3 per_length = (1 / dot(axis, axis)) * axis;
  const Vec3s offset = rays.origin - from;
  const Vec3s aside = offset - dot(offset, per_length) * axis;
  const Floats climb = dot(rays.direction, per_length);
  const Floats t = enter_round(aside, rays.direction - climb * axis, radius);
  const Bools on_side = between(dot(offset, per_length) + t * climb, 0, 1);
  const Bools near_end = ((t < kMiss) | (dot(aside, aside) <= radius * radius)) & !on_side;
  const Floats side = select(on_side, t, kMiss);
  if (!any(near_end)) return side;
  return select(near_end, min(enter_ball(rays, from, radius), enter_ball(rays, to, radius)), side);
}

/// Drums stand on something, so their undersides never show.
inline Floats enter(const Rays& rays, const Drum& drum) {
  const Vec3s offset = rays.origin - drum.base;
  const Floats to_top = (drum.height - offset.z) / rays.direction.z;
  const Vec3s at_top = level(offset + to_top * rays.direction);
  const Bools on_top = (offset.z > drum.height) & (rays.direction.z < 0) &
                       (dot(at_top, at_top) <= drum.radius * drum.radius);
  const Floats to_side = enter_round(level(offset), level(rays.direction), drum.radius);
  const Bools on_side = between(offset.z + to_side * rays.direction.z, 0, drum.height);
  return select(on_top, to_top, select(on_side, to_side, kMiss));
}

inline Floats enter(const Rays& rays, const Panel& panel) {
  const Vec3 along = panel.to - panel.from;
  const Vec3s offset = panel.from - rays.origin;
  const Floats per_slant = 1 / (rays.direction.x * along.y - rays.direction.y * along.x);
  const Floats t = (offset.x * along.y - offset.y * along.x) * per_slant;
  const Floats z = t * rays.direction.z - offset.z;
  const Floats share = (offset.x * rays.direction.y - offset.y * rays.direction.x) * per_slant;
  return select((t > 0) & between(z, 0, panel.height) & between(share, 0, 1), t, kMiss);
}

inline Floats enter(const Rays& rays, const Card& card) {
  const Vec3 along = card.to - card.from;
  const Vec3s offset = rays.origin - card.from;
  const Floats t = -offset.z / rays.direction.z;
  const Vec3s at = offset + t * rays.direction;
  const Bools inside =
      between(dot(at, along), 0, dot(along, along)) &
      between(dot(at, unit(Vec3{-along.y, along.x, 0})), -card.half_width, card.half_width);
  return select((t > 0) & inside, t, kMiss);
}

/// How far each ray goes before it enters the solid, or `kMiss`.
inline Floats distance_along(const Rays& rays, const Solid& solid) {
  // `std::visit` is not compiled for these vectors.
  if (const auto* capsule = std::get_if<Capsule>(&solid.shape)) return enter(rays, *capsule);
  if (const auto* drum = std::get_if<Drum>(&solid.shape)) return enter(rays, *drum);
  if (const auto* card = std::get_if<Card>(&solid.shape)) return enter(rays, *card);
  return enter(rays, std::get<Panel>(solid.shape));
}

/// The normal at points on the surface. A panel's may lead to either side.
inline Vec3s normal_at(const Solid& solid, const Vec3s& point) {
  if (const auto* capsule = std::get_if<Capsule>(&solid.shape)) {
    return unit(away_from(capsule->from, capsule->to - capsule->from, point));
  }
  if (const auto* drum = std::get_if<Drum>(&solid.shape)) {
    const Vec3s offset = point - drum->base;
    const Vec3s out = level(offset);
    const Bools on_top = drum->height - offset.z <= drum->radius - sqrt(dot(out, out));
    return select(on_top, Vec3{0, 0, 1}, (1 / drum->radius) * out);
  }
  if (std::holds_alternative<Card>(solid.shape)) return Vec3{0, 0, 1};
  const auto& panel = std::get<Panel>(solid.shape);
  return unit(Vec3{panel.from.y - panel.to.y, panel.to.x - panel.from.x, 0});
}

}  // namespace ocellus::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
