// ocellus_lights [WORLDS]: how well calibration sorts rendered frames by their light.

#include <fmt/core.h>

#include <algorithm>

#include "ocellus/field/description.hpp"
#include "support/lights.hpp"

namespace ocellus::test {
namespace {

constexpr int kFrames = 18;

struct Mixture {
  std::string_view name;
  std::vector<sim::Color> lights;
};

struct Tally {
  int right = 0;   // Every light has a palette of its own.
  int merged = 0;  // Some lights share one.
  int wrong = 0;   // A light's frames were parted.
  double accuracy = 0;
};

void add_world(const sim::World& world, const Field& field, const Mixture& mixture, Tally& tally) {
  const auto calibration = calibrate_colors(field, render_mixed(world, mixture.lights, kFrames));
  if (!calibration) return;
  const int count = static_cast<int>(mixture.lights.size());
  bool parted = false;
  for (int light = 0; light < count; ++light) {
    const int palette = light_of(*calibration, light);
    for (int frame = light; frame < kFrames; frame += count) {
      parted = parted || light_of(*calibration, frame) != palette;
    }
    tally.accuracy +=
        score_of(calibration->profile, palette, relit(world, mixture.lights[light])).accuracy() /
        count;
  }
  ++(parted                                          ? tally.wrong
     : calibration->profile.palette_count() == count ? tally.right
                                                     : tally.merged);
}

void run(int worlds) {
  const std::vector<Mixture> mixtures{
      {"one light", {lux(1000)}},
      {"450 and 1,000 lux", {lux(450), lux(1000)}},
      {"1,000 and 1,600 lux", {lux(1000), lux(1600)}},
      {"all three", {lux(450), lux(1000), lux(1600)}},
      {"a 4,000 K tint", {lux(1000), sim::color_of_temperature(4000)}},
      {"a 2,700 K tint", {lux(1000), sim::color_of_temperature(2700)}}};
  fmt::print("| View | Lights | Sorted rightly | Some merged | One parted | Accuracy |\n");
  fmt::print("|---|---|--:|--:|--:|--:|\n");
  for (const View view : {View::kMirror, View::kForward}) {
    for (const Mixture& mixture : mixtures) {
      Tally tally;
      for (int seed = 0; seed < worlds; ++seed) {
        const Field field =
            preset_field(std::array{"rcj-2026", "rcj-2020", "msl"}[seed % 3]).value();
        add_world(sim::draw_world(field, view, {320, 240}, seed), field, mixture, tally);
      }
      fmt::print("| {} | {} | {} | {} | {} | {:.1f}% |\n", name_of(view), mixture.name, tally.right,
                 tally.merged, tally.wrong, 100 * tally.accuracy / worlds);
      std::fflush(stdout);
    }
  }
}

}  // namespace
}  // namespace ocellus::test

int main(int argc, char** argv) try {
  ocellus::test::run(argc > 1 ? std::stoi(argv[1]) : 20);
} catch (const std::exception&) {
  std::fputs("usage: ocellus_lights [WORLDS]\n", stderr);
  return 2;
}
