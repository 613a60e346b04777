#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "benches.hpp"
#include "ocellus/color/segmenter.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/robot/calibrator.hpp"
#include "ocellus/robot/vision.hpp"
#include "ocellus/sim/render.hpp"
#include "race.hpp"

namespace ocellus::bench {
namespace {

constexpr std::uint64_t kSeed = 1;

/// BGR frames of unrelated moments.
std::vector<cv::Mat> render_frames(const Field& field, View view, Size size, int count) {
  const sim::World world = sim::draw_world(field, view, size, kSeed);
  std::vector<cv::Mat> frames(count);
  for (int i = 0; i < count; ++i) {
    RgbImage image = sim::render(world, sim::draw_moment(world, i)).frame;
    cv::cvtColor(cv::Mat(size.height, size.width, CV_8UC3, image.row(0)), frames[i],
                 cv::COLOR_RGB2BGR);
  }
  return frames;
}

Result<Calibration> calibrate(const Field& field, const std::vector<cv::Mat>& frames,
                              bool colors_only = true) {
  Calibrator calibrator(field, {.colors_only = colors_only});
  for (const cv::Mat& frame : frames) {
    if (Result<> added = calibrator.add(view_of(frame), "rendered"); !added) {
      return fail(added.error());
    }
  }
  return calibrator.finish();
}

void bench_vision_row(const Profile& profile, const std::vector<cv::Mat>& bgr, PixelFormat format) {
  const std::vector<cv::Mat> frames = encode(bgr, format);
  const auto frame = [&](int i) { return view_of(frames[i % frames.size()]); };
  Segmenter segmenter(profile.palette.table, profile.camera.hidden,
                      {profile.field.object_colors()});
  // These frames are unrelated. What watching the light adds has a benchmark of its own.
  Vision vision(profile, {.light_method = LightMethod::kOff});
  const std::vector<double> times =
      race({{[&](int i) { segmenter.blobs(frame(i)); }},
            {[&](int i) { vision.process(frame(i), i / 60.0).value(); }}});
  const auto [width, height] = profile.camera.size;
  fmt::print("| {:<8} {:>4}x{:<4} {:<4} | {:>8.1f} | {:>8.1f} | {:>5.2f} |\n",
             name_of(profile.camera.view), width, height, name_of(format), times[0], times[1],
             times[1] / times[0]);
  std::fflush(stdout);
}

}  // namespace

Result<> bench_vision() {
  const Field field = preset_field("rcj-2026").value();
  fmt::print(
      "\nFrame to objects: calibrated on rendered frames, one thread, median microseconds\n\n");
  fmt::print("| {:<23} | {:>8} | {:>8} | Ratio |\n", "Frame", "Blobs", "Vision");
  fmt::print("|{:-<25}|{:->10}|{:->10}|{:->7}|\n", "", ":", ":", ":");
  for (const View view : {View::kMirror, View::kForward}) {
    for (const Size size : kSizes) {
      const std::vector<cv::Mat> frames = render_frames(field, view, size, 8);
      const Result<Calibration> calibration = calibrate(field, frames);
      if (!calibration) return fail(calibration.error());
      for (const PixelFormat format : kFormats)
        bench_vision_row(calibration->profile, frames, format);
    }
  }

  const std::vector<cv::Mat> frames = render_frames(field, View::kMirror, {1280, 720}, 20);
  fmt::print("\n");
  for (const bool colors_only : {true, false}) {
    const double start = thread_seconds();
    const Result<Calibration> calibration = calibrate(field, frames, colors_only);
    if (!calibration) return fail(calibration.error());
    fmt::print("Calibration on 20 frames of 1280x720, {}: {:.2f} s on one thread\n",
               colors_only ? "colours only" : "with geometry", thread_seconds() - start);
  }
  return {};
}

}  // namespace ocellus::bench
