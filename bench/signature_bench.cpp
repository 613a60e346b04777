#include <opencv2/imgproc.hpp>

#include "benches.hpp"
#include "instruction_sets.hpp"
#include "ocellus/color/signature.hpp"
#include "race.hpp"

namespace ocellus::bench {
namespace {

/// Ways to the histogram of a BGR frame, with every buffer reused.
class Recipes {
 public:
  /// Nearly exact.
  void in_floats(const cv::Mat& bgr) {
    bgr.convertTo(floats_, CV_32F, 1, 1);
    cv::split(floats_, wide_.data());
    cv::add(wide_[0], wide_[1], wide_sum_);
    cv::add(wide_sum_, wide_[2], wide_sum_);
    cv::divide(wide_[2], wide_sum_, wide_[2]);
    cv::divide(wide_[1], wide_sum_, wide_[1]);
    count(&wide_[1], 1);
  }

  /// Rounds the sum and the shares to 8 bits, and leaves out the added ones.
  void in_bytes(const cv::Mat& bgr) {
    cv::split(bgr, planes_.data());
    cv::addWeighted(planes_[0], 0.5, planes_[1], 0.5, 0, mean_);
    cv::addWeighted(mean_, 2.0 / 3, planes_[2], 1.0 / 3, 0, mean_);
    cv::divide(planes_[2], mean_, planes_[2], 256.0 / 3);
    cv::divide(planes_[1], mean_, planes_[1], 256.0 / 3);
    count(&planes_[1], 256);
  }

 private:
  void count(const cv::Mat* green_and_red, float top) {
    const std::array channels{1, 0};
    const std::array sides{Signature::kSide, Signature::kSide};
    const std::array range{0.0F, top};
    std::array ranges{range.data(), range.data()};
    cv::calcHist(green_and_red, 2, channels.data(), cv::noArray(), histogram_, 2, sides.data(),
                 ranges.data());
  }

  std::array<cv::Mat, 3> planes_, wide_;
  cv::Mat floats_, wide_sum_, mean_, histogram_;
};

Signature by_integers(const ImageView& frame) {
  Signature signature;
  const RgbImage image = to_rgb(frame);
  for (const Rgb color : image.values()) ++signature.counts[Signature::bin_of(color)];
  return signature;
}

/// Prints the rest of a row, and returns how many times quicker each instruction set is.
Result<std::vector<double>> bench_row(const std::vector<cv::Mat>& frames,
                                      const std::vector<InstructionSet>& sets) {
  Recipes recipes;
  const auto bgr = [&, converted = cv::Mat()](int i) mutable -> const cv::Mat& {
    const cv::Mat& frame = frames[i % frames.size()];
    if (frame.channels() == 3) return frame;
    cv::cvtColor(frame, converted, cv::COLOR_YUV2BGR_YUYV);
    return converted;
  };
  std::vector<Runner> runners{{[&, bgr = bgr](int i) mutable { recipes.in_floats(bgr(i)); }},
                              {[&, bgr = bgr](int i) mutable { recipes.in_bytes(bgr(i)); }}};
  const std::ptrdiff_t rivals = std::ssize(runners);
  SignatureMeter meter;
  const Signature exact = by_integers(view_of(frames[0]));
  for (const InstructionSet& set : sets) {
    runners.push_back({[&](int i) { meter.measure(view_of(frames[i % frames.size()])); },
                       [&] { hwy::DisableTargets(set.disabled); }});
    runners.back().prepare();
    if (meter.measure(view_of(frames[0])) != exact) {
      return fail("mismatch", "{} differs from integer arithmetic", set.name);
    }
  }
  const std::vector<double> times = race(runners);
  hwy::DisableTargets(0);
  return print_times(times, rivals);
}

}  // namespace

Result<> bench_signature(const std::vector<Picture>& pictures) {
  const std::vector<InstructionSet> sets = instruction_sets();
  fmt::print("\nSignatures: one thread, median microseconds; the fastest recipe in OpenCV {}\n\n",
             CV_VERSION);
  print_heading("Frame", sets);

  std::vector<std::vector<double>> rows;
  for (const Picture& picture : pictures) {
    for (const Size size : kSizes) {
      const std::vector<cv::Mat> frames = film(picture, size);
      for (const PixelFormat format : kFormats) {
        fmt::print("| {:<8} {:>4}x{:<4} {:<4} |", picture.name, size.width, size.height,
                   name_of(format));
        const auto ratios = bench_row(encode(frames, format), sets);
        if (!ratios) return fail(ratios.error());
        rows.push_back(*ratios);
      }
    }
  }
  fmt::print("\n");
  print_means(sets, rows, "signatures");
  return {};
}

}  // namespace ocellus::bench
