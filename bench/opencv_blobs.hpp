#pragma once

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "ocellus/color/blobs.hpp"
#include "scenes.hpp"

namespace ocellus::bench {

inline constexpr int kMinArea = 5;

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

}  // namespace ocellus::bench
