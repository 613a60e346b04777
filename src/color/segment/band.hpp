#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "ocellus/core/function_ref.hpp"
#include "ocellus/core/image.hpp"
#include "segment/buffer.hpp"
#include "segment/strip.hpp"

namespace ocellus::segment {

/// Parts are numbered in the reading order of their first pixels.
using PartId = std::uint32_t;
inline constexpr PartId kNoPart = UINT32_MAX;

/// The runs that grew downwards from one run with nothing above it. A blob is one or more parts.
struct Part {
  /// The area above the sum of y. In the largest frame they take 26 bits and 38.
  std::uint64_t area_and_sum_y;
  std::uint64_t twice_sum_x;
  std::uint32_t left;
  std::uint32_t end;  ///< One past the rightmost pixel.
  std::uint16_t top;
  std::uint16_t bottom;
  Label label;

  static constexpr std::uint64_t kUnitArea = std::uint64_t{1} << 38U;
  static_assert(kMaxImagePixels * kMaxImageSide / 2 <= kUnitArea);
  static_assert(kMaxImagePixels <= UINT64_MAX / kUnitArea);

  [[nodiscard]] int area() const { return static_cast<int>(area_and_sum_y / kUnitArea); }
  [[nodiscard]] std::uint64_t sum_y() const { return area_and_sum_y % kUnitArea; }
};

/// Records that two parts touch. A tree's root is its lowest number, and every parent is lower than
/// its child, which makes the outcome independent of the order of calls.
inline void unite(PartId* parents, PartId a, PartId b) {
  while (parents[a] != a) a = parents[a] = parents[parents[a]];
  while (parents[b] != b) b = parents[b] = parents[parents[b]];
  parents[std::max(a, b)] = std::min(a, b);
}

/// Runs are numbered in reading order from 1; run 0 stands for none.
using RunId = std::uint32_t;

/// What is known of the blocks of a strip and of the row above it, which come first. All but
/// `labelled` are kept up only where a block holds a run or its end.
struct Blocks {
  /// A little more than is needed, so that the arrays do not compete for the same cache sets.
  static constexpr std::size_t kCount = 2 * Strip::kPositions / kBlock + 40;

  std::array<Bits, kCount> labelled;
  std::array<Bits, kCount> starts;
  std::array<Bits, kCount> stops;  ///< The pixels just after a run.
  std::array<Bits, kCount> touches;
  std::array<RunId, kCount> last_run;  ///< That starts before the block.
};

/// What counts as a blob.
struct Selection {
  const Visibility& visibility;
  Label label_bits;  ///< A label must have one of them, and the blob's keeps only these.
  int min_area;
};

/// Some consecutive rows of a frame, turned into runs and parts one strip at a time. Bands share
/// nothing, so each may have its own thread.
struct alignas(64) Band {
  /// Forgets everything, and takes on the rows `first_row <= y < end_row`.
  void start(int row_width, int first_row, int end_row);

  /// Has `fill` write the labels of each strip in turn.
  void trace(const Selection& selection, FunctionRef<void(const Strip&)> fill);

  [[nodiscard]] int strip_count() const { return (end - top + strip_rows - 1) / strip_rows; }
  [[nodiscard]] Strip strip(int index) const {
    const int y = top + index * strip_rows;
    return {labels.data() + (std::size_t{1} << shift), shift, y, std::min(strip_rows, end - y)};
  }

  /// The runs of one row.
  [[nodiscard]] std::pair<RunId, RunId> runs_in(int y) const;

  int width = 0;
  int top = 0;
  int end = 0;
  int strip_rows = 0;
  unsigned shift = 0;

  Buffer<RunId> strip_starts;  ///< One more than there are strips.
  Buffer<Position> begins;     ///< Of each run, within its strip.
  Buffer<Position> ends;
  Buffer<PartId> part_of;
  Buffer<Part> parts;
  Buffer<PartId> parents;
  PartId part_count = 0;

  struct Pair {
    std::uint32_t a;
    std::uint32_t b;
  };

  // For one strip.
  Buffer<Label> labels;  ///< The row above comes first.
  Blocks blocks;
  Buffer<Position> contacts;
  Buffer<RunId> run_above;  ///< For each run, one that it touches; 0 between strips.
  Buffer<Pair> meetings;    ///< Two runs that touch the same one below, and then their parts.
  Buffer<RunId> births;     ///< The runs that touch none above.
};

/// Buffers start with room for a heavily speckled frame, so that ordinary ones never grow them.
inline constexpr std::size_t kPixelsPerRun = 8;
inline constexpr std::size_t kPixelsPerPart = 32;

}  // namespace ocellus::segment
