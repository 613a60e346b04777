#include <fmt/core.h>

#include "benches.hpp"
#include "drive.hpp"
#include "ocellus/field/description.hpp"
#include "race.hpp"
#include "support/played.hpp"

namespace ocellus::bench {
namespace {

void bench_light_row(const Profile& profile, const std::vector<cv::Mat>& bgr, PixelFormat format) {
  const std::vector<cv::Mat> frames = encode(bgr, format);
  Vision off(profile, {.light_method = LightMethod::kOff});
  Vision floor(profile);
  Vision published(profile, {.light_method = LightMethod::kPublished});
  // A whole cycle of the flicker watch's bursts and rests, so that every turn pays its share.
  constexpr int kFrames = 80;
  const auto runner = [&](Vision& vision) {
    return Runner{[&, step = 0](int) mutable {
      for (int i = 0; i < kFrames; ++i, ++step) {
        vision.process(view_of(there_and_back(frames, step)), step / 30.0).value();
      }
    }};
  };
  const std::vector<double> times = race({runner(off), runner(floor), runner(published)});
  const auto [width, height] = profile.camera.size;
  fmt::print("| {:<8} {:>4}x{:<4} {:<4} | {:>7.1f} | {:>+6.1f}% | {:>+8.0f}% |\n",
             name_of(profile.camera.view), width, height, name_of(format), times[0] / kFrames,
             100 * (times[1] / times[0] - 1), 100 * (times[2] / times[0] - 1));
  std::fflush(stdout);
}

}  // namespace

Result<> bench_light() {
  const Field field = preset_field("rcj-2026").value();
  fmt::print("\nWhat watching the light adds to a frame: colours alone, one thread\n\n");
  fmt::print("| Frame                   | Off, µs | Default | Published |\n|---|--:|--:|--:|\n");
  for (const View view : {View::kMirror, View::kForward}) {
    for (const Size size : {Size{208, 160}, {320, 240}, {640, 480}, {1920, 1080}}) {
      const sim::World world = sim::draw_world(field, view, size, 1);
      const auto calibration = test::calibrate_colors(field, test::render_frames(world, 8));
      if (!calibration) return fail(calibration.error());
      const std::vector<cv::Mat> drive =
          render_drive(world, 41, [&](int i) { return test::circling(world, 2 * i); });
      for (const PixelFormat format : kFormats)
        bench_light_row(calibration->profile, drive, format);
    }
  }
  return {};
}

}  // namespace ocellus::bench
