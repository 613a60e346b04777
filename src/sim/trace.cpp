#include "trace.hpp"

#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace.cpp"
#include <hwy/foreach_target.h>

#include "carpet-inl.hpp"
#include "hall-inl.hpp"
#include "shapes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::sim::HWY_NAMESPACE {
namespace {

Vec3s turned(const Vec3s& v, Vec2 heading) {
  const Vec3 ahead = above(heading, 0);
  return {v.x * ahead.x - v.y * ahead.y, v.x * ahead.y + v.y * ahead.x, v.z};
}

Rays on_field(const Stage& stage, const Vec3s& origin, const Vec3s& direction) {
  return {stage.position + turned(origin, stage.heading), turned(direction, stage.heading)};
}

/// Whether any ray of the beam can touch each capsule, whose ends count from the beam's origin. It
/// may wrongly say yes, but never no.
Bools may_meet(const Beam& beam, const Vec3s& direction, const Vec3s& from, const Vec3s& to,
               Floats radius) {
  const Floats farthest = max(dot(from, direction), dot(to, direction));
  const Floats reach = radius + beam.slack;

  // Seen along the beam, the capsule's axis is a segment, and the beam at its widest is a disc.
  const Vec3s start = from - dot(from, direction) * direction;
  const Vec3s along = to - dot(to, direction) * direction - start;
  const Floats share = -dot(start, along) / max(dot(along, along), 1e-12F);
  const Vec3s gap = start + clamp(share, 0, 1) * along;
  const float tangent = beam.angle * (1 + 0.6F * beam.angle * beam.angle);  // Never too small.
  const Floats width = reach + tangent * (farthest + reach);
  return (Floats(beam.angle) > 1) | ((farthest >= -reach) & (dot(gap, gap) <= width * width));
}

void list_solids(const Stage& stage, const Beam& beam, std::vector<std::int32_t>& solids) {
  const Rays middle = on_field(stage, beam.middle.origin, beam.middle.direction);
  const auto all = static_cast<int>(stage.solids.size());
  solids.clear();
  for (int first = 0; first < all; first += kLanes) {
    const Stage::Hulls& hulls = stage.hulls[first / kMostLanes];
    const int i = first % kMostLanes;
    const Bools met = may_meet(beam, middle.direction, load(hulls.from, i) - middle.origin,
                               load(hulls.to, i) - middle.origin, load(&hulls.radius[i]));
    std::array<std::int32_t, kLanes> found;
    const int count =
        list_lanes(met & (counting_from(first) < static_cast<float>(all)), first, found.data());
    solids.insert(solids.end(), found.begin(), found.begin() + count);
  }
}

/// Blinn's highlight, to the power of 64.
Floats highlight(const Vec3s& normal, const Vec3s& to_lamp, const Vec3s& view) {
  const Floats facing = dot(normal, unit(to_lamp - view));
  Floats strength = select(facing >= 0.85F, facing, 0);
  for (int i = 0; i < 6; ++i) strength = strength * strength;
  return strength;
}

Colors past_hard_shadow(const World& world, const Colors& light, const Vec3s& point) {
  const auto& shadow = world.lighting.hard_shadow;
  if (!shadow) return light;
  const Floats depth = (dot(point, above(shadow->normal, 0)) - static_cast<float>(shadow->offset)) *
                       static_cast<float>(1 / (0.2 * world.robot_radius));
  return mix(light, shadow->passed * light, clamp(depth, 0, 1));
}

/// For the lanes in which `met` is a solid's index.
Spots look_at_solids(const Stage& stage, Floats met, const Vec3s& point, const Vec3s& view) {
  Vec3s normal = Vec3{};
  Colors paint = Color{};
  Floats gloss = 0;
  Floats label = kUnknown;
  Bools glows = met < met;
  for (Floats left = met; any(left >= 0);) {
    const float index = most(left);
    const Bools these = equal(met, index);
    const Solid& solid = stage.solids[static_cast<int>(index)];
    normal = select(these, normal_at(solid, point), normal);
    paint = select(these, solid.material.color, paint);
    gloss = select(these, solid.material.gloss, gloss);
    label = select(these, solid.material.label, label);
    if (solid.material.glows) glows = glows | these;
    left = select(these, -1, left);
  }
  normal = select(dot(normal, view) > 0, -1, 1) * normal;

  // What faces down is lit by the floor, and takes on some of its colour.
  const World& world = *stage.world;
  const Color bounced = world.paints[world.field.floor.color] + grey(0.1F);
  Colors diffuse = mix(bounced, grey(1), min(1, 0.85F + 0.7F * normal.z)) * world.lighting.ambient;
  Colors glint = Color{};
  for (const Lamp& lamp : world.lighting.lamps) {
    const Colors light = light_from(lamp, point, normal);
    diffuse = diffuse + light;
    if (any(gloss > 0))
      glint = glint + highlight(normal, unit(lamp.position - point), view) * light;
  }
  return {select(glows, paint, past_hard_shadow(world, paint * diffuse + gloss * glint, point)),
          label};
}

void trace_bundle(const Stage& stage, const Bundle& bundle, std::span<const std::int32_t> solids,
                  float pixel_angle, Samples& samples) {
  const World& world = *stage.world;
  const Vec3 corner = stage.carpet.corner;
  const auto* const mirror = std::get_if<Mirror>(&world.camera.optics);
  for (int i = 0; i < bundle.count; i += kLanes) {
    const Rays rays = on_field(stage, load(bundle.origin, i), load(bundle.direction, i));
    const Floats beyond_rim = load(&bundle.beyond_rim[i]);
    const Bools in_view = beyond_rim < 0;

    Floats nearest = select(rays.direction.z < 0, -rays.origin.z / rays.direction.z, kMiss);
    Floats surface = kHallSurface;
    if (any(in_view)) {
      for (const std::int32_t index : solids) {
        const Floats distance = distance_along(rays, stage.solids[index]);
        surface = select(distance < nearest, static_cast<float>(index), surface);
        nearest = min(distance, nearest);
      }
    }
    const Vec3s point = point_at(rays, nearest);
    surface = select(in_view, surface, kRimSurface);
    const Bools on_carpet = equal(surface, kHallSurface) & between(point.x, -corner.x, corner.x) &
                            between(point.y, -corner.y, corner.y);
    surface = select(on_carpet, kCarpetSurface, surface);

    Spots seen{Color{}, kUnknown};
    if (any(surface >= 0)) seen = look_at_solids(stage, surface, point, rays.direction);
    if (any(on_carpet)) {
      const Spots spots = look_at_carpet(stage.carpet, world, point, rays.direction,
                                         nearest * pixel_angle, on_carpet);
      seen.light = select(on_carpet, past_hard_shadow(world, spots.light, point), seen.light);
      seen.label = select(on_carpet, spots.label, seen.label);
    }
    Bools in_hall = equal(surface, kHallSurface);
    if (mirror != nullptr) {
      const Bools on_rim = (!in_view) & (beyond_rim < static_cast<float>(0.015 * mirror->rim_px));
      const Bools past_rim = !(in_view | on_rim);
      seen.light = select(on_rim, 0.3F * world.lighting.ambient, seen.light);
      if (mirror->backing) {
        seen.light = select(past_rim, *mirror->backing * world.lighting.ambient, seen.light);
      } else {
        in_hall = in_hall | past_rim;
      }
    }
    if (any(in_hall)) seen.light = select(in_hall, hall_light(world, rays, in_hall), seen.light);

    store(seen.light, samples.light, i);
    store(surface, &samples.surface[i]);
    store(seen.label, &samples.label[i]);
  }
}

}  // namespace
}  // namespace ocellus::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ocellus::sim {

HWY_EXPORT(list_solids);
HWY_EXPORT(trace_bundle);

void find_solids(const Stage& stage, const Beam& beam, std::vector<std::int32_t>& solids) {
  HWY_DYNAMIC_DISPATCH(list_solids)(stage, beam, solids);
}

void trace(const Stage& stage, const Bundle& bundle, std::span<const std::int32_t> solids,
           float pixel_angle, Samples& samples) {
  HWY_DYNAMIC_DISPATCH(trace_bundle)(stage, bundle, solids, pixel_angle, samples);
}

}  // namespace ocellus::sim
#endif
