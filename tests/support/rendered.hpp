#pragma once

#include <vector>

#include "ocellus/robot/calibrator.hpp"
#include "ocellus/robot/vision.hpp"
#include "ocellus/sim/score.hpp"

// Calibrating and scoring on rendered frames, for tests and benchmarks. Only frames reach the
// learner.
namespace ocellus::test {

inline std::vector<RgbImage> render_frames(const sim::World& world, int count,
                                           sim::BallPlace ball = sim::BallPlace::kNearby) {
  std::vector<RgbImage> frames(count);
  for (int i = 0; i < count; ++i) {
    frames[i] = sim::render(world, sim::draw_moment(world, i, ball)).frame;
  }
  return frames;
}

inline Result<Calibration> calibrate(const Field& field, std::span<const RgbImage> frames,
                                     const CalibrationOptions& options = {},
                                     const Profile* previous = nullptr) {
  Calibrator calibrator(field, options);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (Result<> added = calibrator.add(view_of(frames[i]), fmt::format("frame {}", i)); !added) {
      return fail(added.error());
    }
  }
  return calibrator.finish(previous);
}

inline Result<Calibration> calibrate_colors(const Field& field, std::span<const RgbImage> frames,
                                            CalibrationOptions options = {},
                                            const Profile* previous = nullptr) {
  options.colors_only = true;
  return calibrate(field, frames, options, previous);
}

/// Adds the result on moments that `render_frames` never shows.
inline void score_new_frames(const sim::World& world, const Profile& profile, int count,
                             sim::BallPlace ball, sim::Score& score) {
  Vision vision(profile, {.stills = true});
  for (int i = 0; i < count; ++i) {
    const sim::Rendering rendering =
        sim::render(world, sim::draw_moment(world, 1000 + score.frames, ball));
    const Scene& scene = *vision.process(view_of(rendering.frame), 0).value();
    score.add(rendering.truth, vision.labels(view_of(rendering.frame)), scene.objects);
  }
}

}  // namespace ocellus::test
