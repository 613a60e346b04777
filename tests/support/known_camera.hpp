#pragma once

#include "ocellus/robot/profile.hpp"
#include "ocellus/sim/render.hpp"

// Worlds whose cameras are known without calibrating, and a field with no lines.
namespace ocellus::test {

inline constexpr Label kRed = 3;
inline constexpr Label kPurple = 6;

/// A board, a beacon of two colours and a poster.
inline Field room() {
  return {.colors = {{"floor", "green"},
                     {"wall", "white"},
                     {"red", "red"},
                     {"yellow", "yellow"},
                     {"blue", "blue"},
                     {"purple", "purple"}},
          .floor = {1, Vec2{4, 3}},
          .walls = Walls{2, 0.4},
          .landmarks = {{"board", kRed, {1.1, -0.5}, {1.2, 0}, 0, 0.3},
                        {"foot", 4, {-1.3, -0.7}, {-1.15, -0.9}, 0, 0.15},
                        {"head", 5, {-1.3, -0.7}, {-1.15, -0.9}, 0.15, 0.3},
                        {"poster", kPurple, {-0.6, 1.5}, {-0.2, 1.5}, 0.12, 0.32}}};
}

/// With a pinhole that looks ahead, or a level mirror whose slope grows evenly.
inline sim::World world_with_known_camera(const Field& field, View view, std::uint64_t seed) {
  const Size size = view == View::kMirror ? Size{280, 280} : Size{208, 160};
  sim::World world = sim::draw_world(field, view, size, seed);
  const auto radius = static_cast<float>(world.robot_radius);
  const Vec2 centre{size.width / 2.0, size.height / 2.0};
  if (view == View::kMirror) {
    const sim::Mirror mirror{.profile = sim::MirrorProfile::kListed,
                             .radius = 0.25 * radius,
                             .distance = 0.75 * radius,
                             .rim_px = 138,
                             .slopes = {0, 0.8}};
    world.camera = {size, centre, mirror, {0, 0, 2.5F * radius}, {0, 0, -1}, {0, 1, 0}, {-1, 0, 0}};
  } else {
    world.camera = {size,
                    centre,
                    sim::Lens{190},
                    {0.8F * radius, 0, 1.8F * radius},
                    {0.96F, 0, -0.28F},
                    {0, -1, 0},
                    {-0.28F, 0, -0.96F}};
  }
  world.body = {{sim::Drum{{}, 0.5F * radius, radius}, {sim::grey(0.05F)}}};
  return world;
}

inline CameraSetup known_camera(const sim::World& world) {
  const sim::Camera& camera = world.camera;
  const auto exact = [](sim::Vec3 v) { return Vec3{v.x, v.y, v.z}; };
  CameraSetup setup{
      .view = world.view,
      .size = camera.size,
      .hidden = sim::render(world, {}).truth.hidden,
      .placement = Placement{
          {exact(camera.position), {exact(camera.right), exact(camera.down), exact(camera.axis)}}}};
  if (const auto* lens = std::get_if<sim::Lens>(&camera.optics)) {
    setup.optics = Pinhole{{lens->focal_px, lens->focal_px, camera.centre}};
    return setup;
  }
  const auto& mirror = std::get<sim::Mirror>(camera.optics);
  ProfiledMirror optics{.centre = camera.centre, .distance = mirror.distance};
  for (int i = 0; i <= 16; ++i) {
    optics.radii.push_back(mirror.radius * i / 16);
    optics.slopes.push_back(mirror.slopes.back() * i / 16);
    optics.heights.push_back(optics.radii.back() * optics.slopes.back() / 2);
  }
  optics.focal = mirror.rim_px / optics.rim_px();
  setup.optics = optics;
  return setup;
}

}  // namespace ocellus::test
