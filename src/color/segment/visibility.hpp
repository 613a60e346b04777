#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ocellus/core/plane.hpp"

namespace ocellus::segment {

/// Rows are worked on in blocks of 64 pixels, so that any fact about a block is one word of bits.
using Bits = std::uint64_t;
inline constexpr std::size_t kBlock = 64;

/// Covers one pixel more than the row, which is where its last run ends.
constexpr std::size_t blocks_in(int width) { return width / kBlock + 1; }

/// A bit for each pixel that is neither hidden nor beyond the end of its row.
class Visibility {
 public:
  /// Nothing is hidden.
  void reset(int width);
  void reset(const Mask& hidden);

  [[nodiscard]] const Bits* row(int y) const { return words_.data() + y * pitch_; }

  [[nodiscard]] static bool shows(const Bits* row, std::size_t x) {
    return (row[x / kBlock] >> x % kBlock & 1U) != 0;
  }

 private:
  std::vector<Bits> words_;
  std::size_t pitch_ = 0;  ///< 0 where one row stands for all.
};

}  // namespace ocellus::segment
