#include "segment/boxes.hpp"

#include <bit>
#include <utility>

namespace ocellus::segment {
namespace {

constexpr int kBoxesPerBank = 8;

constexpr bool has(std::uint64_t bits, int index) { return (bits >> index & 1U) != 0; }

/// On how many axes the bin's level is among the given ones.
int matches(const std::array<std::uint64_t, kAxes>& levels, Bin bin) {
  return int{has(levels[0], bin[0])} + int{has(levels[1], bin[1])} + int{has(levels[2], bin[2])};
}

}  // namespace

BoxFitter::BoxFitter(const Lookup& lookup, bool yuv, Resolution resolution)
    : resolution_(resolution) {
  Label highest = kUnknown;
  for (const Entry entry : lookup) highest = std::max<Label>(highest, entry & kWantedBits);

  // First the bins that hold each label, then those that hold any other.
  foreign_.resize(highest + 1);
  for (std::size_t cell = 0; cell < lookup.size(); ++cell) {
    const auto [i, j, k] =
        yuv ? bin_of(yuv_of(cell), resolution) : bin_of(ColorTable::color_of(cell), resolution);
    foreign_[lookup[cell] & kWantedBits][i][j] |= Levels{1} << k;
  }
  for (int i = 0; i < levels_at(resolution); ++i) {
    for (int j = 0; j < levels_at(resolution); ++j) {
      Levels held = 0;
      Levels mixed = 0;
      for (const BinSet& own : foreign_) {
        mixed |= held & own[i][j];
        held |= own[i][j];
      }
      for (BinSet& set : foreign_) set[i][j] = mixed | (held & ~set[i][j]);
    }
  }
  uncovered_.reserve(kMaxSamples);
  within_reach_.reserve(kMaxSamples);
}

Boxes BoxFitter::fit(std::span<Bin> samples) {
  list_pure_colors(samples);
  Boxes boxes;
  for (Bank& bank : std::span(boxes).first(banks_at(resolution_))) {
    for (int bit = 0; bit < kBoxesPerBank && !uncovered_.empty(); ++bit) {
      const Color seed = std::ranges::max(uncovered_, {}, &Color::count);
      const Box box = grow(seed);
      std::erase_if(uncovered_,
                    [&](const Color& color) { return matches(box, color.bin) == kAxes; });
      for (int axis = 0; axis < kAxes; ++axis) {
        for (int level = 0; level < kMaxLevels; ++level) {
          bank.spanning[axis][level] |= unsigned{has(box[axis], level)} << bit;
        }
      }
      for (int nibble = 0; Entry & entry : bank.entries[bit / 4]) {
        if (has(nibble++, bit % 4)) entry |= wanted_entry(seed.label);
      }
    }
  }
  return boxes;
}

/// Counts the samples in each bin that holds one label only.
void BoxFitter::list_pure_colors(std::span<Bin> samples) {
  std::ranges::sort(samples, {}, [](Bin bin) { return bin[0] << 16U | bin[1] << 8U | bin[2]; });
  uncovered_.clear();
  for (const Bin bin : samples) {
    if (!uncovered_.empty() && uncovered_.back().bin == bin) {
      ++uncovered_.back().count;
      continue;
    }
    for (std::size_t label = 0; label < foreign_.size(); ++label) {
      if (has(foreign_[label][bin[0]][bin[1]], bin[2])) continue;
      uncovered_.push_back({bin, static_cast<Label>(label), 1});
    }
  }
}

/// Adds levels to a box one at a time, always the one that covers the most samples, until any more
/// would take in another label.
BoxFitter::Box BoxFitter::grow(const Color& seed) {
  const BinSet& foreign = foreign_[seed.label];
  const int levels = levels_at(resolution_);
  Box box{};
  // For each level of the first two axes, the third's that are foreign there anywhere across the
  // box.
  std::array<std::array<Levels, kMaxLevels>, 2> across{};
  const auto add = [&](int axis, int level) {
    box[axis] |= Levels{1} << level;
    for (int other = 0; other < levels && axis < 2; ++other) {
      across[1 - axis][other] |= axis == 0 ? foreign[level][other] : foreign[other][level];
    }
  };
  for (int axis = 0; axis < kAxes; ++axis) add(axis, seed.bin[axis]);
  within_reach_ = uncovered_;

  while (true) {
    Box barred{};
    for (int level = 0; level < levels; ++level) {
      barred[0] |= Levels{(across[0][level] & box[2]) != 0} << level;
      barred[1] |= Levels{(across[1][level] & box[2]) != 0} << level;
      barred[2] |= across[0][level] * Levels{has(box[0], level)};
    }
    std::erase_if(within_reach_, [&](const Color& color) {
      return matches(barred, color.bin) > 0 || matches(box, color.bin) == kAxes;
    });

    std::array<std::array<int, kMaxLevels>, kAxes> gains{};
    for (const Color& color : within_reach_) {
      const int gain = matches(box, color.bin) == kAxes - 1 ? color.count : 0;
      for (int axis = 0; axis < kAxes; ++axis) gains[axis][color.bin[axis]] += gain;
    }

    // Ties go to the box's neighbours, where colours that were not sampled are likeliest.
    int best_score = -1;
    std::pair<int, int> best;
    for (int axis = 0; axis < kAxes; ++axis) {
      const Levels neighbours = std::rotl(box[axis], 1) | std::rotr(box[axis], 1);
      const Levels open = ~(box[axis] | barred[axis]) & ~Levels{0} >> (kMaxLevels - levels);
      for (Levels rest = open; rest != 0; rest &= rest - 1) {
        const int level = std::countr_zero(rest);
        const int score = 2 * gains[axis][level] + int{has(neighbours, level)};
        if (score > best_score) best = {axis, level};
        best_score = std::max(best_score, score);
      }
    }
    if (best_score < 0) return box;
    add(best.first, best.second);
  }
}

}  // namespace ocellus::segment
