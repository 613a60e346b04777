#include "hall.hpp"

#include <algorithm>
#include <array>

#include "paint.hpp"

namespace ocellus::sim {
namespace {

constexpr Color kDaylight{2.2F, 2.6F, 3.2F};
constexpr Color kCeilingLamp = grey(5);

/// Posters of every hue, dark doors and pale boards.
const auto kPatchPaints = [] {
  Chance chance(0, 0);
  std::array<Color, 256> paints;
  for (Color& paint : paints) {
    paint = chance.happens(0.55) ? draw_vivid(chance) : draw_drab(chance, 0.1, 1);
  }
  return paints;
}();

Color wall_light(const World& world, float along, float height, std::uint32_t salt) {
  const Color light = world.lighting.ambient + grey(0.25F);
  // Small patches lie over large ones. Each column is shifted, so that no rows line up.
  for (const float per_storey : {9.0F, 2.7F}) {
    const float per_metre = per_storey / world.hall.corner.z;
    const int column = cell_of(along * per_metre);
    const int row = cell_of(height * per_metre + cell_noise(column, 0, ++salt));
    const float pick = cell_noise(column, row, ++salt);
    if (pick < 0.22F) return kPatchPaints[static_cast<int>(pick * 1160)] * light;
    if (pick > 0.85F && row == 2 && per_storey < 3) return kDaylight;
  }
  return world.hall.walls * light;
}

Color ceiling_light(const World& world, Vec3 point, std::uint32_t salt) {
  const float pick = cell_noise(cell_of(point.x * 1.2F), cell_of(point.y * 4), salt);
  return pick < 0.06F ? kCeilingLamp
                      : (0.7F + 0.3F * pick) * world.hall.walls * world.lighting.ambient;
}

float distance_to_exit(float origin, float direction, float low, float high) {
  if (direction == 0) return 1e6F;
  return ((direction > 0 ? high : low) - origin) / direction;
}

}  // namespace

Hall draw_hall(Vec2 floor_corner, Chance& chance) {
  const Vec2 corner = floor_corner + Vec2{chance.uniform(1.5, 4), chance.uniform(1.5, 4)};
  const double height = std::max(2.4, 0.8 * floor_corner.x) * chance.uniform(1, 1.3);
  const auto wood_or_drab = [&](double least_value) {
    const Color wood = paint_of(chance.uniform(25, 50), 0.4, 0.7);
    return chance.happens(0.35) ? wood : draw_drab(chance, least_value, 0.85);
  };
  return {above(corner, height), wood_or_drab(0.25), wood_or_drab(0.45)};
}

Color hall_light(const World& world, const Ray& ray) {
  const Vec3 corner = world.hall.corner;
  const float to_end = distance_to_exit(ray.origin.x, ray.direction.x, -corner.x, corner.x);
  const float to_side = distance_to_exit(ray.origin.y, ray.direction.y, -corner.y, corner.y);
  const float to_level = distance_to_exit(ray.origin.z, ray.direction.z, 0, corner.z);
  const Vec3 point = ray.at(std::min({to_end, to_side, to_level}));
  const auto salt = static_cast<std::uint32_t>(world.seed) * 64;

  if (to_level < std::min(to_end, to_side)) {
    if (ray.direction.z > 0) return ceiling_light(world, point, salt);
    const float tile = cell_noise(cell_of(point.x * 3), cell_of(point.y * 3), salt);
    return (0.85F + 0.3F * tile) * world.hall.floor * light_on(world.lighting, point, {0, 0, 1});
  }
  return to_end < to_side ? wall_light(world, point.y, point.z, salt + (point.x > 0 ? 8 : 16))
                          : wall_light(world, point.x, point.z, salt + (point.y > 0 ? 24 : 32));
}

}  // namespace ocellus::sim
