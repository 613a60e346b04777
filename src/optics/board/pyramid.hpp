#pragma once

#include <algorithm>
#include <vector>

#include "ocellus/core/image.hpp"

namespace ocellus::board {

using Gray = Plane<std::uint8_t>;

[[nodiscard]] Gray to_gray(const ImageView& image);

/// A frame at its own size, half of it, a quarter and so on.
using Pyramid = std::vector<Gray>;

[[nodiscard]] Pyramid pyramid_of(Gray frame);

/// From a level's pixels to the frame's, and back.
[[nodiscard]] inline Vec2 from_level(Vec2 pixel, int level) {
  return (1 << level) * (pixel + Vec2{0.5, 0.5}) - Vec2{0.5, 0.5};
}
[[nodiscard]] inline Vec2 to_level(Vec2 pixel, int level) {
  return (pixel + Vec2{0.5, 0.5}) / (1 << level) - Vec2{0.5, 0.5};
}

/// Bilinear. The edge's values continue beyond it.
template <class T>
[[nodiscard]] inline float sample(const Plane<T>& image, Vec2 at) {
  const double x = std::clamp(at.x, 0.0, image.width() - 1.001);
  const double y = std::clamp(at.y, 0.0, image.height() - 1.001);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const auto right = static_cast<float>(x - left);
  const T* const above = image.row(top) + left;
  const T* const below = above + image.width();
  const float upper = above[0] + right * (above[1] - above[0]);
  const float lower = below[0] + right * (below[1] - below[0]);
  return upper + static_cast<float>(y - top) * (lower - upper);
}

}  // namespace ocellus::board
