#pragma once

#include <opencv2/imgproc.hpp>
#include <vector>

#include "ocellus/sim/render.hpp"

namespace ocellus::bench {

/// BGR frames of the moments that `moment_at` gives for 0, 1 and so on.
template <class MomentAt>
std::vector<cv::Mat> render_drive(const sim::World& world, int count, const MomentAt& moment_at) {
  std::vector<cv::Mat> frames(count);
  for (int i = 0; i < count; ++i) {
    RgbImage image = sim::render(world, moment_at(i)).frame;
    cv::cvtColor(cv::Mat(image.height(), image.width(), CV_8UC3, image.row(0)), frames[i],
                 cv::COLOR_RGB2BGR);
  }
  return frames;
}

/// The frame at a step of driving back and forth, so that each follows from the last.
inline const cv::Mat& there_and_back(const std::vector<cv::Mat>& frames, std::size_t step) {
  const std::size_t round = 2 * frames.size() - 2;
  return frames[std::min(step % round, round - step % round)];
}

}  // namespace ocellus::bench
