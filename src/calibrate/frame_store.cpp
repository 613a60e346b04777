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

// Noise drowns the colour of dark pixels, so those are averaged with their neighbours. Bright ones
// are left sharp for the sake of thin lines and distant balls.
RgbImage quieten_shadows(const RgbImage& image) {
  constexpr int kDark = 80;
  RgbImage quiet = image;
  for (int y = 1; y + 1 < image.height(); ++y) {
    for (int x = 1; x + 1 < image.width(); ++x) {
      const Rgb centre = image(x, y);
      if (std::max({centre.r, centre.g, centre.b}) > kDark) continue;
      for (std::uint8_t Rgb::* channel : {&Rgb::r, &Rgb::g, &Rgb::b}) {
        quiet(x, y).*channel =
            (centre.*channel + image(x - 1, y).*channel + image(x + 1, y).*channel +
             image(x, y - 1).*channel + image(x, y + 1).*channel + 2) /
            5;
      }
    }
  }
  return quiet;
}

}  // namespace

RgbImage shrink(const RgbImage& image, int scale) {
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
    frames_.push_back({number, scale_ == 1 ? quieten_shadows(frame) : shrink(frame, scale_),
                       pick(frame, scale_)});
}

}  // namespace ocellus
