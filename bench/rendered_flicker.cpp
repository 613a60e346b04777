// ocellus_flicker [WORLDS]: how often flicker is diagnosed on a simulated robot, and at what cost.

#include <fmt/core.h>

#include "ocellus/core/statistics.hpp"
#include "race.hpp"
#include "support/flickering.hpp"

namespace ocellus::test {
namespace {

struct Venue {
  sim::World world;
  Profile profile;
};

Venue venue(int seed, Size size) {
  const Field field = preset_field(seed % 4 < 2 ? "rcj-2026" : "msl").value();
  const View view = seed % 2 == 0 ? View::kMirror : View::kForward;
  const sim::World world = sim::draw_world(field, view, size, seed, {.hard_shadow = seed % 3 == 0});
  return {world, calibrate_colors(field, render_frames(world, 6)).value().profile};
}

void print_row(std::string_view name, const sim::Flicker& flicker, std::span<const Venue> venues) {
  int right = 0;
  std::vector<double> times;
  std::vector<double> depths;
  for (const Venue& each : venues) {
    for (const Twist command : {Twist{}, Twist{0.7, 0.2, 1.5}}) {
      FlickerRig rig(each.world, each.profile, flicker);
      const auto found = rig.watch(flicker.depth > 0 ? 5 : 10, command);
      if (!found) continue;
      right += std::abs(found->exposure * flicker.hertz - 1) < 1e-6 ? 1 : 0;
      times.push_back(rig.now);
      depths.push_back(found->depth);
    }
  }
  fmt::print("| {} | {} of {} | {} | {:.1f} s | {:.2f} |\n", name, times.size(), 2 * venues.size(),
             right, median(times), median(depths));
  std::fflush(stdout);
}

void print_cost(Size size, const sim::Flicker& flicker) {
  const Venue place = venue(0, size);
  Segmenter segmenter(place.profile.palette.table, place.profile.camera.hidden, {});
  constexpr int kFrames = 24;
  std::vector<RgbImage> frames;
  std::vector<LabelImage> grids(kFrames);
  sim::Moment moment = sim::draw_moment(place.world, 0);
  for (LabelImage& grid : grids) {
    ++moment.seed;
    moment.bands = {flicker.depth, 2 * std::numbers::pi * std::ssize(frames) / 3,
                    15.0 / size.height};
    frames.push_back(sim::render(place.world, moment).frame);
    segmenter.sample(view_of(frames.back()), FloorOutline::step_for(size), grid);
  }
  FlickerWatch watch;
  Vision vision(place.profile);
  const std::vector<double> times =
      bench::race({{[&](int i) {
                     watch.update(view_of(frames[i % kFrames]), i / sim::kFrameRate,
                                  grids[i % kFrames], place.profile.field.floor.color);
                   }},
                   {[&](int i) {
                     vision.process(view_of(frames[i % kFrames]), i / sim::kFrameRate).value();
                   }}});
  fmt::print("{}x{}, {}: {:.2f} us a frame, beside {:.1f} for Vision\n", size.width, size.height,
             flicker.depth > 0 ? "flickering" : "steady", times[0], times[1]);
}

void run(int worlds) {
  for (const Size size : {Size{208, 160}, Size{640, 480}}) {
    for (const double depth : {0.0, 0.3}) print_cost(size, {depth});
  }
  std::vector<Venue> venues;
  venues.reserve(worlds);
  for (int seed = 0; seed < worlds; ++seed) venues.push_back(venue(seed, {208, 160}));
  fmt::print("\n| Lamps | Diagnosed | Right exposure | After | Depth |\n|---|--:|--:|--:|--:|\n");
  print_row("steady", {}, venues);
  for (const double depth : {0.15, 0.4, 0.9}) {
    const auto name = [&](std::string_view kind) {
      return fmt::format("{}, {:.0f}%", kind, 100 * depth);
    };
    print_row(name("drifting bands"), {depth, 100}, venues);
    print_row(name("whole frames"), {.depth = depth, .readout_time = 0}, venues);
    print_row(name("standing bands"), {depth, 120}, venues);
  }
}

}  // namespace
}  // namespace ocellus::test

int main(int argc, char** argv) try {
  ocellus::test::run(argc > 1 ? std::stoi(argv[1]) : 12);
} catch (const std::exception&) {
  std::fputs("usage: ocellus_flicker [WORLDS]\n", stderr);
  return 2;
}
