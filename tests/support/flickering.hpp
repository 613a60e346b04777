#pragma once

#include "ocellus/color/segmenter.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/sim/simulator.hpp"
#include "ocellus/vision/flicker.hpp"
#include "ocellus/vision/floor_outline.hpp"
#include "support/rendered.hpp"

// A simulated robot under lamps that may flicker, for tests and benchmarks.
namespace ocellus::test {

class FlickerRig {
 public:
  FlickerRig(const sim::World& world, const Profile& profile, const sim::Flicker& flicker)
      : simulator(world, sim::draw_moment(world, 50),
                  sim::draw_physique(sim::Wheels::kThreeOmni, world.robot_radius, world.seed),
                  {.flicker = flicker}),
        segmenter_(profile.palette.table, profile.camera.hidden, {}),
        floor_(profile.field.floor.color) {}

  /// Runs for a while, and returns the first diagnosis if there is any.
  std::optional<FlickerDiagnosis> watch(double seconds, const Twist& command) {
    for (const double end = now + seconds; now < end;) {
      if (!simulator.body().drive(command, now)) break;
      const Senses senses = simulator.body().sense(now += 1 / sim::kFrameRate).value();
      if (!senses.frame) continue;
      const ImageView& image = senses.frame->image;
      segmenter_.sample(image, FloorOutline::step_for(image.size), grid_);
      if (auto found = watch_.update(image, senses.frame->time, grid_, floor_)) return found;
    }
    return std::nullopt;
  }

  sim::Simulator simulator;
  double now = 0;

 private:
  Segmenter segmenter_;
  Label floor_;
  LabelImage grid_;
  FlickerWatch watch_;
};

}  // namespace ocellus::test
