#include "segment/boxes.hpp"

#include <bit>
#include <utility>

namespace ocellus::segment {
namespace {

constexpr int kBoxCount = 8;

constexpr bool has(unsigned bits, int index) { return (bits >> index & 1U) != 0; }

}  // namespace

BoxFitter::BoxFitter(const Lookup& lookup, bool yuv) {
  for (std::size_t cell = 0; cell < lookup.size(); ++cell) {
    const Bin bin = yuv ? bin_of(yuv_of(cell)) : bin_of(ColorTable::color_of(cell));
    classes_[bin] |= 1U << (lookup[cell] & kWantedBits);
  }
  for (int label = 0; label <= kMaxColors; ++label) {
    for (std::size_t bin = 0; bin < kBins; ++bin) {
      const bool foreign = (classes_[bin] & ~(1U << label)) != 0;
      foreign_[label][bin >> 8U][bin >> 4U & 15U] |= unsigned{foreign} << (bin & 15U);
    }
  }
  uncovered_.reserve(kBins);
}

Boxes BoxFitter::fit() {
  uncovered_.clear();
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    const int count = std::exchange(counts_[bin], 0);
    if (count == 0 || !std::has_single_bit(classes_[bin])) continue;
    const auto level = [&](unsigned shift) {
      return static_cast<std::uint8_t>(bin >> shift & 15U);
    };
    const auto label = static_cast<Label>(std::countr_zero(classes_[bin]));
    uncovered_.push_back({{level(8), level(4), level(0)}, label, count});
  }

  Boxes boxes;
  for (int i = 0; i < kBoxCount && !uncovered_.empty(); ++i) {
    const Color seed = std::ranges::max(uncovered_, {}, &Color::count);
    const Box box = grow(seed);
    std::erase_if(uncovered_, [&](const Color& color) {
      return has(box[0], color.levels[0]) && has(box[1], color.levels[1]) &&
             has(box[2], color.levels[2]);
    });
    for (int level = 0; level < kLevels; ++level) {
      for (int axis = 0; axis < kAxes; ++axis) {
        boxes.spanning[axis][level] |= unsigned{has(box[axis], level)} << i;
      }
      if (has(level, i % 4)) boxes.entries[i / 4][level] |= wanted_entry(seed.label);
    }
  }
  return boxes;
}

/// Adds levels to a box one at a time, always the one that covers the most pixels, until any more
/// would take in another class.
BoxFitter::Box BoxFitter::grow(const Color& seed) const {
  const BinSet& foreign = foreign_[seed.label];
  Box box;
  for (int axis = 0; axis < kAxes; ++axis) box[axis] = 1U << seed.levels[axis];

  while (true) {
    Box barred = box;  // The levels that it has, or must not take.
    for (int i = 0; i < kLevels; ++i) {
      for (int j = 0; j < kLevels; ++j) {
        const unsigned clash = (foreign[i][j] & box[2]) != 0;
        barred[0] |= (clash & box[1] >> j) << i;
        barred[1] |= (clash & box[0] >> i) << j;
        barred[2] |= foreign[i][j] * (box[0] >> i & box[1] >> j & 1U);
      }
    }

    std::array<std::array<int, kLevels>, kAxes> gains{};
    for (const auto& [levels, label, count] : uncovered_) {
      const int in0 = has(box[0], levels[0]);
      const int in1 = has(box[1], levels[1]);
      const int in2 = has(box[2], levels[2]);
      gains[0][levels[0]] += count * (in1 & in2);
      gains[1][levels[1]] += count * (in0 & in2);
      gains[2][levels[2]] += count * (in0 & in1);
    }

    int best_gain = -1;
    int best_axis = 0;
    int best_level = 0;
    for (int axis = 0; axis < kAxes; ++axis) {
      for (int level = 0; level < kLevels; ++level) {
        if (has(barred[axis], level) || gains[axis][level] <= best_gain) continue;
        best_gain = gains[axis][level];
        best_axis = axis;
        best_level = level;
      }
    }
    if (best_gain < 0) return box;
    box[best_axis] |= 1U << best_level;
  }
}

}  // namespace ocellus::segment
