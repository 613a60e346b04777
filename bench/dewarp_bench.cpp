#include <opencv2/imgproc.hpp>

#include "benches.hpp"
#include "instruction_sets.hpp"
#include "ocellus/dewarp/views.hpp"
#include "race.hpp"

namespace ocellus::bench {
namespace {

constexpr int kDewarpedFrames = 8;

/// A parabolic mirror whose horizon fills the frame's height.
CameraSetup mirror_camera(Size size) {
  const double focal = size.height / 2.0 - 1;
  const Vec2 centre = Vec2{size.width - 1.0, size.height - 1.0} / 2;
  return {.size = size, .optics = Unified{{focal, focal, centre}, 1}};
}

/// Both pictures have as many pixels as the frame, and every one of them has a source.
Result<Dewarper> dewarper_of(bool panorama, Size size) {
  const CameraSetup camera = mirror_camera(size);
  if (!panorama) return dewarper_for(camera, birdseye_for(camera, {size.width, size.height}));
  return dewarper_for(camera, panorama_for(camera, {2 * size.width, size.height / 2}));
}

/// Prints the rest of a row, and returns how many times quicker each instruction set is.
Result<std::vector<double>> bench_row(Dewarper& dewarper, Size size, PixelFormat format,
                                      const std::vector<InstructionSet>& sets) {
  const int type = CV_8UC(static_cast<int>(packed_stride(format, 1)));
  std::vector<cv::Mat> frames;
  for (int i = 0; i < kDewarpedFrames; ++i) {
    cv::randu(frames.emplace_back(size.height, size.width, type), 0, 256);
  }

  PixelMap points = dewarper.map();
  const cv::Mat floats(points.height(), points.width(), CV_32FC2, points.row(0));
  cv::Mat whole;
  cv::Mat fractions;
  cv::convertMaps(floats, {}, whole, fractions, CV_16SC2);
  std::array<cv::Mat, 2> planes;
  cv::split(floats, planes.data());

  cv::Mat theirs(floats.size(), type);
  cv::Mat ours(floats.size(), type);
  const auto remap_by = [&](const cv::Mat& first, const cv::Mat& second) {
    return Runner{[&, first, second](int i) {
      cv::remap(frames[i % kDewarpedFrames], theirs, first, second, cv::INTER_LINEAR);
    }};
  };
  Result<> done;
  const auto warp = [&](int i) {
    const cv::Mat& frame = frames[i % kDewarpedFrames];
    done = dewarper.warp({frame.data, size, static_cast<std::ptrdiff_t>(frame.step), format},
                         ours.data, static_cast<std::ptrdiff_t>(ours.step));
  };
  std::vector<Runner> runners{remap_by(whole, fractions), remap_by(floats, {}),
                              remap_by(planes[0], planes[1])};
  const std::ptrdiff_t modes = std::ssize(runners);
  runners[0].step(0);
  for (const InstructionSet& set : sets) {
    runners.push_back({warp, [&] { hwy::DisableTargets(set.disabled); }});
    runners.back().prepare();
    warp(0);
    if (!done) return fail(done.error());
    if (cv::norm(ours, theirs, cv::NORM_INF) > 1) {
      return fail("mismatch", "{} differs from cv::remap by more than a level", set.name);
    }
  }
  const std::vector<double> times = race(runners);
  hwy::DisableTargets(0);
  return print_times(times, modes);
}

}  // namespace

Result<> bench_dewarp() {
  const std::vector<InstructionSet> sets = instruction_sets();
  fmt::print("\nDewarping: one thread, median microseconds; the fastest mode of cv::remap {}\n\n",
             CV_VERSION);
  print_heading("Picture", sets);

  std::vector<std::vector<double>> gray;
  std::vector<std::vector<double>> color;
  for (const bool panorama : {true, false}) {
    for (const Size size : kSizes) {
      auto dewarper = dewarper_of(panorama, size);
      if (!dewarper) return fail(dewarper.error());
      for (const PixelFormat format : {PixelFormat::kGray, PixelFormat::kBgr}) {
        fmt::print("| {} {:>4}x{:<4} {:<4} |", panorama ? "panorama" : "birdseye", size.width,
                   size.height, name_of(format));
        const auto ratios = bench_row(*dewarper, size, format, sets);
        if (!ratios) return fail(ratios.error());
        (format == PixelFormat::kGray ? gray : color).push_back(*ratios);
      }
    }
  }
  fmt::print("\n");
  print_means(sets, gray, "grey");
  print_means(sets, color, "colour");
  return {};
}

}  // namespace ocellus::bench
