#pragma once

#include <algorithm>

#include "support/rendered.hpp"

// Rendered frames under several lights.
namespace ocellus::test {

/// A drawn world's own light is taken as 1,000 lux.
inline sim::Color lux(float level) { return sim::grey(level / 1000); }

inline sim::World relit(sim::World world, sim::Color factor) {
  world.lighting = sim::scaled(world.lighting, factor);
  return world;
}

/// Frame `i` is from a new place, under `lights[i % lights.size()]`.
inline std::vector<RgbImage> render_mixed(const sim::World& world,
                                          const std::vector<sim::Color>& lights, int count) {
  std::vector<RgbImage> frames(count);
  for (int i = 0; i < count; ++i) {
    frames[i] =
        sim::render(relit(world, lights[i % lights.size()]), sim::draw_moment(world, i)).frame;
  }
  return frames;
}

/// The palette that a frame taught.
inline int light_of(const Calibration& calibration, int frame) {
  const auto has_it = [&](const CalibratedLight& light) {
    return std::ranges::count(light.frames, frame) > 0;
  };
  return static_cast<int>(std::ranges::find_if(calibration.lights, has_it) -
                          calibration.lights.begin());
}

/// Of one palette alone, on new frames.
inline sim::Score score_of(Profile profile, int palette, const sim::World& world) {
  profile.palette = Palette(profile.palette_at(palette));
  profile.other_palettes.clear();
  sim::Score score(profile.field);
  score_new_frames(world, profile, 4, sim::BallPlace::kNearby, score);
  return score;
}

}  // namespace ocellus::test
