#include <algorithm>
#include <array>

#include "draw.hpp"
#include "paint.hpp"

namespace ocellus::sim {
namespace {

Vec2 middle_of(Size size) { return {(size.width - 1) / 2.0, (size.height - 1) / 2.0}; }

/// Turns two perpendicular axes in their own plane, the first towards the second.
void rotate(Vec3& first, Vec3& second, float angle) {
  const Vec3 old_first = first;
  first = std::cos(angle) * first + std::sin(angle) * second;
  second = std::cos(angle) * second - std::sin(angle) * old_first;
}

/// Nothing is mounted quite straight.
void misalign(Camera& camera, double limit, Chance& chance) {
  rotate(camera.axis, camera.right, chance.within(limit));
  rotate(camera.axis, camera.down, chance.within(limit));
  rotate(camera.right, camera.down, chance.within(limit));
}

Lens lens_covering(double half_angle, double half_side_px, double straightness) {
  return {half_side_px * straightness / std::tan(straightness * half_angle), straightness};
}

/// Tilts the camera in any direction, without turning it: nothing on a field can reveal a turn.
void lean(Camera& camera, double limit, Chance& chance) {
  const float bearing = chance.within(kPi);
  rotate(camera.right, camera.down, bearing);
  rotate(camera.axis, camera.right, chance.between(0, limit));
  rotate(camera.right, camera.down, -bearing);
}

/// A cone adds no angle of its own, so it takes a wide lens close by to see from the robot's edge
/// to the horizon.
void size_cone(Mirror& cone, Camera& camera, double robot, Chance& chance) {
  const double half_angle = chance.uniform(48, 56) * kDegree;
  cone.radius = robot * chance.uniform(0.38, 0.48);
  cone.rim_elevation = chance.uniform(-2, 4) * kDegree;
  const double slope = std::tan((kPi / 2 + cone.rim_elevation - half_angle) / 2);
  cone.distance = cone.radius * (1 / std::tan(half_angle) - slope);
  camera.position = above({}, robot * chance.uniform(1.6, 2.1));
}

Flaws draw_flaws(const Mirror& mirror, Chance& chance) {
  Flaws flaws{chance.in_ring(0, std::min(0.002, 0.1 * mirror.radius)),
              chance.in_ring(0, 1.5 * kDegree)};
  for (int i = mirror.profile == MirrorProfile::kHandFormed ? chance.count(3, 6) : 0; i > 0; --i) {
    const double radius = mirror.radius * chance.uniform(0.35, 0.9);
    flaws.dents.push_back({chance.in_ring(0.3 * mirror.radius, mirror.radius), radius,
                           radius * chance.within(0.003)});
  }
  return flaws;
}

void make_at_home(Mirror& mirror, Camera& camera, double robot, Chance& chance) {
  mirror.profile =
      std::array{MirrorProfile::kCone, MirrorProfile::kSphere, MirrorProfile::kHyperboloid,
                 MirrorProfile::kHandFormed}[chance.below(4)];
  if (mirror.profile == MirrorProfile::kCone) size_cone(mirror, camera, robot, chance);
  mirror.flaws = draw_flaws(mirror, chance);
  lean(camera, 3 * kDegree, chance);
}

void mount_mirror(Camera& camera, const World& world, Chance& chance) {
  const double robot = world.robot_radius;
  const double side = std::min(camera.size.width, camera.size.height);
  Mirror mirror{.profile = static_cast<MirrorProfile>(chance.below(4)),
                .radius = robot * chance.uniform(0.2, 0.3),
                .distance = robot * chance.uniform(0.6, 0.9),
                .rim_px = side * chance.uniform(0.44, 0.56),
                .rim_elevation = chance.uniform(3, 22) * kDegree};
  if (chance.happens(0.75)) {
    mirror.backing = chance.happens(0.7) ? draw_drab(chance, 0, 0.2) : draw_drab(chance, 0.5, 1);
  }
  const Vec2 shift = chance.in_box({0.06 * side, 0.04 * side});
  camera = level_mirror_camera(camera.size, robot * chance.uniform(1.9, 3));
  camera.centre = camera.centre + shift;
  if (world.options.home_made) {
    make_at_home(mirror, camera, robot, chance);
  } else {
    misalign(camera, 2 * kDegree, chance);
  }
  camera.optics = mirror;
}

void mount_forward(Camera& camera, const World& world, Chance& chance) {
  const double wideness =
      chance.uniform() < 0.6 ? chance.uniform(0, 0.25) : chance.uniform(0.25, 1);
  const double half_angle = std::lerp(27, 75, wideness) * kDegree;
  const double long_side = std::max(camera.size.width, camera.size.height);
  camera.optics = lens_covering(half_angle, long_side / 2, std::lerp(1, 0.2, wideness));
  camera.centre = camera.centre + chance.in_box({0.01 * long_side, 0.01 * long_side});
  camera.position = static_cast<float>(world.robot_radius) *
                    Vec3{chance.between(0.4, 0.8), 0, chance.between(1.2, 2.2)};
  camera.axis = {1, 0, 0};
  camera.right = {0, -1, 0};
  camera.down = {0, 0, -1};
  // The horizon stays in view.
  const double half_height = half_angle * camera.size.height / long_side;
  rotate(camera.axis, camera.down, chance.between(0.15 * half_height, 0.75 * half_height));
  misalign(camera, 2 * kDegree, chance);
}

void mount_overhead(Camera& camera, const World& world, Chance& chance) {
  const Vec2 corner = floor_corner(world);
  const double height = 0.97 * world.hall.corner.z;
  const double straightness = chance.uniform(0.8, 1);
  const double margin = chance.uniform(1.1, 1.25);
  const auto lens_for = [&](double half_side, int pixels) {
    return lens_covering(std::atan(margin * half_side / height), pixels / 2.0, straightness);
  };
  camera.optics = std::ranges::min(lens_for(corner.x, camera.size.width),
                                   lens_for(corner.y, camera.size.height), {}, &Lens::focal_px);
  camera.position = above(chance.in_box(0.03 * corner), height);
  camera.axis = {0, 0, -1};
  camera.right = {1, 0, 0};
  camera.down = {0, -1, 0};
  misalign(camera, 0.5 * kDegree, chance);
}

}  // namespace

Camera level_mirror_camera(Size size, double height) {
  // The top of the image is forward, and the robot's left is on its right.
  return {.size = size,
          .centre = middle_of(size),
          .position = above({}, height),
          .axis = {0, 0, -1},
          .right = {0, 1, 0},
          .down = {-1, 0, 0}};
}

Camera draw_camera(const World& world, Size size, Chance& chance) {
  Camera camera{.size = size, .centre = middle_of(size)};
  if (world.view == View::kMirror) mount_mirror(camera, world, chance);
  if (world.view == View::kForward) mount_forward(camera, world, chance);
  if (world.view == View::kOverhead) mount_overhead(camera, world, chance);
  return camera;
}

}  // namespace ocellus::sim
