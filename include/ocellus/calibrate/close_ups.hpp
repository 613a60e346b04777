#pragma once

#include <vector>

#include "ocellus/core/image.hpp"

namespace ocellus {

/// The most colourful tiles of a frame at full resolution, up to a million pixels. A marker that
/// spans ten pixels of a large frame does not survive shrinking.
class CloseUps {
 public:
  CloseUps() = default;

  /// `small` is the frame shrunk by `scale`.
  CloseUps(const RgbImage& frame, const RgbImage& small, int scale);

  /// Enlarges the shrunk frame again, and puts the tiles in their places.
  [[nodiscard]] RgbImage restore(const RgbImage& small, int scale) const;

 private:
  std::vector<Box> tiles_;  // In the shrunk frame.
  std::vector<Rgb> pixels_;
};

}  // namespace ocellus
