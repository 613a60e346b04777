#include <fmt/core.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstring>

#include "benches.hpp"
#include "instruction_sets.hpp"
#include "ocellus/color/segmenter.hpp"
#include "opencv_blobs.hpp"
#include "race.hpp"

namespace ocellus::bench {
namespace {

/// Brings every cache line of the frame to the processor, which no method can do without.
void read_frame(const cv::Mat& frame) {
  for (const volatile std::uint8_t* byte = frame.data; byte < frame.dataend; byte += 64) *byte;
}

/// Prints one row, and returns how many times quicker than OpenCV each instruction set is.
std::vector<double> bench_row(const Picture& picture, const std::vector<cv::Mat>& frames,
                              const std::vector<InstructionSet>& sets) {
  const auto frame = [&](int i) -> const cv::Mat& { return frames[i % frames.size()]; };
  OpenCvBlobs opencv(picture.classes);
  const ColorTable table = table_of(picture.classes);
  const SegmenterOptions options = {{1, 2, 3, 4, 5, 6}, kMinArea};
  std::vector<Runner> runners = {{[&](int i) { read_frame(frame(i)); }},
                                 {[&](int i) { opencv.find(frame(i)); }}};
  for (const InstructionSet& set : sets) {
    const auto segmenter = std::make_shared<Segmenter>(table, Mask(), options);
    runners.push_back({[&, segmenter](int i) { segmenter->blobs(view_of(frame(i))); },
                       [&] { hwy::DisableTargets(set.disabled); }});
  }
  const std::vector<double> times = race(runners);
  hwy::DisableTargets(0);

  const ImageView first = view_of(frames.front());
  fmt::print("| {:<8} {:>4}x{:<4} {:<4} | {:>6} | {:>7.1f} | {:>8.0f} |", picture.name,
             first.size.width, first.size.height, name_of(first.format),
             Segmenter(table, {}, options).blobs(first).size(), times[0], times[1]);
  std::vector<double> ratios;
  for (const double time : std::span(times).subspan(2)) {
    ratios.push_back(times[1] / time);
    fmt::print(" {:>8.1f} | {:>5.1f} |", time, ratios.back());
  }
  fmt::print("\n");
  std::fflush(stdout);
  return ratios;
}

/// Returns the ratios of each row.
std::vector<std::vector<double>> bench_picture(const Picture& picture, std::span<const Size> sizes,
                                               const std::vector<InstructionSet>& sets) {
  std::vector<std::vector<double>> rows;
  for (const Size size : sizes) {
    const std::vector<cv::Mat> bgr = film(picture, size);
    for (const PixelFormat format : kFormats) {
      rows.push_back(bench_row(picture, encode(bgr, format), sets));
    }
  }
  return rows;
}

}  // namespace

void bench_blobs(const std::vector<Picture>& pictures) {
  const std::vector<InstructionSet> sets = instruction_sets();
  fmt::print("Frame to blobs: six classes, one thread, median microseconds; OpenCV {}\n\n",
             CV_VERSION);
  fmt::print("| {:<23} | {:>6} | {:>7} | {:>8} |", "Frame", "Blobs", "Read", "OpenCV");
  for (const InstructionSet& set : sets) fmt::print(" {:>8} | Ratio |", set.name);
  fmt::print("\n|{:-<25}|{:->8}|{:->9}|{:->10}|", "", ":", ":", ":");
  for (std::size_t i = 0; i < sets.size(); ++i) fmt::print("{:->10}|{:->7}|", ":", ":");
  fmt::print("\n");

  std::vector<std::vector<double>> rows;
  for (const Picture& picture : pictures) {
    std::ranges::move(bench_picture(picture, kSizes, sets), std::back_inserter(rows));
  }
  bench_picture(pure_noise(), std::span(kSizes).subspan(1, 2), sets);

  fmt::print("\n");
  print_means(sets, rows, "noise left out");
}

}  // namespace ocellus::bench
