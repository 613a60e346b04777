#pragma once

#include "segment/boxes.hpp"
#include "segment/lookup.hpp"
#include "segment/strip.hpp"

namespace ocellus::segment {

/// What the boxes must be fitted at, on this processor.
[[nodiscard]] Resolution box_resolution();

/// From the pixels of one frame to their entries.
struct Classifier {
  /// Writes the entry of each visible pixel, or perhaps 0 where it is not wanted, and anything for
  /// the hidden ones. Returns roughly how many pixels the boxes left to the look-up.
  [[nodiscard]] std::size_t classify(const Strip& strip) const;

  const ImageView& frame;
  const Visibility& visibility;
  const Lookup& lookup;
  const Boxes& boxes;
};

}  // namespace ocellus::segment
