#include <fmt/core.h>

#include "benches.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/sim/simulator.hpp"
#include "race.hpp"

namespace ocellus::bench {
namespace {

/// The mean over several worlds, in each of which the robot drives in a circle.
Result<double> seconds_a_frame(const Field& field, View view, Size size) {
  constexpr int kWorlds = 6;
  constexpr int kCycles = 200;
  int frames = 0;
  const double start = thread_seconds();
  for (int seed = 0; seed < kWorlds; ++seed) {
    const sim::World world = sim::draw_world(field, view, size, seed, {.home_made = seed % 2 == 1});
    sim::Simulator simulator(world, sim::draw_moment(world, 0),
                             sim::draw_physique(sim::Wheels::kFourOmni, world.robot_radius, seed));
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      const double now = cycle / sim::kFrameRate;
      const Result<Senses> senses = simulator.body().sense(now);
      if (!senses) return fail(senses.error());
      if (senses->frame) ++frames;
      if (Result<> sent = simulator.body().drive({0.1, 0, 1}, now); !sent)
        return fail(sent.error());
    }
  }
  return (thread_seconds() - start) / frames;
}

}  // namespace

Result<> bench_simulator() {
  const Result<Field> field = preset_field("rcj-2026");
  if (!field) return fail(field.error());
  fmt::print("\nMilliseconds for a simulated frame\n{:>9} {:>8} {:>8}\n", "size", "forward",
             "mirror");
  for (const Size size : {Size{208, 160}, Size{320, 240}, Size{640, 480}}) {
    fmt::print("{:>5}x{}", size.width, size.height);
    for (const View view : {View::kForward, View::kMirror}) {
      const Result<double> seconds = seconds_a_frame(*field, view, size);
      if (!seconds) return fail(seconds.error());
      fmt::print(" {:>8.2f}", 1e3 * *seconds);
    }
    fmt::print("\n");
  }
  return {};
}

}  // namespace ocellus::bench
