// ocellus_rigs [CASE [COUNT [FIRST_SEED]]]: learns the geometry of random rendered cameras from 12
// frames each, and scores single new frames. CASE is a part of a row's name, or `all`.

#include <fmt/core.h>

#include <mutex>
#include <numbers>
#include <string>

#include "ocellus/field/description.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "race.hpp"
#include "support/located.hpp"

namespace ocellus::bench {
namespace {

struct Case {
  std::string_view name;
  int count;
  View view = View::kMirror;
  Size size{640, 480};
  std::string_view field;  // By default the two Junior fields in turn.
  sim::WorldOptions options{.home_made = true};
  bool bare = false;  // Only the boundary is painted, though the description has more.
};

constexpr std::array kCases{
    Case{.name = "Home-made mirrors", .count = 60},
    Case{.name = "Centred mirrors", .count = 12, .options = {}},
    Case{.name = "Only a boundary line", .count = 12, .bare = true},
    Case{.name = "Hard shadow", .count = 12, .options = {.hard_shadow = true, .home_made = true}},
    Case{.name = "320x240", .count = 12, .size = {320, 240}},
    Case{.name = "Middle Size field", .count = 12, .field = "msl"},
    Case{.name = "Forward cameras", .count = 24, .view = View::kForward},
    Case{.name = "Overhead cameras", .count = 8, .view = View::kOverhead}};

struct Totals {
  int learned = 0;
  double slowest = 0;
  test::Errors errors;
};

void try_rig(const Case& kind, std::uint64_t seed, Totals& totals, std::mutex& lock) {
  constexpr int kFrames = 12;
  const std::string_view junior = seed % 2 == 0 ? "rcj-2026" : "rcj-2020";
  const Field field = preset_field(kind.field.empty() ? junior : kind.field).value();
  Field painted = field;
  if (kind.bare && painted.lines) {
    painted.lines->segments.resize(4);
    painted.lines->arcs.clear();
  }
  sim::WorldOptions options = kind.options;
  options.distractors = seed % 3 == 0;
  const sim::World world = sim::draw_world(painted, kind.view, kind.size, seed, options);
  const std::vector<RgbImage> frames = test::render_frames(world, kFrames);

  // A field with no landmark cannot show a mirror's height, and calibration asks for it.
  CalibrationOptions told;
  if (field.landmarks.empty()) told.height = world.camera.position.z;
  const double start = thread_seconds();
  const Result<Calibration> calibration = test::calibrate(field, frames, told);
  const double seconds = thread_seconds() - start;

  const bool learned = calibration && calibration->geometry;
  test::Errors errors{.frames = learned ? 0 : kFrames};
  const double ball_range =
      kind.view == View::kOverhead ? 100 : field.floor.size.value_or(Vec2{}).x / 2.43;
  if (learned) test::locate_new_frames(world, calibration->profile, kFrames, errors, ball_range);

  const std::scoped_lock guard(lock);
  if (!learned || quantile(errors.position, 1) > 0.05 * ball_range) {
    fmt::print(stderr, "{}, seed {}: {}\n", kind.name, seed,
               learned ? "a pose is far off" : "no geometry");
  }
  totals.learned += learned ? 1 : 0;
  totals.slowest = std::max(totals.slowest, seconds);
  totals.errors += errors;
}

void run(std::string_view wanted, int count, int first_seed) {
  fmt::print(
      "| Rigs | Learned | Frames with a pose | Median, cm | Within 2 cm | Worst, cm | Heading | "
      "Within 2 sigma | Ball, cm | Robots found | Invented | Slowest, s |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const Case& kind : kCases) {
    if (wanted != "all" && kind.name.find(wanted) == std::string_view::npos) continue;
    const int rigs = count > 0 ? count : kind.count;
    Totals totals;
    std::mutex lock;
    ThreadPool(0).for_each(rigs, [&](int i) { try_rig(kind, first_seed + i, totals, lock); });
    const test::Errors& all = totals.errors;
    const auto percent = [](const std::vector<double>& values, double limit, double of) {
      return 100.0 * std::ranges::count_if(values, [&](double value) { return value <= limit; }) /
             std::max(of, 1.0);
    };
    fmt::print(
        "| {} | {} of {} | {} of {} | {:.2f} | {:.1f}% | {:.1f} | {:.2f}° | {:.0f}% | {:.2f} | {} "
        "of {} | {} | {:.1f} |\n",
        kind.name, totals.learned, rigs, all.position.size(), all.frames,
        100 * median(all.position), percent(all.position, 0.02, all.frames),
        100 * quantile(all.position, 1), median(all.heading) * 180 / std::numbers::pi,
        percent(all.sigmas, 2, all.sigmas.size()), 100 * median(all.ball), all.robots_found,
        all.robots, all.obstacles_invented, totals.slowest);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace ocellus::bench

int main(int argc, char** argv) try {
  ocellus::bench::run(argc > 1 ? argv[1] : "all", argc > 2 ? std::stoi(argv[2]) : 0,
                      argc > 3 ? std::stoi(argv[3]) : 5000);
} catch (const std::exception&) {
  std::fputs("usage: ocellus_rigs [CASE [COUNT [FIRST_SEED]]]\n", stderr);
  return 2;
}
