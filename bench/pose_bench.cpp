#include <fmt/core.h>

#include "benches.hpp"
#include "drive.hpp"
#include "ocellus/field/description.hpp"
#include "race.hpp"
#include "support/rendered.hpp"

namespace ocellus::bench {
namespace {

void bench_pose_row(const Profile& profile, const std::vector<cv::Mat>& bgr, PixelFormat format) {
  const std::vector<cv::Mat> frames = encode(bgr, format);
  Profile colors_only = profile;
  colors_only.camera.placement.reset();
  Vision objects(colors_only);
  Vision tracking(profile);
  Vision searching(profile, {.stills = true});
  int lost = 0;
  // Each drives there and back on its own clock, so that it misses no frame.
  const auto runner = [&](Vision& vision, bool needs_pose) {
    return Runner{[&, needs_pose, step = 0](int) mutable {
      const ImageView frame = view_of(there_and_back(frames, ++step));
      lost += !vision.process(frame, step / 30.0).value()->pose && needs_pose ? 1 : 0;
    }};
  };
  const std::vector<double> times =
      race({runner(objects, false), runner(tracking, true), runner(searching, true)});
  const auto [width, height] = profile.camera.size;
  fmt::print("| {:>4}x{:<4} {:<4} | {:>7.0f} | {:>7.0f} | {:>7.0f} | {:>4} |\n", width, height,
             name_of(format), times[0], times[1], times[2], lost);
  std::fflush(stdout);
}

}  // namespace

Result<> bench_pose() {
  const Field field = preset_field("rcj-2026").value();
  fmt::print(
      "\nFrame to pose, positions and obstacles: rendered mirrors, one thread, median "
      "microseconds\n\n");
  fmt::print("| Frame          | Objects | Tracked | Global  | Lost |\n|---|--:|--:|--:|--:|\n");
  for (int seed = 11;
       const Size size : {Size{320, 240}, {640, 480}, {1280, 720}, {1280, 720}, {1920, 1080}}) {
    const sim::World world =
        sim::draw_world(field, View::kMirror, size, seed++, {.home_made = true});
    const Result<Calibration> calibration = test::calibrate(field, test::render_frames(world, 10));
    if (!calibration) return fail(calibration.error());
    if (!calibration->geometry) return fail(calibration->problems.front());
    const std::vector<cv::Mat> drive = render_drive(world, 9, [&](int i) {
      // At 1.3 m/s and 2 rad/s, among other robots.
      sim::Moment moment = sim::draw_moment(world, 50);
      moment.seed = i;
      moment.robot = {{-0.5 + 0.04 * i, 0.2 + 0.02 * i}, 0.3 + 0.066 * i};
      return moment;
    });
    for (const PixelFormat format : kFormats) bench_pose_row(calibration->profile, drive, format);
  }
  return {};
}

}  // namespace ocellus::bench
