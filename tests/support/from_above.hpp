#pragma once

#include <algorithm>
#include <vector>

#include "ocellus/core/random.hpp"
#include "ocellus/field/teams.hpp"
#include "rendered.hpp"

// Rendered robots seen from above, and how well they are reported, for tests and benchmarks.
namespace ocellus::test {

/// A moment with so many robots, all over the floor. They may touch, but leave the ball clear.
inline sim::Moment crowd(const sim::World& world, std::uint64_t number, int robots) {
  sim::Moment moment = sim::draw_moment(world, number);
  Random random(1000 * world.seed + number);
  const double room = (world.field.markers == Markers::kVsss ? 2.66 : 2) * world.robot_radius;
  const Vec2 corner = world.field.floor.size.value_or(Vec2{}) / 2 - 0.6 * room * Vec2{1, 1};
  moment.others.clear();
  while (std::ssize(moment.others) < robots) {
    const Vec2 place{random.uniform(-corner.x, corner.x), random.uniform(-corner.y, corner.y)};
    const auto touches = [&](const auto& other) { return norm(other.position - place) < room; };
    if (std::ranges::any_of(moment.others, touches) || std::ranges::any_of(moment.balls, touches)) {
      continue;
    }
    moment.others.push_back({place, random.uniform(-std::numbers::pi, std::numbers::pi)});
  }
  return moment;
}

/// The same venue, with the camera over a half or a quarter. Over a half of the length it is
/// turned, so that +x leads up the image.
inline sim::World over_part(sim::World world, FieldPart part) {
  sim::Camera& camera = world.camera;
  const Vec2 floor = world.field.floor.size.value_or(Vec2{});
  camera.position.x += static_cast<float>(part.x * floor.x / 4);
  camera.position.y += static_cast<float>(part.y * floor.y / 4);
  if (part.x != 0 && part.y == 0) camera.down = -1 * std::exchange(camera.right, camera.down);
  if (part.x != 0) std::get<sim::Lens>(camera.optics).focal_px *= part.y != 0 ? 1.8 : 1.4;
  return world;
}

struct RobotTally {
  int robots = 0;
  int right = 0;     ///< Reported in its place with its own id.
  int wrong = 0;     ///< With another id.
  int invented = 0;  ///< Reports where no robot of that team stands.
  std::vector<double> position_errors;
  std::vector<double> heading_errors;

  void add(const sim::World& world, const sim::Moment& moment, const Scene& scene) {
    robots += static_cast<int>(moment.others.size());
    for (const SeenObject& seen : scene.objects) {
      if (!is_robot(seen.kind)) continue;
      const auto miss = [&](const Pose& pose) {
        return seen.position ? norm(pose.position - *seen.position) : 1;
      };
      const auto real = std::ranges::min_element(moment.others, {}, miss);
      const int index = static_cast<int>(real - moment.others.begin());
      if (miss(*real) > world.robot_radius || seen.kind != kRobotKinds[index % 2]) {
        ++invented;
        continue;
      }
      if (!seen.id) continue;
      ++(seen.id == sim::robot_id(world, index) ? right : wrong);
      position_errors.push_back(miss(*real));
      heading_errors.push_back(std::abs(wrapped(seen.heading.value_or(0) - real->heading)));
    }
  }
};

/// Calibrates on a few crowds, with the camera's height measured.
inline Result<Calibration> calibrate_overhead(const sim::World& world, const Field& field,
                                              int frames, int robots,
                                              const OverheadOptions& options = {}) {
  std::vector<RgbImage> images(frames);
  for (int i = 0; i < frames; ++i) images[i] = sim::render(world, crowd(world, i, robots)).frame;
  return calibrate(
      field, images,
      {.view = View::kOverhead, .height = world.camera.position.z, .overhead = options});
}

}  // namespace ocellus::test
