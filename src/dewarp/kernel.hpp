#pragma once

#include "tiles.hpp"

namespace ocellus::dewarp {

/// One frame on its way to one picture, both of 1, 3 or 4 bytes a pixel.
struct Job {
  const PixelMap* map;
  const Tiling* tiling;
  ImageView frame;
  std::uint8_t* picture;
  std::ptrdiff_t picture_stride;

  /// Fills some of the tiling's strips, with the best instructions that the processor has.
  void fill(std::span<const Strip> strips) const;
};

}  // namespace ocellus::dewarp
