#include <fmt/core.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstring>
#include <opencv2/imgproc.hpp>

#include "benches.hpp"
#include "instruction_sets.hpp"
#include "ocellus/color/segmenter.hpp"
#include "race.hpp"

namespace ocellus::bench {
namespace {

constexpr int kMinArea = 5;

/// The usual recipe at its quickest: buffers are reused, holes are not traced, and moments are
/// taken only of contours that could be large enough.
class OpenCvBlobs {
 public:
  explicit OpenCvBlobs(std::vector<HsvRange> classes) : classes_(std::move(classes)) {}

  void find(const cv::Mat& frame) {
    const bool yuyv = frame.channels() == 2;
    if (yuyv) cv::cvtColor(frame, bgr_, cv::COLOR_YUV2BGR_YUYV);
    cv::cvtColor(yuyv ? bgr_ : frame, hsv_, cv::COLOR_BGR2HSV);
    blobs_.clear();
    for (Label label = 1; const auto& [low, high] : classes_) {
      cv::inRange(hsv_, low, high, mask_);
      cv::findContours(mask_, contours_, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
      for (const std::vector<cv::Point>& contour : contours_) add(contour, label);
      ++label;
    }
    std::ranges::sort(blobs_, std::greater(), &Blob::area);
  }

 private:
  void add(const std::vector<cv::Point>& contour, Label label) {
    if (contour.size() < 3) return;
    const cv::Rect box = cv::boundingRect(contour);
    if (box.area() < kMinArea) return;
    const cv::Moments moments = cv::moments(contour);
    if (moments.m00 < kMinArea) return;
    blobs_.push_back({label,
                      static_cast<int>(moments.m00),
                      {box.x, box.y, box.br().x - 1, box.br().y - 1},
                      Vec2{moments.m10, moments.m01} / moments.m00});
  }

  std::vector<HsvRange> classes_;
  cv::Mat bgr_, hsv_, mask_;
  std::vector<std::vector<cv::Point>> contours_;
  std::vector<Blob> blobs_;
};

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
