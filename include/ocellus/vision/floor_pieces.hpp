#pragma once

#include <array>
#include <span>
#include <vector>

#include "ocellus/color/blobs.hpp"

namespace ocellus {

/// Splits the floor's cells in a coarse grid of labels into connected pieces. Lines do not part
/// them. A strut or a sleeve of the floor's colour does not join them, and is a piece of its own.
class FloorPieces {
 public:
  static constexpr Label kThin = 1;   ///< The label of pieces under three cells wide.
  static constexpr Label kBroad = 2;  ///< That of the others.

  /// Results last until the next call.
  std::span<const Blob> find(const LabelImage& grid, Label floor, Label line);
  std::span<const Run> runs() { return finder_.runs(); }

 private:
  LabelImage cells_;
  std::array<std::vector<Label>, 2> eroding_;
  std::array<std::vector<Label>, 2> dilating_;
  BlobFinder finder_;
};

}  // namespace ocellus
