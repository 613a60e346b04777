#include "ocellus/sim/preview.hpp"

#include <algorithm>

#include "draw.hpp"

namespace ocellus::sim {

Rendering preview(const Field& field, const PlainRig& rig, Executor& executor) {
  World world = draw_world(field, View::kMirror, rig.size, 1);
  Mirror mirror = rig.mirror;
  mirror.backing = grey(0.02F);
  if (!mirror.flaws) mirror.flaws.emplace();
  world.camera = level_mirror_camera(rig.size, rig.height);
  world.camera.optics = mirror;

  const auto drum = [](double height, double radius, float shade) {
    return Solid{Drum{{}, static_cast<float>(height), static_cast<float>(radius)}, {grey(shade)}};
  };
  world.robot_radius = rig.robot_radius;
  world.body = {drum(rig.body_height, rig.robot_radius, 0.25F),
                drum(rig.height - mirror.distance, rig.lens_radius, 0.01F)};
  world.hall.corner.z = std::max(world.hall.corner.z, static_cast<float>(1.5 * rig.height));
  const Color cast = world.lighting.ambient;
  world.sensor = {.gain = {cast.y / cast.x, 1, cast.y / cast.z}};

  const Vec2 corner = floor_corner(world);
  Moment moment{.robot = {{-0.5 * corner.x, -0.15 * corner.y}},
                .others = {{{0.2 * corner.x, -0.5 * corner.y}}}};
  if (!world.field.movables.empty()) {
    moment.balls = {{0, moment.robot.position + rig.robot_radius * Vec2{3.2, 1.2}}};
  }
  return render(world, moment, executor);
}

}  // namespace ocellus::sim
