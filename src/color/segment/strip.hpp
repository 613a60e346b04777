#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "ocellus/field/field.hpp"
#include "segment/visibility.hpp"

namespace ocellus::segment {

/// A pixel of a strip, as `row * pitch + x`.
using Position = std::uint16_t;

/// The labels of a few rows, which stay in the first-level cache; no whole label image ever exists.
///
/// What costs time on a real frame is mispredicted branches. So every step is a loop over a whole
/// strip with no branch inside, which lists the places where the next step has work to do.
struct Strip {
  static constexpr std::size_t kPositions = 1 << 15;

  /// The pitch is a power of two, and leaves room after the row for the end of its last run.
  static constexpr unsigned shift_for(int width) {
    return std::bit_width(std::max<std::size_t>(width, kBlock - 1));
  }
  /// Half the positions, to spare the cache, unless that leaves fewer than eight rows.
  static constexpr int rows_for(int width) {
    const int most = static_cast<int>(kPositions >> shift_for(width));
    return most > 8 ? most / 2 : most;
  }

  [[nodiscard]] std::size_t pitch() const { return std::size_t{1} << shift; }
  [[nodiscard]] Label* row(int index) const { return labels + index * pitch(); }
  [[nodiscard]] std::size_t x_of(std::size_t position) const { return position & (pitch() - 1); }
  [[nodiscard]] std::size_t y_of(std::size_t position) const { return top + (position >> shift); }

  Label* labels;
  unsigned shift;
  int top;
  int rows;
};

/// At most one number for each block of a strip.
class BlockList {
 public:
  static constexpr std::size_t kCapacity = Strip::kPositions / kBlock;

  /// Has no branch.
  void add_if(bool wanted, std::size_t value) {
    values_[count_] = static_cast<std::uint16_t>(value);
    count_ += std::size_t{wanted};
  }

  /// Adds `count` places, for the caller to fill.
  [[nodiscard]] std::uint16_t* extend(std::size_t count) {
    return values_.data() + std::exchange(count_, count_ + count);
  }

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] std::span<const std::uint16_t> all() const { return {values_.data(), count_}; }

 private:
  std::size_t count_ = 0;
  std::array<std::uint16_t, kCapacity + 1> values_;
};

}  // namespace ocellus::segment
