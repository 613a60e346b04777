// A vector of pixels from each kind of row, as `row[x]` would give them one by one. Included once
// for each Highway target.
#if defined(OCELLUS_CHANNELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCELLUS_CHANNELS_INL
#undef OCELLUS_CHANNELS_INL
#else
#define OCELLUS_CHANNELS_INL
#endif

#include <hwy/cache_control.h>

#include "ocellus/core/pixel_rows.hpp"
#include "segment/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::segment::HWY_NAMESPACE {

struct RgbVector {
  Bytes r, g, b;
};

struct YuvVector {
  Bytes y, u, v;
};

/// Both bytes of each pair become its first (0) or its second (1).
template <int kWhich>
HWY_INLINE Bytes spread(Bytes pairs) {
  alignas(16) static constexpr std::uint8_t kFrom[2][16] = {
      {0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14},
      {1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15}};
  return hn::TableLookupBytes(pairs, hn::LoadDup128(kBytes, kFrom[kWhich]));
}

/// Half a vector of bytes, each of them twice.
HWY_INLINE Bytes load_doubled(const std::uint8_t* bytes) {
  const hn::RepartitionToWide<ByteTag> words;
  const auto wide = hn::PromoteTo(words, hn::LoadU(hn::Half<ByteTag>(), bytes));
  return spread<0>(hn::BitCast(kBytes, wide));
}

/// The even and the odd bytes of two vectors.
HWY_INLINE std::array<Bytes, 2> load_pairs(const std::uint8_t* bytes) {
  const Bytes low = hn::LoadU(kBytes, bytes);
  const Bytes high = hn::LoadU(kBytes, bytes + kLanes);
  return {hn::ConcatEven(kBytes, high, low), hn::ConcatOdd(kBytes, high, low)};
}

#if HWY_TARGET == HWY_AVX3_DL
/// Every third of 192 bytes, in a third of the shuffles that Highway 1.0 takes.
template <int kFirst>
HWY_INLINE Bytes load_thirds(const std::uint8_t* bytes) {
  alignas(64) static constexpr auto kFrom = [] {
    std::array<std::uint8_t, kBlock> from{};
    for (int i = kFirst; std::uint8_t& index : from) index = std::exchange(i, i + 3);
    return from;
  }();
  constexpr Bits kFromLast = ~Bits{0} << (130 - kFirst) / 3;
  const __m512i from = hn::Load(kBytes, kFrom.data()).raw;
  const __m512i early = _mm512_permutex2var_epi8(hn::LoadU(kBytes, bytes).raw, from,
                                                 hn::LoadU(kBytes, bytes + 64).raw);
  return {_mm512_mask_permutexvar_epi8(early, kFromLast, from, hn::LoadU(kBytes, bytes + 128).raw)};
}

HWY_INLINE std::array<Bytes, 3> load_triples(const std::uint8_t* bytes) {
  return {load_thirds<0>(bytes), load_thirds<1>(bytes), load_thirds<2>(bytes)};
}
#else
HWY_INLINE std::array<Bytes, 3> load_triples(const std::uint8_t* bytes) {
  Bytes first, second, third;
  hn::LoadInterleaved3(kBytes, bytes, first, second, third);
  return {first, second, third};
}
#endif

template <int kRed>
HWY_INLINE RgbVector load(const rows::Interleaved<3, kRed>& row, std::size_t x) {
  const std::array<Bytes, 3> bytes = load_triples(row.bytes + 3 * x);
  return {bytes[kRed], bytes[1], bytes[2 - kRed]};
}

template <int kRed>
HWY_INLINE RgbVector load(const rows::Interleaved<4, kRed>& row, std::size_t x) {
  Bytes bytes[4];
  hn::LoadInterleaved4(kBytes, row.bytes + 4 * x, bytes[0], bytes[1], bytes[2], bytes[3]);
  return {bytes[kRed], bytes[1], bytes[2 - kRed]};
}

HWY_INLINE RgbVector load(const rows::Gray& row, std::size_t x) {
  const Bytes gray = hn::LoadU(kBytes, row.bytes + x);
  return {gray, gray, gray};
}

/// Exact in the upper six bits of each channel, which are all that a cell depends on.
HWY_INLINE RgbVector load(const rows::Rgb565& row, std::size_t x) {
  const auto [low, high] = load_pairs(row.bytes + 2 * x);
  const Bytes red = hn::And(high, hn::Set(kBytes, 0xF8));
  const Bytes blue = hn::ShiftLeft<3>(low);
  return {hn::Or(red, hn::ShiftRight<5>(red)),
          hn::Or(hn::ShiftLeft<5>(high), hn::ShiftRight<3>(low)),
          hn::Or(blue, hn::ShiftRight<5>(blue))};
}

template <int kLuma>
HWY_INLINE YuvVector load(const rows::Yuv422<kLuma>& row, std::size_t x) {
  const std::array<Bytes, 2> bytes = load_pairs(row.bytes + 2 * x);
  return {bytes[kLuma], spread<0>(bytes[1 - kLuma]), spread<1>(bytes[1 - kLuma])};
}

HWY_INLINE YuvVector load(const rows::Nv12& row, std::size_t x) {
  const Bytes chroma = hn::LoadU(kBytes, row.chroma + x);
  return {hn::LoadU(kBytes, row.bytes + x), spread<0>(chroma), spread<1>(chroma)};
}

HWY_INLINE YuvVector load(const rows::I420& row, std::size_t x) {
  return {hn::LoadU(kBytes, row.bytes + x), load_doubled(row.u + x / 2),
          load_doubled(row.v + x / 2)};
}

template <int kRed>
HWY_INLINE RgbVector load(const rows::Bayer<kRed>& row, std::size_t x) {
  const Bytes reds = hn::LoadU(kBytes, row.reds + x);
  const Bytes blues = hn::LoadU(kBytes, row.blues + x);
  return {spread<kRed>(reds), hn::AverageRound(spread<1 - kRed>(reds), spread<kRed>(blues)),
          spread<1 - kRed>(blues)};
}

/// Asks for a block's bytes ahead of their use.
template <int kSize>
HWY_INLINE void prefetch(const rows::Start<kSize>& row, std::size_t x) {
  for (int line = 0; line < kSize; ++line) hwy::Prefetch(row.bytes + x * kSize + line * kBlock);
}

}  // namespace ocellus::segment::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
