// The walls, floor and ceiling of the hall.

#if defined(OCELLUS_SIM_HALL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCELLUS_SIM_HALL_INL
#undef OCELLUS_SIM_HALL_INL
#else
#define OCELLUS_SIM_HALL_INL
#endif

#include "hall.hpp"
#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::sim::HWY_NAMESPACE {

inline Colors wall_light(const World& world, Floats along, Floats height, std::uint32_t salt,
                         Floats wall) {
  constexpr Color kDaylight{2.2F, 2.6F, 3.2F};
  constexpr float kPatchy = 0.22F;
  // Small patches lie over large ones. Each column is shifted, so that no rows line up.
  Floats pick = 1;
  Bools window = pick < 0;
  for (const float per_storey : {9.0F, 2.7F}) {
    const float per_metre = per_storey / world.hall.corner.z;
    const Floats column = floor(along * per_metre);
    const Floats row = floor(height * per_metre + cell_noise(column, 0, ++salt, wall));
    pick = select(pick < kPatchy, pick, cell_noise(column, row, ++salt, wall));
    if (per_storey < 3) window = (pick > 0.85F) & equal(row, 2);
  }
  Colors paint = world.hall.walls;
  if (any(pick < kPatchy)) {
    const auto& [red, green, blue] = patch_paints();
    const Floats patch = min(pick, kPatchy) * 1160;
    paint = select(
        pick < kPatchy,
        {look_up(red.data(), patch), look_up(green.data(), patch), look_up(blue.data(), patch)},
        paint);
  }
  return select(window, kDaylight, paint * (world.lighting.ambient + grey(0.25F)));
}

inline Colors ceiling_light(const World& world, const Vec3s& point, std::uint32_t salt) {
  constexpr Color kLamp = grey(5);
  const Floats pick = cell_noise(floor(point.x * 1.2F), floor(point.y * 4), salt);
  return select(pick < 0.06F, kLamp,
                (0.7F + 0.3F * pick) * world.hall.walls * world.lighting.ambient);
}

inline Colors tile_light(const World& world, const Vec3s& point, std::uint32_t salt) {
  Colors light = world.lighting.ambient;
  for (const Lamp& lamp : world.lighting.lamps)
    light = light + light_from(lamp, point, Vec3{0, 0, 1});
  const Floats tile = cell_noise(floor(point.x * 3), floor(point.y * 3), salt);
  return (0.85F + 0.3F * tile) * world.hall.floor * light;
}

inline Floats distance_to_exit(Floats origin, Floats direction, float low, float high) {
  return select(equal(direction, 0), 1e6F, (select(direction > 0, high, low) - origin) / direction);
}

/// What the `wanted` rays see of the hall, if they meet nothing else.
inline Colors hall_light(const World& world, const Rays& rays, Bools wanted) {
  const Vec3 corner = world.hall.corner;
  const Floats to_end = distance_to_exit(rays.origin.x, rays.direction.x, -corner.x, corner.x);
  const Floats to_side = distance_to_exit(rays.origin.y, rays.direction.y, -corner.y, corner.y);
  const Floats to_level = distance_to_exit(rays.origin.z, rays.direction.z, 0, corner.z);
  const Floats to_wall = min(to_end, to_side);
  const Vec3s point = point_at(rays, min(to_wall, to_level));
  const auto salt = static_cast<std::uint32_t>(world.seed) * 64;

  Colors light = Color{};
  const Bools on_wall = to_wall <= to_level;
  if (any(wanted & on_wall)) {
    const Bools on_end = to_end < to_side;
    const Floats wall = select(on_end, select(point.x > 0, 8, 16), select(point.y > 0, 24, 32));
    light = wall_light(world, select(on_end, point.y, point.x), point.z, salt, wall);
  }
  const Bools on_ceiling = (rays.direction.z > 0) & !on_wall;
  if (any(wanted & on_ceiling))
    light = select(on_ceiling, ceiling_light(world, point, salt), light);
  const Bools on_tiles = !(on_wall | on_ceiling);
  if (any(wanted & on_tiles)) light = select(on_tiles, tile_light(world, point, salt), light);
  return light;
}

}  // namespace ocellus::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
