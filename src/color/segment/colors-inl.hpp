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

// `levels_of` must agree with `bin_of`. Highway 1.0 has no shuffle across 64 bytes.
#if HWY_TARGET == HWY_AVX3_DL

inline constexpr Resolution kResolution = Resolution::kFine;

HWY_INLINE Bytes load_axis(const std::uint8_t* table) { return hn::Load(kBytes, table); }
HWY_INLINE Bytes pick(Bytes axis, Bytes levels) {
  return {_mm512_permutexvar_epi8(levels.raw, axis.raw)};
}

/// Leaves anything in the upper two bits, which `pick` ignores.
HWY_INLINE Bytes quarter(Bytes channel) {
  const hn::RepartitionToWide<ByteTag> words;
  return hn::BitCast(kBytes, hn::ShiftRight<2>(hn::BitCast(words, channel)));
}

HWY_INLINE Levels levels_of(const RgbVector& pixels) {
  const Bytes green = quarter(pixels.g);
  return {hn::Sub(quarter(pixels.r), green), hn::Sub(quarter(pixels.b), green), green};
}

HWY_INLINE Levels levels_of(const YuvVector& pixels) {
  const Bytes grey = hn::Set(kBytes, 128 / 4);
  return {hn::Sub(quarter(pixels.u), grey), hn::Sub(quarter(pixels.v), grey), quarter(pixels.y)};
}

#else

inline constexpr Resolution kResolution = Resolution::kCoarse;

HWY_INLINE Bytes load_axis(const std::uint8_t* table) { return hn::LoadDup128(kBytes, table); }
HWY_INLINE Bytes pick(Bytes axis, Bytes levels) { return hn::TableLookupBytes(axis, levels); }

inline constexpr hn::RebindToSigned<ByteTag> kSigned;

HWY_INLINE auto centred(Bytes channel) {
  return hn::BitCast(kSigned, hn::Xor(channel, hn::Set(kBytes, 0x80)));
}

template <int kDoublings>
HWY_INLINE Bytes level_of(hn::Vec<decltype(kSigned)> difference) {
  for (int i = 0; i < kDoublings; ++i) difference = hn::SaturatedAdd(difference, difference);
  return hn::ShiftRight<4>(hn::BitCast(kBytes, difference));
}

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

#endif

/// The boxes, in registers.
class BoxTest {
 public:
  HWY_INLINE explicit BoxTest(const Boxes& boxes) {
    for (int bank = 0; bank < kBanks; ++bank) {
      for (int axis = 0; axis < kAxes; ++axis) {
        spanning_[bank][axis] = load_axis(boxes[bank].spanning[axis].data());
      }
      for (int half = 0; half < 2; ++half) {
        entries_[bank][half] = hn::LoadDup128(kBytes, boxes[bank].entries[half].data());
      }
    }
  }

  /// Stores the entries of the pixels that are in a box, and returns the others.
  HWY_INLINE Bits operator()(const Levels& levels, Entry* out) const {
    Bytes hits = hn::Zero(kBytes);
    Bytes entries = hn::Zero(kBytes);
    for (int bank = 0; bank < kBanks; ++bank) {
      const auto& [first, second, third] = spanning_[bank];
      const Bytes inside =
          hn::And(pick(first, levels[0]), hn::And(pick(second, levels[1]), pick(third, levels[2])));
      const auto& [lower, upper] = entries_[bank];
      hits = hn::Or(hits, inside);
      entries = hn::Or3(entries, hn::TableLookupBytes(lower, hn::And(inside, hn::Set(kBytes, 15))),
                        hn::TableLookupBytes(upper, hn::ShiftRight<4>(inside)));
    }
    hn::StoreU(entries, kBytes, out);
    return bits_of(hn::Eq(hits, hn::Zero(kBytes)));
  }

 private:
  static constexpr int kBanks = banks_at(kResolution);

  // On Arm, `std::array` cannot call the constructor of a vector.
  Bytes spanning_[kBanks][kAxes];
  Bytes entries_[kBanks][2];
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
