// One tile of the picture, in vectors. Included once for each Highway target.
#if defined(OCELLUS_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCELLUS_TILE_INL
#undef OCELLUS_TILE_INL
#else
#define OCELLUS_TILE_INL
#endif

#include <hwy/highway.h>

#include <cstring>

#include "tiles.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::dewarp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint8_t> kBytes;
constexpr hn::ScalableTag<std::uint16_t> kWords;
constexpr hn::ScalableTag<std::int16_t> kLevels;
using Bytes = hn::Vec<decltype(kBytes)>;
using Words = hn::Vec<decltype(kWords)>;

constexpr int kBlockBytes = 16;  ///< Byte shuffles stay within such blocks.
constexpr int kVectorBytes = hn::MaxLanes(kBytes);
constexpr int kWordLanes = kVectorBytes / 2;

/// Each word's two bytes, times their weights and added.
HWY_INLINE auto weigh_pairs(Bytes pairs, Bytes weights) {
  using Levels = hn::Vec<decltype(kLevels)>;
#if HWY_TARGET <= HWY_AVX3
  return Levels{_mm512_maddubs_epi16(pairs.raw, weights.raw)};
#elif HWY_TARGET == HWY_AVX2
  return Levels{_mm256_maddubs_epi16(pairs.raw, weights.raw)};
#elif HWY_TARGET <= HWY_SSSE3
  return Levels{_mm_maddubs_epi16(pairs.raw, weights.raw)};
#else
  const Words a = hn::BitCast(kWords, pairs);
  const Words b = hn::BitCast(kWords, weights);
  const Words low = hn::Set(kWords, 0xff);
  return Levels{
      hn::BitCast(kLevels, (a & low) * (b & low) + hn::ShiftRight<8>(a) * hn::ShiftRight<8>(b))};
#endif
}

/// The weights of some pixels, a word each, in the form that `blend` wants.
struct Weights {
  Bytes across;  ///< Of the left and the right pixel, doubled. Both are 0 for black.
  Bytes down;    ///< Of the lower row, times -1024: 32768 would not fit.
};

HWY_INLINE Weights weights_of(Words x, Words y) {
  const Words mask = hn::Set(kWords, (1 << Taps::kWeightBits) - 1);
  const Words across = (x & mask) * hn::Set(kWords, 2 * (256 - 1)) + hn::Set(kWords, 2 * kSteps);
  return {hn::BitCast(kBytes, hn::IfThenZeroElse(x == hn::Set(kWords, Taps::kBlack), across)),
          hn::BitCast(kBytes, hn::Zero(kWords) - hn::ShiftLeft<10>(y))};
}

/// A level in each word, from a pair of neighbours in each word of two rows. Rounding down in the
/// product loses nothing that the last shift would keep, so this is exact in 16 bits.
HWY_INLINE Words blend(Bytes upper, Bytes lower, const Weights& weights) {
  const auto above = weigh_pairs(upper, weights.across);
  const auto below = weigh_pairs(lower, weights.across);
  const auto step = hn::MulHigh(above - below, hn::BitCast(kLevels, weights.down));
  const auto sum = hn::ShiftRight<1>(above) + step + hn::Set(kLevels, kSteps / 2);
  return hn::ShiftRight<5>(hn::BitCast(kWords, sum));
}

/// Joins the blocks `block(first)`, `block(first + 1)` and so on into a vector.
template <class Tag, class Block>
HWY_INLINE hn::Vec<Tag> join_blocks(Tag tag, const Block& block, int first = 0) {
  if constexpr (hn::MaxLanes(tag) == kBlockBytes) {
    return block(first);
  } else {
    constexpr hn::Half<Tag> kHalf;
    const auto lower = join_blocks(kHalf, block, first);
    return hn::Combine(tag, join_blocks(kHalf, block, first + hn::MaxLanes(kHalf) / kBlockBytes),
                       lower);
  }
}

/// Calls `take(i, piece)` for each piece of `kPiece` bytes in turn.
template <std::size_t kPiece, class Tag, class Take>
HWY_INLINE void split(Tag tag, hn::Vec<Tag> vector, const Take& take, int first = 0) {
  if constexpr (hn::MaxLanes(tag) == kPiece) {
    take(first, vector);
  } else {
    constexpr hn::Half<Tag> kHalf;
    split<kPiece>(kHalf, hn::LowerHalf(kHalf, vector), take, first);
    split<kPiece>(kHalf, hn::UpperHalf(kHalf, vector), take, first + hn::MaxLanes(kHalf) / kPiece);
  }
}

/// A vector of `Lane`s from anywhere: lane `i` of block `k` is at `offsets[4 * k + i]`. Each is
/// loaded into every lane and blended in, as the processors' own gathers are slow.
template <class Lane, int kWidth = kVectorBytes>
HWY_INLINE Bytes gather(const std::uint8_t* base, const std::uint32_t* offsets) {
  if constexpr (kWidth == sizeof(Lane)) {
    Lane lane = 0;
    std::memcpy(&lane, base + *offsets, sizeof lane);
    return hn::BitCast(kBytes, hn::Set(hn::ScalableTag<Lane>(), lane));
  } else {
    constexpr int kHalf = kWidth / 2;
    const Bytes even = gather<Lane, kHalf>(base, offsets);
    const Bytes odd =
        gather<Lane, kHalf>(base, offsets + kHalf / (kHalf < kBlockBytes ? sizeof(Lane) : 4));
    if constexpr (kHalf < kBlockBytes) {
      constexpr hn::ScalableTag<hwy::UnsignedFromSize<kHalf>> kHalves;
      return hn::BitCast(kBytes,
                         hn::OddEven(hn::BitCast(kHalves, odd), hn::BitCast(kHalves, even)));
    } else if constexpr (kHalf == kBlockBytes) {
      return hn::OddEvenBlocks(odd, even);
    } else {
      return hn::ConcatUpperLower(kBytes, odd, even);
    }
  }
}

using Shuffle = std::array<std::uint8_t, kBlockBytes>;

template <class From>
constexpr Shuffle shuffle_of(From from) {
  Shuffle shuffle{};
  for (int i = 0; i < kBlockBytes; ++i) shuffle[i] = static_cast<std::uint8_t>(from(i));
  return shuffle;
}

HWY_INLINE Bytes shuffled(Bytes bytes, const Shuffle& shuffle) {
  return hn::TableLookupBytes(bytes, hn::LoadDup128(kBytes, shuffle.data()));
}

/// One tile's work.
struct Tile {
  const std::uint8_t* corner;  ///< Of its patch.
  std::ptrdiff_t stride;
  const Taps& taps;
  std::uint8_t* out;  ///< In a `StripBuffer`.
};

using Offsets = std::array<std::uint32_t, kTilePixels>;

/// Bytes from the patch's corner to each pixel's upper left tap.
template <int kChannels>
HWY_INLINE void find_offsets(const Tile& tile, Offsets& offsets) {
  constexpr hn::ScalableTag<std::uint32_t> kPixels;
  for (std::size_t i = 0; i < kTilePixels; i += hn::MaxLanes(kPixels)) {
    const Words firsts = hn::ShiftRight<Taps::kWeightBits>(hn::Load(kWords, &tile.taps.xy[2 * i]));
    const auto x =
        hn::BitCast(kPixels, firsts * hn::Set(kWords, kChannels)) & hn::Set(kPixels, 0xffff);
    const auto y = hn::ShiftRight<16>(hn::BitCast(kPixels, firsts));
    hn::Store(x + y * hn::Set(kPixels, tile.stride), kPixels, &offsets[i]);
  }
  // Or the compiler would pick each offset out of its register, which is slower than loading it.
  asm("" : "+m"(offsets));
}

/// Where pixel `i` of a tile goes.
template <int kChannels>
HWY_INLINE std::uint8_t* place_of(const Tile& tile, std::size_t i) {
  return tile.out + i / kSide * StripBuffer::kStride + i % kSide * kChannels;
}

/// Blends two of the four pixels of each block: the first two (0) or the others (1).
template <int kChannels, int kHalf>
HWY_INLINE Words blend_colors(const Tile& tile, const std::uint32_t* offsets,
                              const Weights& weights) {
  // Eight bytes hold two neighbours. Any spare ones are after them in the upper row and before them
  // in the lower, so that they are always inside the frame.
  constexpr int kSpare = 8 - 2 * kChannels;
  static constexpr auto kPaired = [](int i) {
    return i / 8 * 8 + i % 2 * kChannels + i % 8 / 2 % kChannels;
  };
  static constexpr auto kOwnTap = [](int i) { return 8 * kHalf + i / 8 * 4 + i % 2; };
  alignas(kBlockBytes) static constexpr Shuffle kUpper = shuffle_of(kPaired);
  alignas(kBlockBytes) static constexpr Shuffle kLower =
      shuffle_of([](int i) { return kPaired(i) + kSpare; });
  alignas(kBlockBytes) static constexpr Shuffle kAcross = shuffle_of(kOwnTap);
  alignas(kBlockBytes) static constexpr Shuffle kDown =
      shuffle_of([](int i) { return kOwnTap(i) + 2; });

  const std::uint32_t* own = offsets + std::ptrdiff_t{2} * kHalf;
  return blend(shuffled(gather<std::uint64_t>(tile.corner, own), kUpper),
               shuffled(gather<std::uint64_t>(tile.corner + tile.stride - kSpare, own), kLower),
               {shuffled(weights.across, kAcross), shuffled(weights.down, kDown)});
}

/// With three channels it writes four bytes too many, which the next pixels then replace.
template <int kChannels>
HWY_INLINE void fill_colors(const Tile& tile, const Offsets& offsets) {
  alignas(kBlockBytes) static constexpr Shuffle kInOrder = shuffle_of([](int i) {
    const int pixel = i / kChannels % 4;
    return pixel % 2 * 8 + i % kChannels * 2 + pixel / 2;
  });
  for (std::size_t i = 0; i < kTilePixels; i += kVectorBytes / 4) {
    const Words xy = hn::Load(kWords, &tile.taps.xy[2 * i]);
    const Weights weights = weights_of(xy, xy);
    const Words both = blend_colors<kChannels, 0>(tile, &offsets[i], weights) |
                       hn::ShiftLeft<8>(blend_colors<kChannels, 1>(tile, &offsets[i], weights));
    std::uint8_t* const out = place_of<kChannels>(tile, i);
    split<kBlockBytes>(kBytes, shuffled(hn::BitCast(kBytes, both), kInOrder),
                       [&](int k, auto block) HWY_ATTR {
                         hn::StoreU(block, hn::Full128<std::uint8_t>(),
                                    out + k / 2 * StripBuffer::kStride + k % 2 * 4 * kChannels);
                       });
  }
}

/// `pairs_of(i, x, y)` gives the upper and lower neighbours of a vector of pixels from `i` on.
template <class PairsOf>
HWY_INLINE void fill_gray(const Tile& tile, const PairsOf& pairs_of) {
  for (std::size_t i = 0; i < kTilePixels; i += kWordLanes) {
    const Words first = hn::Load(kWords, &tile.taps.xy[2 * i]);
    const Words second = hn::Load(kWords, &tile.taps.xy[2 * i + kWordLanes]);
    const Words x = hn::ConcatEven(kWords, second, first);
    const Words y = hn::ConcatOdd(kWords, second, first);
    const auto [upper, lower] = pairs_of(i, x, y);
    constexpr hn::Half<decltype(kBytes)> kHalf;
    const auto levels =
        hn::DemoteTo(kHalf, hn::BitCast(kLevels, blend(upper, lower, weights_of(x, y))));
    std::uint8_t* const out = place_of<1>(tile, i);
    split<kSide>(kHalf, levels, [&](int row, auto bytes) HWY_ATTR {
      hn::StoreU(bytes, hn::Full64<std::uint8_t>(), out + row * StripBuffer::kStride);
    });
  }
}

template <int kChannels>
HWY_INLINE void fill_scattered(const Tile& tile) {
  HWY_ALIGN Offsets offsets;
  find_offsets<kChannels>(tile, offsets);
  if constexpr (kChannels == 1) {
    fill_gray(tile, [&](std::size_t i, Words, Words) HWY_ATTR {
      // As with colour, the spare bytes come after the upper pair and before the lower.
      const auto fours = [&](std::ptrdiff_t shift, std::size_t first) HWY_ATTR {
        return hn::BitCast(kWords, gather<std::uint32_t>(tile.corner + shift, &offsets[first]));
      };
      const std::size_t next = i + kWordLanes / 2;
      const std::ptrdiff_t lower = tile.stride - 2;
      return std::array{
          hn::BitCast(kBytes, hn::ConcatEven(kWords, fours(0, next), fours(0, i))),
          hn::BitCast(kBytes, hn::ConcatOdd(kWords, fours(lower, next), fours(lower, i)))};
    });
  } else {
    fill_colors<kChannels>(tile, offsets);
  }
}

template <int kChannels>
HWY_INLINE void fill_window(const Tile& tile) {
  fill_scattered<kChannels>(tile);
}

#if HWY_TARGET == HWY_AVX3_DL
/// A grey window fits four registers, from which byte permutes pick the taps.
template <>
HWY_INLINE void fill_window<1>(const Tile& tile) {
  const auto row = [&](int y) HWY_ATTR {
    return hn::LoadU(hn::Full128<std::uint8_t>(), tile.corner + y * tile.stride);
  };
  const std::array window{join_blocks(kBytes, row, 0), join_blocks(kBytes, row, 4),
                          join_blocks(kBytes, row, 8), join_blocks(kBytes, row, 12)};
  const auto pick = [&](Words places) HWY_ATTR {
    return Bytes{
        _mm512_mask_blend_epi8(_mm512_movepi8_mask(places.raw),
                               _mm512_permutex2var_epi8(window[0].raw, places.raw, window[1].raw),
                               _mm512_permutex2var_epi8(window[2].raw, places.raw, window[3].raw))};
  };
  fill_gray(tile, [&](std::size_t, Words x, Words y) HWY_ATTR {
    const Words place = hn::ShiftLeft<4>(hn::ShiftRight<Taps::kWeightBits>(y)) |
                        hn::ShiftRight<Taps::kWeightBits>(x);
    const Words pair = place * hn::Set(kWords, 0x0101) + hn::Set(kWords, 0x0100);
    return std::array{pick(pair), pick(pair + hn::Set(kWords, 0x0101 * kWindowSide))};
  });
}
#endif

}  // namespace ocellus::dewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
