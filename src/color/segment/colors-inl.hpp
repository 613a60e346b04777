// The bins, boxes and cells of a vector of pixels. Included once for each Highway target.
#if defined(OCELLUS_COLORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCELLUS_COLORS_INL
#undef OCELLUS_COLORS_INL
#else
#define OCELLUS_COLORS_INL
#endif

#include "segment/boxes.hpp"
#include "segment/channels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::segment::HWY_NAMESPACE {

using Levels = std::array<Bytes, kAxes>;
inline constexpr hn::RebindToSigned<ByteTag> kSigned;

HWY_INLINE auto centred(Bytes channel) {
  return hn::BitCast(kSigned, hn::Xor(channel, hn::Set(kBytes, 0x80)));
}

template <int kDoublings>
HWY_INLINE Bytes level_of(hn::Vec<decltype(kSigned)> difference) {
  for (int i = 0; i < kDoublings; ++i) difference = hn::SaturatedAdd(difference, difference);
  return hn::ShiftRight<4>(hn::BitCast(kBytes, difference));
}

// These two must agree with `bin_of`.
HWY_INLINE Levels levels_of(const RgbVector& pixels) {
  const Bytes cell_bits = hn::Set(kBytes, 0xFC);
  const auto red = centred(hn::And(pixels.r, cell_bits));
  const auto green = centred(hn::And(pixels.g, cell_bits));
  const auto blue = centred(hn::And(pixels.b, cell_bits));
  return {level_of<kRgbDoublings>(hn::SaturatedSub(red, green)),
          level_of<kRgbDoublings>(hn::SaturatedSub(blue, green)), hn::ShiftRight<4>(pixels.g)};
}

HWY_INLINE Levels levels_of(const YuvVector& pixels) {
  return {level_of<kYuvDoublings>(centred(pixels.u)), level_of<kYuvDoublings>(centred(pixels.v)),
          hn::ShiftRight<4>(pixels.y)};
}

/// The boxes, in registers.
class BoxTest {
 public:
  HWY_INLINE explicit BoxTest(const Boxes& boxes)
      : spanning_{load(boxes.spanning[0]), load(boxes.spanning[1]), load(boxes.spanning[2])},
        entries_{load(boxes.entries[0]), load(boxes.entries[1])} {}

  /// Stores the entries of the pixels that are in a box, and returns the others.
  HWY_INLINE Bits operator()(const Levels& levels, Entry* out) const {
    Bytes inside = hn::TableLookupBytes(spanning_[0], levels[0]);
    inside = hn::And(inside, hn::TableLookupBytes(spanning_[1], levels[1]));
    inside = hn::And(inside, hn::TableLookupBytes(spanning_[2], levels[2]));
    const Bytes lower = hn::TableLookupBytes(entries_[0], hn::And(inside, hn::Set(kBytes, 15)));
    const Bytes upper = hn::TableLookupBytes(entries_[1], hn::ShiftRight<4>(inside));
    hn::StoreU(hn::Or(lower, upper), kBytes, out);
    return bits_of(hn::Eq(inside, hn::Zero(kBytes)));
  }

 private:
  static HWY_INLINE Bytes load(const Boxes::Table& table) {
    return hn::LoadDup128(kBytes, table.data());
  }

  std::array<Bytes, kAxes> spanning_;
  std::array<Bytes, 2> entries_;
};

// These must agree with `cell_of`.
HWY_INLINE void store_cells(Bytes high, Bytes middle, Bytes low, std::uint32_t* cells) {
  const Bytes cell_bits = hn::Set(kBytes, 0xFC);
  hn::StoreInterleaved4(
      hn::Or(hn::ShiftLeft<4>(hn::And(middle, cell_bits)), hn::ShiftRight<2>(low)),
      hn::Or(hn::ShiftLeft<2>(hn::And(high, cell_bits)), hn::ShiftRight<4>(middle)),
      hn::ShiftRight<6>(high), hn::Zero(kBytes), kBytes, reinterpret_cast<std::uint8_t*>(cells));
}
HWY_INLINE void store_cells(const RgbVector& pixels, std::uint32_t* cells) {
  store_cells(pixels.r, pixels.g, pixels.b, cells);
}
HWY_INLINE void store_cells(const YuvVector& pixels, std::uint32_t* cells) {
  store_cells(pixels.u, pixels.v, pixels.y, cells);
}

}  // namespace ocellus::segment::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
