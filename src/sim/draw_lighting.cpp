#include <algorithm>
#include <limits>

#include "draw.hpp"

namespace ocellus::sim {
namespace {

constexpr float kMaxUnevenness = 2.5;

struct FloorLight {
  Color mean;
  float least = std::numeric_limits<float>::max();
  float most = 0;
};

FloorLight measure(const Lighting& lighting, Vec2 corner) {
  constexpr int kSteps = 10;
  constexpr float kShare = 1.0F / ((2 * kSteps + 1) * (2 * kSteps + 1));
  FloorLight floor;
  for (int i = -kSteps; i <= kSteps; ++i) {
    for (int j = -kSteps; j <= kSteps; ++j) {
      const Vec2 place{i * corner.x / kSteps, j * corner.y / kSteps};
      const Color light = light_on(lighting, above(place, 0), {0, 0, 1});
      floor.mean += kShare * light;
      floor.least = std::min(floor.least, light.y);
      floor.most = std::max(floor.most, light.y);
    }
  }
  return floor;
}

}  // namespace

Lighting draw_lighting(const World& world, Chance& chance) {
  const Vec2 corner = floor_corner(world);
  Lighting lighting;
  for (int lamps = chance.count(2, 4); lamps > 0; --lamps) {
    const Vec2 place = chance.in_box(1.3 * corner);
    const float height = world.hall.corner.z * chance.between(0.55, 0.95);
    const Color tint = color_of_temperature(chance.uniform(2700, 6500));
    lighting.lamps.push_back({above(place, height), chance.between(0.5, 1.5) * tint});
  }

  // Light that has bounced around the hall evens the floor out, at least as far as the limit.
  const FloorLight direct = measure(lighting, corner);
  const float needed = (direct.most - kMaxUnevenness * direct.least) / (kMaxUnevenness - 1);
  const float ambient = std::max(1.05F * needed, direct.mean.y * chance.between(0.35, 0.8));
  const float scale = 1 / (direct.mean.y + ambient);
  lighting.ambient = (scale * ambient / direct.mean.y) * direct.mean;
  for (Lamp& lamp : lighting.lamps) lamp.power = scale * lamp.power;

  if (world.options.hard_shadow) {
    const Color bluish = color_of_temperature(chance.uniform(6500, 8000));
    lighting.hard_shadow = {chance.direction(), chance.within(0.25 * corner.y),
                            chance.between(0.25, 0.5) * bluish};
  }
  return lighting;
}

Sensor draw_sensor(const World& world, Chance& chance) {
  // The ambient light has the mean colour of the lamps, which white balance only partly removes.
  const Color cast = (1 / world.lighting.ambient.y) * world.lighting.ambient;
  const float removed = chance.between(0.65, 1);
  const Color balance{std::pow(cast.x, -removed) * chance.between(0.92, 1.08), 1,
                      std::pow(cast.z, -removed) * chance.between(0.92, 1.08)};
  const float exposure = std::exp2(chance.between(-0.9, 0.7));
  const bool hazy = world.view == View::kMirror && chance.happens(0.5);
  return {.gain = exposure * balance,
          .vignetting = chance.between(0.1, 0.4),
          .haze = chance.between(0, hazy ? 0.04 : 0.004),
          .blur_px = chance.between(0.5, 1.2),
          .gamma = chance.between(1.8, 2.4),
          .saturation = chance.between(0.85, 1.2),
          .noise = chance.between(2, 5)};
}

}  // namespace ocellus::sim
