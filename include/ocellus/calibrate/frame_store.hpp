#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "ocellus/calibrate/close_ups.hpp"
#include "ocellus/color/light.hpp"
#include "ocellus/core/image.hpp"

namespace ocellus {

/// A frame, shrunk to the size that calibration works at.
struct StoredFrame {
  int number = 0;
  RgbImage smooth;     ///< Averaged, for finding shapes.
  RgbImage sharp;      ///< Single pixels with all their noise, for samples.
  RgbImage fine;       ///< Shrunk less, for placing lines. Empty unless the store was asked for it.
  CloseUps close_ups;  ///< For markers. Likewise.
  LogColor tone;       ///< Its mean colour.
};

inline constexpr int kLeastSide = 48;

/// Whether frames of a size are large and square enough to learn from.
[[nodiscard]] constexpr bool can_learn_from(Size size) {
  const int shorter = std::min(size.width, size.height);
  return shorter >= kLeastSide && std::max(size.width, size.height) <= 8 * shorter;
}

/// Keeps an evenly spread few dozen of any number of frames of one size. Of each stretch of
/// frames it prefers one whose tone is rare, so that no light is lost however they are interleaved.
class FrameStore {
 public:
  FrameStore() = default;
  explicit FrameStore(bool keep_fine, bool keep_close_ups = false)
      : keep_fine_(keep_fine), keep_close_ups_(keep_close_ups) {}

  void add(const RgbImage& frame);

  /// Counts a frame that is of no use.
  void skip() { ++added_; }

  [[nodiscard]] std::span<const StoredFrame> frames() const { return frames_; }
  [[nodiscard]] int added() const { return added_; }
  [[nodiscard]] Size full_size() const { return full_size_; }

  /// How many of a frame's pixels lie along one stored pixel.
  [[nodiscard]] int scale() const { return scale_; }
  [[nodiscard]] int fine_scale() const { return fine_scale_; }

 private:
  /// How many of the kept frames have about this tone.
  [[nodiscard]] int count_like(LogColor tone) const;
  void halve();

  std::vector<StoredFrame> frames_;
  Size full_size_;
  bool keep_fine_ = false;
  bool keep_close_ups_ = false;
  int scale_ = 1;
  int fine_scale_ = 1;
  int added_ = 0;
  int usable_ = 0;
  int spacing_ = 1;
};

/// The mean of each square of `scale` pixels a side. Pixels left over at the edges are dropped.
[[nodiscard]] RgbImage shrink(const RgbImage& image, int scale);

/// The value in the middle of each such square.
template <class T>
[[nodiscard]] Plane<T> pick(const Plane<T>& plane, int scale) {
  Plane<T> picked({plane.width() / scale, plane.height() / scale});
  for (int y = 0; y < picked.height(); ++y) {
    for (int x = 0; x < picked.width(); ++x) {
      picked(x, y) = plane(x * scale + scale / 2, y * scale + scale / 2);
    }
  }
  return picked;
}

}  // namespace ocellus
