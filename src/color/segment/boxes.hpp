#pragma once

// A table look-up cannot be done in vectors, but a test against a few boxes in colour space can:
// one byte shuffle for each axis says which of eight boxes span the pixel's level on it. A box
// holds only colours that are traced alike, so a pixel inside one needs no look-up. Badly placed
// boxes cost time, and never change a result.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "segment/lookup.hpp"

namespace ocellus::segment {

/// Most processors shuffle 16 bytes, which gives an axis 16 levels. Those that shuffle 64 can tell
/// every cell apart, and then a second eight boxes pay.
enum class Resolution { kCoarse, kFine };

inline constexpr int kAxes = 3;
inline constexpr int kMaxLevels = 64;
constexpr int levels_at(Resolution resolution) { return resolution == Resolution::kFine ? 64 : 16; }
constexpr int banks_at(Resolution resolution) { return resolution == Resolution::kFine ? 2 : 1; }

/// A level on each axis: two colour differences, and brightness. In those, unlike in R, G and B, a
/// surface in changing light is nearly a box. A bin is made of whole cells.
using Bin = std::array<std::uint8_t, kAxes>;

/// A coarse level is the upper four bits of a signed byte, after the colour difference was doubled
/// this often and clipped. Classes lie closest together near grey.
inline constexpr int kRgbDoublings = 1;
inline constexpr int kYuvDoublings = 2;

constexpr Bin bin_of(int first, int second, std::uint8_t brightness, int doublings,
                     Resolution resolution) {
  const bool fine = resolution == Resolution::kFine;
  const auto level = [&](int difference) -> std::uint8_t {
    return fine ? difference >> 2 & 63 : std::clamp(difference << doublings, -128, 127) >> 4 & 15;
  };
  return {level(first), level(second), static_cast<std::uint8_t>(brightness >> (fine ? 2 : 4))};
}
constexpr Bin bin_of(Rgb pixel, Resolution resolution) {
  const int green = pixel.g & ~3;
  return bin_of((pixel.r & ~3) - green, (pixel.b & ~3) - green, pixel.g, kRgbDoublings, resolution);
}
constexpr Bin bin_of(Yuv pixel, Resolution resolution) {
  return bin_of(pixel.u - 128, pixel.v - 128, pixel.y, kYuvDoublings, resolution);
}

/// Eight boxes, a bit each.
struct alignas(64) Bank {
  /// For each axis and level, the boxes that span it.
  std::array<std::array<std::uint8_t, kMaxLevels>, kAxes> spanning{};
  /// The entry of a pixel, from the lower and from the upper four bits of the boxes that it is in.
  std::array<std::array<Entry, 16>, 2> entries{};
};

using Boxes = std::array<Bank, banks_at(Resolution::kFine)>;

/// Places boxes around the commonest colours.
class BoxFitter {
 public:
  static constexpr std::size_t kMaxSamples = 8192;

  BoxFitter(const Lookup& lookup, bool yuv, Resolution resolution);

  [[nodiscard]] Resolution resolution() const { return resolution_; }

  /// Covers as many of the samples as it can, and reorders them. It does not allocate.
  [[nodiscard]] Boxes fit(std::span<Bin> samples);

 private:
  /// A bit for each level of one axis. They need not be neighbours.
  using Levels = std::uint64_t;
  using Box = std::array<Levels, kAxes>;
  /// For each pair of levels of the first two axes, some levels of the third.
  using BinSet = std::array<std::array<Levels, kMaxLevels>, kMaxLevels>;

  struct Color {
    Bin bin;
    Label label;  ///< `kUnknown` for every class that is not wanted.
    int count;
  };

  void list_pure_colors(std::span<Bin> samples);
  [[nodiscard]] Box grow(const Color& seed);

  Resolution resolution_;
  std::vector<BinSet> foreign_;  ///< For each label, the bins that hold any other.
  std::vector<Color> uncovered_;
  std::vector<Color> within_reach_;
};

}  // namespace ocellus::segment
