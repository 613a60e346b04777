// Knocks the mirrors of rendered robots while they drive, and prints how the pose recovers.
//
//     ocellus_knocks [RIGS [FIRST_SEED]]

#include <fmt/format.h>

#include <cstdlib>
#include <numbers>

#include "ocellus/core/numbers.hpp"
#include "ocellus/core/random.hpp"
#include "support/knocked.hpp"

using namespace ocellus;

namespace {

struct Tally {
  int trials = 0;
  int refitted = 0;
  std::vector<double> frames;
  test::Errors ignored;  // With the calibrated camera.
  test::Errors mended;
};

std::string summary(const test::Errors& errors) {
  return fmt::format("{:4.0f}% {:6.2f} {:6.2f}", 100.0 * errors.position.size() / errors.frames,
                     100 * median(errors.position), 100 * quantile(errors.position, 0.95));
}

void try_knock(const Profile& profile, const sim::World& world, const test::Knock& knock,
               int knocked_at, Tally& tally) {
  constexpr int kFramesToMend = 130;
  const sim::World after = test::knocked(world, knock);
  Vision vision(profile);
  (void)test::drive_about(vision, world, 0, knocked_at);
  const test::Stretch mending = test::drive_about(vision, after, knocked_at, kFramesToMend);
  ++tally.trials;
  if (!mending.events.empty() && mending.events.back() == "camera_refitted") {
    ++tally.refitted;
    tally.frames.push_back(mending.last_event_at);
  }
  test::locate_new_frames(after, profile, 5, tally.ignored);
  test::locate_new_frames(after, vision.profile(), 5, tally.mended);
}

}  // namespace

int main(int count, char** arguments) try {
  const long rigs = count > 1 ? std::strtol(arguments[1], nullptr, 10) : 20;
  const long first = count > 2 ? std::strtol(arguments[2], nullptr, 10) : 100;
  const std::array kinds{"none",
                         "slid 3 to 8 px",
                         "leant 1 to 4 degrees",
                         "both, and 3% nearer",
                         "slid 10 to 20 px",
                         "slid 3 to 8 px beforehand"};
  std::array<Tally, kinds.size()> tallies;
  const Field field = preset_field("rcj-2026").value();
  for (long seed = first; seed < first + rigs; ++seed) {
    const sim::World world = sim::draw_world(field, View::kMirror, {400, 400}, seed);
    const Result<Calibration> calibration = test::calibrate(field, test::render_frames(world, 12));
    if (!calibration || !calibration->geometry) continue;
    Random random(seed);
    const auto some = [&](double least, double most) {
      const double size = random.uniform(least, most);
      return size * towards(2 * std::numbers::pi * random.uniform());
    };
    const std::array<test::Knock, kinds.size()> knocks{{{},
                                                        {some(3, 8)},
                                                        {.lean = some(kDegree, 4 * kDegree)},
                                                        {some(3, 8), some(0, 2 * kDegree), 1.03},
                                                        {some(10, 20)},
                                                        {some(3, 8)}}};
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      try_knock(calibration->profile, world, knocks[i], i + 1 < kinds.size() ? 45 : 0, tallies[i]);
    }
  }
  fmt::print(
      "Simulated. Poses are from new frames: the share located, median and 95th centile in cm.\n");
  fmt::print("{:26} {:>9} {:>7}  {:>19}  {:>19}\n", "knock", "refitted", "frames", "if ignored",
             "afterwards");
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    const Tally& tally = tallies[i];
    fmt::print("{:26} {:3} of {:2} {:7.0f}  {}  {}\n", kinds[i], tally.refitted, tally.trials,
               median(tally.frames), summary(tally.ignored), summary(tally.mended));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
