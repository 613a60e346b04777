#include "ocellus/calibrate/frame_store.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

constexpr int kMostFrames = 32;
constexpr double kMostPixels = 330'000;
constexpr double kMostFinePixels = 1.3e6;

// Roughly the standard deviation of the sensor's noise, in grey levels.
int noise_of(const RgbImage& image) {
  constexpr std::size_t kStride = 13;
  const std::span<const Rgb> pixels = image.values();
  std::vector<int> steps{0};
  for (std::size_t i = 1; i < pixels.size(); i += kStride) {
    // Texture changes all channels together; noise does not.
    steps.push_back(std::abs(pixels[i].r - pixels[i].g - pixels[i - 1].r + pixels[i - 1].g));
  }
  const auto median = steps.begin() + std::ssize(steps) / 2;
  std::ranges::nth_element(steps, median);
  return *median * 3 / 4;
}

RgbImage average_below(const RgbImage& image, int level) {
  RgbImage quiet = image;
  for (int y = 1; y + 1 < image.height(); ++y) {
    for (int x = 1; x + 1 < image.width(); ++x) {
      const Rgb centre = image(x, y);
      if (std::max({centre.r, centre.g, centre.b}) > level) continue;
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

// Noise drowns the colour of dark pixels, so those are averaged with their neighbours. Bright ones
// are left sharp for the sake of thin lines and distant balls.
RgbImage quieten(RgbImage image) {
  const int noise = noise_of(image);
  if (noise >= 1) image = average_below(image, 50 + 15 * noise);
  if (noise >= 3) image = average_below(image, 20 * noise);
  return image;
}

LogColor tone_of(const RgbImage& image) {
  constexpr int kAcross = 24;
  LogColor sum;
  for (int i = 1; i < 2 * kAcross; i += 2) {
    for (int j = 1; j < 2 * kAcross; j += 2) {
      sum = sum +
            log_of(image(j * image.width() / (2 * kAcross), i * image.height() / (2 * kAcross)));
    }
  }
  return 1.0F / (kAcross * kAcross) * sum;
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

int FrameStore::count_like(LogColor tone) const {
  return static_cast<int>(std::ranges::count_if(
      frames_, [&](const StoredFrame& kept) { return size_of(kept.tone - tone) < 1; }));
}

void FrameStore::halve() {
  spacing_ *= 2;
  for (int i = 0; i < kMostFrames / 2; ++i) {
    const bool second_is_rarer = count_like(frames_[i + 1].tone) < count_like(frames_[i].tone);
    frames_.erase(frames_.begin() + i + (second_is_rarer ? 0 : 1));
  }
}

void FrameStore::add(const RgbImage& frame) {
  const int number = added_++;
  const int turn = usable_++;
  if (turn == 0) {
    full_size_ = frame.size();
    scale_ = static_cast<int>(std::ceil(std::sqrt(frame.values().size() / kMostPixels)));
    fine_scale_ = static_cast<int>(std::ceil(std::sqrt(frame.values().size() / kMostFinePixels)));
  }
  if (turn % spacing_ == 0 && frames_.size() == kMostFrames) halve();
  const LogColor tone = tone_of(frame);
  if (turn % spacing_ != 0) {
    if (2 * (count_like(tone) + 1) >= count_like(frames_.back().tone)) return;
    frames_.pop_back();
  }
  frames_.push_back({.number = number,
                     .smooth = quieten(shrink(frame, scale_)),
                     .sharp = pick(frame, scale_),
                     .fine = keep_fine_ ? shrink(frame, fine_scale_) : RgbImage(),
                     .tone = tone});
  if (keep_close_ups_) frames_.back().close_ups = CloseUps(frame, frames_.back().smooth, scale_);
}

}  // namespace ocellus
