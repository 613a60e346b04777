// Between vectors, words of bits and lists of positions. Included once for each Highway target.
#if defined(OCELLUS_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCELLUS_BITS_INL
#undef OCELLUS_BITS_INL
#else
#define OCELLUS_BITS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>

#include "segment/strip.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::segment::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ByteTag = hn::CappedTag<std::uint8_t, kBlock>;
using Bytes = hn::Vec<ByteTag>;
inline constexpr ByteTag kBytes;
inline constexpr std::size_t kLanes = hn::MaxLanes(kBytes);

static_assert(std::endian::native == std::endian::little);

HWY_INLINE Bits bits_of(hn::Mask<ByteTag> mask) {
  Bits bits = 0;
  hn::StoreMaskBits(kBytes, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// For each byte, the places of its set bits.
alignas(16) inline constexpr auto kSetBits = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned i = 0, rest = byte; rest != 0; ++i, rest &= rest - 1) {
      table[byte][i] = std::countr_zero(rest);
    }
  }
  return table;
}();

/// Highway's `Iota` would be computed anew at every use.
alignas(64) inline constexpr auto kLaneNumbers = [] {
  std::array<std::uint8_t, kBlock> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

inline constexpr std::size_t kFewBits = 2;

/// Writes `first + i` for each set bit i, and scribbles on up to `kBlock` places in all: a loop
/// that stopped at the last bit would mostly be mispredicted. `few` promises at most `kFewBits` of
/// them.
HWY_INLINE void list_bits(const Bits& bits, [[maybe_unused]] bool few, std::size_t first,
                          Position* out) {
#if HWY_TARGET == HWY_AVX3_DL
  const hn::ScalableTag<Position> words;
  const hn::Half<ByteTag> half;
  // Highway's `Compress` zeroes the other lanes, a form which on AMD waits for its previous result.
  const __m512i lanes = hn::Load(kBytes, kLaneNumbers.data()).raw;
  const Bytes offsets = {_mm512_mask_compress_epi8(lanes, bits, lanes)};
  const auto base = hn::Set(words, first);
  hn::StoreU(hn::Add(base, hn::PromoteTo(words, hn::LowerHalf(half, offsets))), words, out);
  if (HWY_UNLIKELY(hwy::PopCount(bits) > 32)) {
    hn::StoreU(hn::Add(base, hn::PromoteTo(words, hn::UpperHalf(half, offsets))), words, out + 32);
  }
#else
  if (few) {
    for (Bits rest = bits, i = 0; i < kFewBits; ++i, rest &= rest - 1) {
      out[i] = first + hwy::Num0BitsBelowLS1Bit_Nonzero64(rest | Bits{1} << 63U);
    }
    return;
  }
  const hn::CappedTag<Position, 8> words;
  auto base = hn::Set(words, first);
  const hn::Rebind<std::uint8_t, decltype(words)> places;
  for (const std::size_t byte : std::span(reinterpret_cast<const std::uint8_t*>(&bits), 8)) {
    for (std::size_t i = 0; i < 8; i += hn::Lanes(words)) {
      hn::StoreU(hn::Add(base, hn::PromoteTo(words, hn::LoadU(places, &kSetBits[byte][i]))), words,
                 out + i);
    }
    out += hwy::PopCount(byte);
    base = hn::Add(base, hn::Set(words, 8));
  }
#endif
}

}  // namespace ocellus::segment::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
