#include "segment/classify.hpp"

#include "ocellus/core/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "segment/classify.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR
#include "segment/colors-inl.hpp"
#endif

HWY_BEFORE_NAMESPACE();
namespace ocellus::segment::HWY_NAMESPACE {
namespace {

/// For rows narrower than a block, and processors with no vectors.
template <class Row>
std::size_t classify_one_by_one(const Classifier& classifier, const Strip& strip) {
  for (int i = 0; i < strip.rows; ++i) {
    const Row row(classifier.frame, strip.top + i);
    for (int x = 0; x < classifier.frame.size.width; ++x) {
      strip.row(i)[x] = classifier.lookup[cell_of(row[x])];
    }
  }
  return 0;
}

#if HWY_TARGET == HWY_SCALAR

constexpr Resolution kResolution = Resolution::kCoarse;

#else

/// With more misses than this, looking up the whole block is quicker than picking them out.
constexpr std::size_t kManyMisses = 12;

/// A tile is a column of this many blocks. Where its top block has more than `kHopeless` misses,
/// the others go straight to the look-up, so that speckle does not pay for both.
constexpr int kTileRows = 8;
constexpr std::size_t kHopeless = 8;

constexpr int kPrefetchRows = 4;

/// The positions of some blocks, each with a bit for every pixel that was in no box.
struct Misses {
  BlockList blocks;
  std::array<Bits, BlockList::kCapacity> pixels;
};

template <class Row>
HWY_INLINE Row row_or_last(const ImageView& frame, int y) {
  return Row(frame, std::min(y, frame.size.height - 1));
}

/// Tests the blocks at `columns` in the strip's rows `first <= i < end`.
template <class Row>
void test_boxes(const Classifier& classifier, const Strip strip, int first, int end,
                std::span<const Position> columns, Misses& misses) {
  const ImageView frame = classifier.frame;
  const BoxTest test(classifier.boxes);
  Bits* pixels = misses.pixels.data() + misses.blocks.size();
  Position* positions = misses.blocks.extend((end - first) * columns.size());
  for (int i = first; i < end; ++i) {
    const Row row(frame, strip.top + i);
    const Row ahead = row_or_last<Row>(frame, strip.top + i + kPrefetchRows);
    Entry* entries = strip.row(i);
    for (const std::size_t x : columns) {
      prefetch(ahead, x);
      Bits missed = 0;
      for (std::size_t lane = 0; lane < kBlock; lane += kLanes) {
        missed |= test(levels_of(load(row, x + lane)), entries + x + lane) << lane;
      }
      *pixels++ = missed;
      *positions++ = i * strip.pitch() + x;
    }
  }
}

/// Plain loads beat the processors' gather instructions. Inlined, the cells would be taken from
/// their vectors one by one, which is slower than through memory.
HWY_NOINLINE void look_up_cells(const std::uint32_t* cells, const Entry* lookup, Entry* entries,
                                std::span<const Position> blocks) {
  for (const std::size_t position : blocks) {
    Entry* out = entries + position;
    HWY_UNROLL(64)
    for (std::size_t i = 0; i < kBlock; ++i) out[i] = lookup[cells[i]];
    cells += kBlock;
  }
}

/// In batches, so that the loads need not wait for the long vector calculation of their cells.
template <class Row>
void look_up_blocks(const Classifier& classifier, const Strip strip,
                    std::span<const Position> blocks) {
  constexpr std::size_t kBatch = 16;
  const ImageView frame = classifier.frame;
  for (std::size_t first = 0; first < blocks.size(); first += kBatch) {
    const auto batch = blocks.subspan(first, std::min(kBatch, blocks.size() - first));
    alignas(64) std::array<std::uint32_t, kBatch * kBlock> cells;
    std::uint32_t* next = cells.data();
    for (const std::size_t position : batch) {
      const std::size_t x = strip.x_of(position);
      const int y = strip.y_of(position);
      const Row row(frame, y);
      prefetch(row_or_last<Row>(frame, y + strip.rows), x);
      for (std::size_t lane = 0; lane < kBlock; lane += kLanes, next += kLanes) {
        store_cells(load(row, x + lane), next);
      }
    }
    look_up_cells(cells.data(), classifier.lookup.data(), strip.labels, batch);
  }
}

template <class Row>
void look_up_pixels(const Classifier& classifier, const Strip strip,
                    std::span<const Position> pixels) {
  const ImageView frame = classifier.frame;
  const Entry* lookup = classifier.lookup.data();
  for (const std::size_t position : pixels) {
    const Row row(frame, strip.y_of(position));
    strip.labels[position] = lookup[cell_of(row[strip.x_of(position)])];
  }
}

/// The three loops that depend on the pixel format.
struct Kernels {
  decltype(&test_boxes<rows::Gray>) test;
  decltype(&look_up_blocks<rows::Gray>) look_up_whole;
  decltype(&look_up_pixels<rows::Gray>) look_up_strays;
};

/// Where each block begins that shows anything in the rows `top <= y < end`. The last overlaps the
/// one before it, so as not to read beyond the row.
HWY_INLINE BlockList visible_columns(const Classifier& classifier, int top, int end) {
  const std::size_t width = classifier.frame.size.width;
  BlockList columns;
  for (std::size_t block = 0; block * kBlock < width; ++block) {
    Bits visible = 0;
    for (int y = top; y < end; ++y) visible |= classifier.visibility.row(y)[block];
    columns.add_if(visible != 0, std::min(block * kBlock, width - kBlock));
  }
  return columns;
}

/// The visible pixels of one of those blocks, without the overlap.
HWY_INLINE Bits visible_at(const Classifier& classifier, std::size_t x, int y) {
  return classifier.visibility.row(y)[(x + kBlock - 1) / kBlock] << (-x % kBlock);
}

/// Tests a row of tiles, but for the blocks that it adds to `whole`.
HWY_INLINE void test_tiles(const Classifier& classifier, const Strip& strip, int first,
                           const Kernels& kernels, Misses& misses, BlockList& whole) {
  const int end = std::min(first + kTileRows, strip.rows);
  const BlockList columns = visible_columns(classifier, strip.top + first, strip.top + end);
  const Bits* missed = misses.pixels.data() + misses.blocks.size();
  kernels.test(classifier, strip, first, first + 1, columns.all(), misses);

  BlockList hopeful;
  BlockList hopeless;
  for (const std::size_t x : columns.all()) {
    const bool many =
        hwy::PopCount(*missed++ & visible_at(classifier, x, strip.top + first)) > kHopeless;
    hopeful.add_if(!many, x);
    hopeless.add_if(many, x);
  }
  kernels.test(classifier, strip, first + 1, end, hopeful.all(), misses);
  Position* skipped = whole.extend((end - first - 1) * hopeless.size());
  for (const std::size_t x : hopeless.all()) {
    for (int i = first + 1; i < end; ++i) *skipped++ = i * strip.pitch() + x;
  }
}

HWY_NOINLINE std::size_t classify_in_blocks(const Classifier& classifier, const Strip strip,
                                            const Kernels& kernels) {
  Misses misses;
  BlockList whole;
  for (int first = 0; first < strip.rows; first += kTileRows) {
    test_tiles(classifier, strip, first, kernels, misses, whole);
  }

  const std::span<const Position> tested = misses.blocks.all();
  BlockList some;
  for (std::size_t i = 0; i < tested.size(); ++i) some.add_if(misses.pixels[i] != 0, i);
  BlockList few;
  for (const std::size_t i : some.all()) {
    misses.pixels[i] &= visible_at(classifier, strip.x_of(tested[i]), strip.y_of(tested[i]));
    const bool many = hwy::PopCount(misses.pixels[i]) > kManyMisses;
    whole.add_if(many, tested[i]);
    few.add_if(!many, i);
  }
  std::array<Position, BlockList::kCapacity * kManyMisses + kBlock> strays;
  std::size_t stray_count = 0;
  for (const std::size_t i : few.all()) {
    const std::size_t count = hwy::PopCount(misses.pixels[i]);
    list_bits(misses.pixels[i], count <= kFewBits, tested[i], strays.data() + stray_count);
    stray_count += count;
  }

  kernels.look_up_whole(classifier, strip, whole.all());
  kernels.look_up_strays(classifier, strip, {strays.data(), stray_count});
  return stray_count + whole.size() * kManyMisses;
}

#endif

Resolution resolution() { return kResolution; }

std::size_t classify(const Classifier& classifier, const Strip& strip) {
  return rows::visit(classifier.frame.format, [&]<class Row>(std::type_identity<Row>) {
#if HWY_TARGET != HWY_SCALAR
    if (classifier.frame.size.width >= static_cast<int>(kBlock)) {
      return classify_in_blocks(classifier, strip,
                                {test_boxes<Row>, look_up_blocks<Row>, look_up_pixels<Row>});
    }
#endif
    return classify_one_by_one<Row>(classifier, strip);
  });
}

}  // namespace
}  // namespace ocellus::segment::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ocellus::segment {

HWY_EXPORT(resolution);
HWY_EXPORT(classify);

Resolution box_resolution() { return HWY_DYNAMIC_DISPATCH(resolution)(); }

std::size_t Classifier::classify(const Strip& strip) const {
  return HWY_DYNAMIC_DISPATCH(classify)(*this, strip);
}

}  // namespace ocellus::segment
#endif
