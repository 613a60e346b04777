#pragma once

#include "support/located.hpp"
#include "support/played.hpp"

// A mirror that is knocked while its robot circles the field, for tests and benchmarks.
namespace ocellus::test {

struct Knock {
  Vec2 slide;       ///< Of the mirror across the camera's view, in pixels.
  Vec2 lean;        ///< Of the mirror and the camera together, in radians.
  double zoom = 1;  ///< As it slides towards the camera.
};

inline sim::World knocked(sim::World world, const Knock& knock) {
  sim::Camera& camera = world.camera;
  auto& mirror = std::get<sim::Mirror>(camera.optics);
  if (!mirror.flaws) mirror.flaws.emplace();
  // The mirror really moves aside, so the camera also looks into it from another angle.
  mirror.flaws->offset = mirror.flaws->offset - mirror.radius / mirror.rim_px * knock.slide;
  camera.centre = camera.centre + knock.slide;
  mirror.rim_px *= knock.zoom;
  mirror.distance /= knock.zoom;
  const Mat3 turn = rotation({knock.lean.x, knock.lean.y, 0});
  for (sim::Vec3* axis : {&camera.axis, &camera.right, &camera.down}) {
    const Vec3 turned = turn * Vec3{axis->x, axis->y, axis->z};
    *axis = {static_cast<float>(turned.x), static_cast<float>(turned.y),
             static_cast<float>(turned.z)};
  }
  return world;
}

struct Stretch {
  Errors errors;
  std::vector<std::string> events;  ///< Those about the camera.
  int last_event_at = 0;
};

/// Plays `count` frames, in which the robot drives to and fro along 18 cm of the circle.
inline Stretch drive_about(Vision& vision, const sim::World& world, int first, int count) {
  constexpr int kPlaces = 12;
  std::vector<RgbImage> frames(kPlaces + 1);
  Stretch stretch;
  for (int i = first; i < first + count; ++i) {
    const int place = std::abs(i % (2 * kPlaces) - kPlaces);
    const sim::Moment moment = circling(world, 2 * place);
    RgbImage& frame = frames[place];
    if (frame.empty()) frame = sim::render(world, moment).frame;
    const Scene& scene = *vision.process(view_of(frame), i / 30.0).value();
    stretch.errors.add(world, moment, scene);
    for (const std::string_view event : scene.events) {
      if (!event.starts_with("camera")) continue;
      stretch.events.emplace_back(event);
      stretch.last_event_at = i - first;
    }
  }
  return stretch;
}

}  // namespace ocellus::test
