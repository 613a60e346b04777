// ocellus_worlds [COUNT [FIRST_SEED]]: calibrates in random rendered worlds, and scores new frames.

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <map>
#include <mutex>

#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "support/rendered.hpp"

namespace ocellus::bench {
namespace {

struct Totals {
  int worlds = 0;
  int poor_worlds = 0;
  double accuracy = 0;
  int frames = 0;
  int wanted = 0;
  int found = 0;
  int invented = 0;
  int ballless_worlds = 0;
  int invented_colors = 0;
};

// Nothing parts its goals, of posts and a bar, from the clutter behind them.
constexpr std::string_view kOpenField = R"(
colors: {field: green, white: white, orange: orange, yellow: yellow, blue: blue}
floor: {color: field, size: [7.4, 5.4]}
lines: {color: white, width: 0.05}
landmarks:
  - {name: yellow_goal, color: yellow, from: [3, -0.75], to: [3, 0.75], z: [0, 0.8]}
  - {name: blue_goal, color: blue, from: [-3, -0.75], to: [-3, 0.75], z: [0, 0.8]}
movables:
  - {name: ball, color: orange, diameter: 0.065}
)";

// Gives the floor, the ball and the goals other hues, or the floor none.
void repaint(Field& field, bool grey_floor, Random& random) {
  std::array hues{"red", "yellow", "green", "cyan", "blue", "magenta"};
  random.shuffle<const char*>(hues);
  const auto* hue = hues.begin();
  for (FieldColor& color : field.colors) {
    if (color.word != "white" && color.word != "black") color.word = *hue++;
  }
  if (grey_floor) field.colors[field.floor.color - 1].word = "grey";
}

void try_world(std::uint64_t seed, std::map<std::string, Totals>& totals, std::mutex& lock) {
  constexpr std::array kPresets{"rcj-2026", "rcj-2026", "rcj-2020", "rcj-2020", "msl"};
  constexpr std::array kPaints{"usual",      "usual",      "usual",     "other hues",
                               "other hues", "grey floor", "open goals"};
  Random random(seed);
  Field field = preset_field(kPresets[random.below(kPresets.size())]).value();
  const std::string paint = kPaints[random.below(kPaints.size())];
  const bool open_goals = paint == "open goals";
  if (open_goals) {
    field = parse_field(kOpenField, "open field").value();
  } else if (paint != "usual") {
    repaint(field, paint == "grey floor", random);
  }
  const View view = seed % 2 == 0 ? View::kMirror : View::kForward;
  const Size size = random.below(3) == 0 ? Size{320, 240} : Size{640, 480};
  const sim::World world = sim::draw_world(field, view, size, seed,
                                           {.hard_shadow = random.below(4) == 0,
                                            .distractors = random.below(2) == 0,
                                            .open_goals = open_goals});

  // One world in six has no ball, so any colour learned for it is invented.
  const bool has_ball = random.below(6) != 0;
  const sim::BallPlace ball = has_ball ? sim::BallPlace::kNearby : sim::BallPlace::kAbsent;
  const Result<Calibration> calibration =
      test::calibrate_colors(field, test::render_frames(world, 12, ball));
  sim::Score score(field);
  if (calibration) {
    test::score_new_frames(world, calibration->profile, 5, ball, score);
    test::score_new_frames(world, calibration->profile, 1, sim::BallPlace::kAbsent, score);
  }
  const double accuracy = calibration ? score.accuracy() : 0;

  const std::scoped_lock guard(lock);
  Totals& sum = totals[fmt::format("{}, {}", paint, name_of(view))];
  ++sum.worlds;
  sum.poor_worlds += accuracy < 0.9 ? 1 : 0;
  sum.accuracy += accuracy;
  sum.frames += score.frames;
  sum.wanted += score.wanted;
  sum.found += score.found;
  sum.invented += score.invented;
  if (!has_ball && calibration) {
    ++sum.ballless_worlds;
    sum.invented_colors +=
        calibration->profile.palette.find(field.movables.front().color) != nullptr ? 1 : 0;
  }
}

void run(int count, int first_seed) {
  std::map<std::string, Totals> totals;
  std::mutex lock;
  ThreadPool(0).for_each(count, [&](int i) { try_world(first_seed + i, totals, lock); });
  fmt::print(
      "| Field, view | Worlds | Accuracy | Under 90% | Objects found | False a frame | Ball "
      "invented |\n");
  fmt::print("|---|--:|--:|--:|--:|--:|--:|\n");
  for (const auto& [name, sum] : totals) {
    fmt::print("| {} | {} | {:.1f}% | {} | {:.1f}% | {:.3f} | {} of {} |\n", name, sum.worlds,
               100 * sum.accuracy / sum.worlds, sum.poor_worlds, 100.0 * sum.found / sum.wanted,
               1.0 * sum.invented / sum.frames, sum.invented_colors, sum.ballless_worlds);
  }
}

}  // namespace
}  // namespace ocellus::bench

int main(int argc, char** argv) try {
  ocellus::bench::run(argc > 1 ? std::stoi(argv[1]) : 400, argc > 2 ? std::stoi(argv[2]) : 2000);
} catch (const std::exception&) {
  std::fputs("usage: ocellus_worlds [COUNT [FIRST_SEED]]\n", stderr);
  return 2;
}
