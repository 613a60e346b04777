#include "draw.hpp"
#include "hall.hpp"
#include "ocellus/field/robot_size.hpp"
#include "paint.hpp"
#include "props.hpp"
#include "robots.hpp"

namespace ocellus::sim {

World draw_world(const Field& field, View view, Size size, std::uint64_t seed,
                 const WorldOptions& options) {
  // Each part has a sequence of its own, so that an option for one leaves the others as they were.
  std::uint64_t stream = 0;
  Chance chance(seed, stream);
  const auto fresh = [&]() -> Chance& { return chance = Chance(seed, ++stream); };

  World world{.seed = seed, .options = options, .field = with_all_sizes(field), .view = view};
  world.robot_radius = usual_robot_size(field.markers, *world.field.floor.size).radius;
  world.carpet_grain = chance.between(0.05, 0.3);
  world.paints = draw_paints(world.field, fresh());
  world.hall = draw_hall(floor_corner(world), fresh());
  world.lighting = draw_lighting(world, fresh());
  world.camera = draw_camera(world, size, fresh());
  world.sensor = draw_sensor(world, fresh());
  world.body = draw_body(world, fresh());
  add_walls(world, world.scenery);
  add_landmarks(world, world.scenery);
  add_onlookers(world, fresh(), world.scenery);
  return world;
}

}  // namespace ocellus::sim
