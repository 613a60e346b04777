#include "ocellus/calibrate/frame_store.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

constexpr int kMostFrames = 32;
constexpr double kMostPixels = 330'000;

RgbImage pick(const RgbImage& image, int scale) {
  RgbImage picked({image.width() / scale, image.height() / scale});
  for (int y = 0; y < picked.height(); ++y) {
    for (int x = 0; x < picked.width(); ++x) {
      picked(x, y) = image(x * scale + scale / 2, y * scale + scale / 2);
    }
  }
  return picked;
}

}  // namespace

RgbImage shrink(const RgbImage& image, int scale) {
  if (scale == 1) return image;
  RgbImage small({image.width() / scale, image.height() / scale});
  const float each = 1.0F / (scale * scale);
  const auto mean = [each](int sum) { return static_cast<std::uint8_t>(std::lrint(sum * each)); };
  for (int y = 0; y < small.height(); ++y) {
    for (int x = 0; x < small.width(); ++x) {
      int red = 0;
      int green = 0;
      int blue = 0;
      for (int row = y * scale; row < (y + 1) * scale; ++row) {
        for (const Rgb pixel : std::span(image.row(row) + x * scale, scale)) {
          red += pixel.r;
          green += pixel.g;
          blue += pixel.b;
        }
      }
      small(x, y) = {mean(red), mean(green), mean(blue)};
    }
  }
  return small;
}

void FrameStore::add(const RgbImage& frame) {
  const int number = added_++;
  if (number == 0) {
    full_size_ = frame.size();
    scale_ = static_cast<int>(std::ceil(std::sqrt(frame.values().size() / kMostPixels)));
  }
  if (number % spacing_ == 0 && frames_.size() == kMostFrames) {
    spacing_ *= 2;
    std::erase_if(frames_, [&](const StoredFrame& kept) { return kept.number % spacing_ != 0; });
  }
  if (number % spacing_ == 0)
    frames_.push_back({number, shrink(frame, scale_), pick(frame, scale_)});
}

}  // namespace ocellus
