#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "ocellus/color/color_table.hpp"

namespace ocellus::bench {

/// A class as OpenCV's users give it, edges included; hue runs from 0 to 179.
struct HsvRange {
  cv::Scalar low;
  cv::Scalar high;
};

struct Picture {
  std::string name;
  cv::Mat bgr;  ///< Empty for pure noise.
  std::vector<HsvRange> classes;
};

/// A small-size field from above, with 22 robots and a ball. The floor is in no class.
[[nodiscard]] Picture drawn_overhead();

/// Its `bgr` is empty if the file cannot be read. The green class takes in either the floor, with
/// all its speckle, or only what is brighter.
[[nodiscard]] Picture photo(const std::string& name, const std::string& path,
                            bool floor_is_a_class);

[[nodiscard]] Picture pure_noise();

/// Labels count from 1, in the order of `classes`.
[[nodiscard]] ColorTable table_of(const std::vector<HsvRange>& classes);

/// Eight frames of the picture, each with sensor noise of its own.
[[nodiscard]] std::vector<cv::Mat> film(const Picture& picture, Size size);

/// BGR frames as a camera would send them: unchanged, or as YUYV of limited range.
[[nodiscard]] std::vector<cv::Mat> encode(std::vector<cv::Mat> bgr, PixelFormat format);

/// Of a frame from `encode`.
[[nodiscard]] ImageView view_of(const cv::Mat& frame);

}  // namespace ocellus::bench
