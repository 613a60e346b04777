// ocellus_robots [WORLDS [FIRST [ROW]]]: ids, positions and headings of rendered robots. Every
// frame is judged alone, with no help from tracking.

#include <fmt/core.h>

#include "ocellus/core/statistics.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/vision/field_merge.hpp"
#include "support/from_above.hpp"

namespace ocellus::test {
namespace {

struct Setup {
  const char* field;
  Size size;
  int robots;
  std::vector<FieldPart> parts;
};

// False if a camera's geometry is not found.
bool add_world(const Setup& setup, std::uint64_t seed, int frames, RobotTally& tally) {
  const Field field = preset_field(setup.field).value();
  const sim::World venue = sim::draw_world(field, View::kOverhead, setup.size, seed);
  std::vector<sim::World> worlds;
  std::vector<Vision> visions;
  for (const FieldPart part : setup.parts) {
    worlds.push_back(over_part(venue, part));
    const Result<Calibration> calibration =
        calibrate_overhead(worlds.back(), field, 4, setup.robots, {.part = part});
    if (!calibration || !calibration->geometry) {
      for (const Problem& problem :
           calibration ? calibration->problems : std::vector{calibration.error()}) {
        fmt::print(stderr, "world {}: {}\n", seed, problem.message);
      }
      return false;
    }
    visions.emplace_back(calibration->profile, VisionOptions{.stills = true});
  }
  FieldMerge merge(field);
  for (int frame = 0; frame < frames; ++frame) {
    const sim::Moment moment = crowd(venue, 100 + frame, setup.robots);
    std::vector<const Scene*> scenes;
    for (std::size_t i = 0; i < worlds.size(); ++i) {
      const RgbImage image = sim::render(worlds[i], moment).frame;
      scenes.push_back(visions[i].process(view_of(image), frame).value());
    }
    tally.add(venue, moment, merge.merge(scenes));
  }
  return true;
}

void run(int worlds, int first, std::optional<int> only) {
  constexpr int kFrames = 12;
  const std::vector<Setup> setups{{"ssl-b", {2448, 2048}, 22, {{}}},
                                  {"ssl-b", {1920, 1080}, 22, {{}}},
                                  {"ssl-a", {2448, 2048}, 22, {{1, 0}, {-1, 0}}},
                                  {"ssl-b", {1280, 720}, 22, {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}},
                                  {"vsss", {640, 480}, 10, {{}}},
                                  {"vsss", {1280, 720}, 10, {{}}}};
  fmt::print(
      "| Field | Cameras | Calibrated | Robots | Right id | Wrong | Invented | Position, mm: "
      "median, 99%, worst | Heading, degrees |\n|---|---|--:|--:|--:|--:|--:|--:|--:|\n");
  for (int row = 0; const Setup& setup : setups) {
    ++row;
    if (only && only != row) continue;
    RobotTally tally;
    int calibrated = 0;
    for (int seed = first; seed < first + worlds; ++seed) {
      calibrated += add_world(setup, seed, kFrames, tally) ? 1 : 0;
    }
    const auto spread = [](const std::vector<double>& errors, double unit) {
      return fmt::format("{:.1f}, {:.1f}, {:.1f}", unit * median(errors),
                         unit * quantile(errors, 0.99), unit * quantile(errors, 1));
    };
    fmt::print("| `{}` | {} of {}x{} | {} of {} | {} | {:.2f}% | {} | {} | {} | {} |\n",
               setup.field, setup.parts.size(), setup.size.width, setup.size.height, calibrated,
               worlds, tally.robots, 100.0 * tally.right / std::max(tally.robots, 1), tally.wrong,
               tally.invented, spread(tally.position_errors, 1000),
               spread(tally.heading_errors, 180 / std::numbers::pi));
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace ocellus::test

int main(int argc, char** argv) try {
  ocellus::test::run(argc > 1 ? std::stoi(argv[1]) : 6, argc > 2 ? std::stoi(argv[2]) : 101,
                     argc > 3 ? std::optional(std::stoi(argv[3])) : std::nullopt);
} catch (const std::exception&) {
  std::fputs("usage: ocellus_robots [WORLDS [FIRST [ROW]]]\n", stderr);
  return 2;
}
