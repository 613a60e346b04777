#include "ocellus/color/signature.hpp"

#include "ocellus/core/pixel_rows.hpp"
#include "ocellus/core/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "signature.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR
#include "segment/channels-inl.hpp"
#endif

#ifndef OCELLUS_SIGNATURE_COUNTING
#define OCELLUS_SIGNATURE_COUNTING
namespace ocellus::segment {

/// Neighbours mostly share a bin, and would wait for each other's sums. So they take turns at this
/// many sets of counters.
constexpr int kTallies = 4;
/// From one set to the next. Sets that lay a whole number of pages apart would alias.
constexpr int kTallyPitch = Signature::kBins + 80;
/// Hidden pixels go here, and are never collected.
constexpr std::uint16_t kNoBin = Signature::kBins;
/// Rows are counted in stretches of this many pixels, which is at least a vector of words.
constexpr int kStretch = 32;

/// What one call works on. Its rows have room for a whole last stretch.
struct Counting {
  const ImageView& frame;
  const Mask& hidden;
  int row_step;
  std::array<std::uint8_t*, 4> channels;  ///< One row of each, and of the mask.
  std::uint16_t* bins;
  std::uint32_t* tallies;
  std::uint32_t* counts;
};

}  // namespace ocellus::segment
#endif

HWY_BEFORE_NAMESPACE();
namespace ocellus::segment::HWY_NAMESPACE {
namespace {

/// For rows narrower than a vector, and processors with none.
void count_one_by_one(const Counting& job) {
  std::fill_n(job.counts, Signature::kBins, 0);
  for (int y = job.row_step / 2; y < job.frame.size.height; y += job.row_step) {
    for (int x = 0; x < job.frame.size.width; ++x) {
      if (!job.hidden.empty() && job.hidden(x, y) != 0) continue;
      ++job.counts[Signature::bin_of(rgb_at(job.frame, x, y))];
    }
  }
}

#if HWY_TARGET == HWY_SCALAR

void count(const Counting& job) { count_one_by_one(job); }

#else

constexpr hn::Repartition<std::int16_t, ByteTag> kWords;
constexpr hn::Repartition<std::int32_t, ByteTag> kPairs;
constexpr hn::Repartition<float, ByteTag> kFloats;
using Words = hn::Vec<decltype(kWords)>;
using Pairs = hn::Vec<decltype(kPairs)>;

HWY_INLINE Pairs first_of(Words words) {
  return hn::And(hn::BitCast(kPairs, words), hn::Set(kPairs, 0xFFFF));
}
HWY_INLINE Pairs second_of(Words words) { return hn::ShiftRight<16>(hn::BitCast(kPairs, words)); }

/// The upper halves of two vectors, as the first and the second word of each pair.
HWY_INLINE Words upper_halves(Pairs first, Pairs second) {
  return hn::OddEven(hn::BitCast(kWords, second), hn::BitCast(kWords, hn::ShiftRight<16>(first)));
}

HWY_INLINE Words widen(const std::uint8_t* bytes) {
  return hn::PromoteTo(kWords, hn::LoadU(hn::Half<ByteTag>(), bytes));
}

/// Parts a row into its three channels.
template <class Row>
void unpack(const Counting& job, const Row row) {
  const std::size_t width = job.frame.size.width;
  const auto [first, second, third, mask] = job.channels;
  for (std::size_t next = 0; next < width; next += kLanes) {
    const std::size_t x = std::min(next, width - kLanes);
    auto [a, b, c] = load(row, x);
    if constexpr (std::is_same_v<Row, rows::Rgb565>) {
      b = hn::Or(hn::And(b, hn::Set(kBytes, 0xFC)), hn::ShiftRight<6>(b));
    }
    hn::StoreU(a, kBytes, first + x);
    hn::StoreU(b, kBytes, second + x);
    hn::StoreU(c, kBytes, third + x);
  }
}

/// Turns Y, U and V into the colours that `YuvDecoder` gives. Each pair shares its U and V.
HWY_INLINE void decode(const YuvDecoder::Constants& k, Words& first, Words& second, Words& third) {
  const auto times = [](Pairs values, int gain)
                         HWY_ATTR { return hn::Mul(values, hn::Set(kPairs, gain)); };
  const Pairs offset = hn::Set(kPairs, (1 << 15) - k.black * k.luma_gain);
  const Pairs left = hn::Add(times(first_of(first), k.luma_gain), offset);
  const Pairs right = hn::Add(times(second_of(first), k.luma_gain), offset);
  const auto level = [&](Pairs chroma) HWY_ATTR {
    return hn::Clamp(upper_halves(hn::Add(left, chroma), hn::Add(right, chroma)), hn::Zero(kWords),
                     hn::Set(kWords, 255));
  };
  const Pairs u = hn::Sub(first_of(second), hn::Set(kPairs, 128));
  const Pairs v = hn::Sub(first_of(third), hn::Set(kPairs, 128));
  first = level(times(v, k.red_per_v));
  second = level(hn::Add(times(u, -k.green_per_u), times(v, -k.green_per_v)));
  third = level(times(u, k.blue_per_u));
}

/// 65,536 / `sums`, never less, and more by at most 1 and a part in a hundred. Even Arm's estimate
/// of a reciprocal is good enough.
HWY_INLINE Words reciprocals(Words sums) {
  const auto of = [](Pairs sum) HWY_ATTR {
    const auto estimate = hn::ApproximateReciprocal(hn::ConvertTo(kFloats, sum));
    // The last place of a float near 128 is worth 1 / 65,536, so this leaves it in the lower word.
    return hn::BitCast(kPairs, hn::MulAdd(estimate, hn::Set(kFloats, 1.004F),
                                          hn::Set(kFloats, 128 + 1.0F / 65536)));
  };
  return hn::OddEven(hn::BitCast(kWords, hn::ShiftLeft<16>(of(second_of(sums)))),
                     hn::BitCast(kWords, of(first_of(sums))));
}

/// Equals `Signature::bin_of`.
HWY_INLINE Words bins_of(Words red, Words green, Words blue) {
  const Words one = hn::Set(kWords, 1);
  red = hn::Add(red, one);
  green = hn::Add(green, one);
  const Words sum = hn::Add(hn::Add(red, green), hn::Add(blue, one));
  const Words reciprocal = reciprocals(sum);
  // The guess is right or one too many, and multiplying back shows which.
  const auto share = [&](Words channel) HWY_ATTR {
    const Words scaled = hn::ShiftLeft<6>(channel);
    const Words guess = hn::MulHigh(scaled, reciprocal);
    return hn::Add(guess, hn::VecFromMask(kWords, hn::Gt(hn::Mul(guess, sum), scaled)));
  };
  return hn::Add(hn::ShiftLeft<6>(share(red)), share(green));
}

HWY_INLINE void tally(const std::uint16_t* HWY_RESTRICT bins, int count,
                      std::uint32_t* HWY_RESTRICT tallies) {
#pragma GCC unroll 32
  for (int i = 0; i < count; ++i) ++(tallies + i % kTallies * kTallyPitch)[bins[i]];
}

/// Finds the bins of the unpacked row. Meanwhile it counts those of the row before, and asks for
/// the next row's bytes, so that the scalar units, the vector units and the memory all keep busy.
template <bool kYuv, bool kMasked>
void count_row(const Counting& job, const std::uint8_t* next_row, int pixel_bytes) {
  const YuvDecoder::Constants constants = YuvDecoder(job.frame.range).constants();
  const auto [first, second, third, mask] = job.channels;
  std::uint16_t* const bins = job.bins;
  std::uint32_t* const tallies = job.tallies;
  const int width = job.frame.size.width;
  int start = 0;
  for (; start < width; start += kStretch) {
    hwy::Prefetch(next_row + start * pixel_bytes);
    hwy::Prefetch(next_row + std::min(start + kStretch / 2, width) * pixel_bytes);
    tally(bins + start, kStretch, tallies);
#pragma GCC unroll 4
    for (int i = 0; i < kStretch; i += kLanes / 2) {
      const int x = start + i;
      Words red = widen(first + x);
      Words green = widen(second + x);
      Words blue = widen(third + x);
      if constexpr (kYuv) decode(constants, red, green, blue);
      Words found = bins_of(red, green, blue);
      if constexpr (kMasked) {
        found = hn::IfThenElse(hn::Eq(widen(mask + x), hn::Zero(kWords)), found,
                               hn::Set(kWords, kNoBin));
      }
      hn::StoreU(found, kWords, reinterpret_cast<std::int16_t*>(bins + x));
    }
  }
  std::fill(bins + width, bins + start, kNoBin);
}

/// Adds up the counters, and leaves them at 0 for the next frame.
void collect(const Counting& job) {
  const hn::RebindToUnsigned<decltype(kPairs)> counts;
  for (int red = 0; red < Signature::kSide; ++red) {
    for (int green = 0; red + green < Signature::kSide; green += kLanes / 4) {
      const int bin = red * Signature::kSide + green;
      auto sum = hn::Zero(counts);
      for (int set = 0; set < kTallies; ++set) {
        std::uint32_t* const tallies = job.tallies + set * kTallyPitch + bin;
        sum = hn::Add(sum, hn::LoadU(counts, tallies));
        hn::StoreU(hn::Zero(counts), counts, tallies);
      }
      hn::StoreU(sum, counts, job.counts + bin);
    }
  }
}

void count(const Counting& job) {
  const int width = job.frame.size.width;
  const int height = job.frame.size.height;
  if (width < static_cast<int>(kLanes)) return count_one_by_one(job);
  rows::visit(job.frame.format, [&]<class Row>(std::type_identity<Row>) {
    for (int y = job.row_step / 2; y < height; y += job.row_step) {
      unpack(job, Row(job.frame, y));
      const Row next(job.frame, std::min(y + job.row_step, height - 1));
      if (job.hidden.empty()) {
        count_row<rows::kIsYuv<Row>, false>(job, next.bytes, Row::kPixelBytes);
      } else {
        std::copy_n(job.hidden.row(y), width, job.channels[3]);
        count_row<rows::kIsYuv<Row>, true>(job, next.bytes, Row::kPixelBytes);
      }
    }
  });
  tally(job.bins, width, job.tallies);
  collect(job);
}

#endif

}  // namespace
}  // namespace ocellus::segment::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ocellus {
namespace segment {
namespace {

HWY_EXPORT(count);
void count_pixels(const Counting& job) { HWY_DYNAMIC_DISPATCH(count)(job); }

}  // namespace
}  // namespace segment

SignatureMeter::SignatureMeter(Mask hidden) : hidden_(std::move(hidden)) {}

const Signature& SignatureMeter::measure(const ImageView& frame, int row_step) {
  const std::size_t room = (frame.size.width / 64 + 1) * std::size_t{64};
  channels_.resize(4 * room);
  bins_.assign(room, segment::kNoBin);
  tallies_.resize(std::size_t{segment::kTallies} * segment::kTallyPitch);
  std::uint8_t* const bytes = channels_.data();
  segment::count_pixels({frame,
                         hidden_,
                         std::max(row_step, 1),
                         {bytes, bytes + room, bytes + 2 * room, bytes + 3 * room},
                         bins_.data(),
                         tallies_.data(),
                         signature_.counts.data()});
  return signature_;
}

const Signature& SignatureMeter::sample(const ImageView& frame) {
  constexpr int kPublishedRows = 160;
  return measure(frame, frame.size.height / kPublishedRows);
}

}  // namespace ocellus
#endif
