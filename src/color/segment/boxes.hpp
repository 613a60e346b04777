#pragma once

// A table look-up cannot be done in vectors, but a test against a few boxes in colour space can:
// one byte shuffle for each axis says which of eight boxes span the pixel's level on it. A box
// holds only colours that are traced alike, so a pixel inside one needs no look-up. Badly placed
// boxes cost time, and never change a result.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "segment/lookup.hpp"

namespace ocellus::segment {

inline constexpr int kAxes = 3;
inline constexpr int kLevels = 16;

/// A level on each of three axes: brightness, and two colour differences. In those, unlike in R, G
/// and B, a surface in changing light is nearly a box. A bin is made of whole cells.
using Bin = std::uint16_t;
inline constexpr std::size_t kBins = kLevels * kLevels * kLevels;

/// How often the colour differences are doubled before they are cut to a signed byte, of which the
/// upper four bits are the level. Classes lie closest together near grey.
inline constexpr int kRgbDoublings = 1;
inline constexpr int kYuvDoublings = 2;

constexpr Bin bin_of(int brightness, int first, int second, int doublings) {
  const auto level = [&](int difference) {
    return std::clamp(difference * (1 << doublings), -128, 127) >> 4 & 15;
  };
  return static_cast<Bin>(level(first) << 8 | level(second) << 4 | brightness >> 4);
}
constexpr Bin bin_of(Rgb pixel) {
  const int green = pixel.g & ~3;
  return bin_of(green, (pixel.r & ~3) - green, (pixel.b & ~3) - green, kRgbDoublings);
}
constexpr Bin bin_of(Yuv pixel) {
  return bin_of(pixel.y, pixel.u - 128, pixel.v - 128, kYuvDoublings);
}

/// Eight boxes, a bit each. More would cover little more, as most misses lie in mixed bins.
struct Boxes {
  using Table = std::array<std::uint8_t, kLevels>;

  /// For each axis and level, the boxes that span it.
  alignas(16) std::array<Table, kAxes> spanning{};
  /// The entry of a pixel, from the lower and from the upper four bits of the boxes that it is in.
  std::array<Table, 2> entries{};
};

/// Places boxes around the commonest colours.
class BoxFitter {
 public:
  BoxFitter(const Lookup& lookup, bool yuv);

  /// Counts a pixel towards the next fit.
  void add(Bin bin) { ++counts_[bin]; }

  /// Covers as many of the counted pixels as it can, and forgets them. It does not allocate.
  [[nodiscard]] Boxes fit();

 private:
  /// A bit for each level of one axis. They need not be neighbours.
  using Levels = std::uint16_t;
  using Box = std::array<Levels, kAxes>;
  /// For each pair of levels of the first two axes, some levels of the third.
  using BinSet = std::array<std::array<Levels, kLevels>, kLevels>;

  struct Color {
    std::array<std::uint8_t, kAxes> levels;
    Label label;  ///< `kUnknown` for every class that is not wanted.
    int count;
  };

  [[nodiscard]] Box grow(const Color& seed) const;

  /// For each wanted class, and 0 for all the others, the bins that hold anything else.
  std::array<BinSet, kMaxColors + 1> foreign_{};
  std::array<std::uint16_t, kBins> classes_{};  ///< A bit for each class in the bin.
  std::array<int, kBins> counts_{};
  std::vector<Color> uncovered_;
};

}  // namespace ocellus::segment
