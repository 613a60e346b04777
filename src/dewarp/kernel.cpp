#include "kernel.hpp"

#include <algorithm>
#include <cstring>

#include "ocellus/core/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR
#include "tile-inl.hpp"
#endif

HWY_BEFORE_NAMESPACE();
namespace ocellus::dewarp::HWY_NAMESPACE {
namespace {

constexpr int kCacheLine = 64;
constexpr std::ptrdiff_t kCacheBytes = 512 << 10;
constexpr std::size_t kStripsAhead = 2;

/// For tiles that have no taps, and processors with no vectors.
template <int kChannels>
HWY_NOINLINE void fill_one_by_one(const Job& job, int left, int top, std::uint8_t* out) {
  const ImageView& frame = job.frame;
  const std::ptrdiff_t right = frame.size.width > 1 ? kChannels : 0;
  const std::ptrdiff_t below = frame.size.height > 1 ? frame.stride : 0;
  for (int y = 0; y < std::min(kSide, job.map->height() - top); ++y) {
    for (int x = 0; x < std::min(kSide, job.map->width() - left); ++x) {
      std::uint8_t* const pixel = out + y * StripBuffer::kStride + std::ptrdiff_t{x} * kChannels;
      const SourcePoint point = (*job.map)(left + x, top + y);
      std::memset(pixel, 0, kChannels);
      if (is_black(point)) continue;
      const Tap across = tap_at(point.x, frame.size.width);
      const Tap down = tap_at(point.y, frame.size.height);
      const auto mix = [](int a, int b, Tap tap) { return a * kSteps + (b - a) * tap.weight; };
      const std::uint8_t* from =
          frame.data + down.first * frame.stride + std::ptrdiff_t{across.first} * kChannels;
      for (int c = 0; c < kChannels; ++c, ++from) {
        const int sum = mix(mix(from[0], from[right], across),
                            mix(from[below], from[below + right], across), down);
        pixel[c] = static_cast<std::uint8_t>((sum + kSteps * kSteps / 2) / (kSteps * kSteps));
      }
    }
  }
}

template <int kChannels>
HWY_INLINE const std::uint8_t* corner_of(const ImageView& frame, const Patch& patch) {
  return frame.data + patch.top * frame.stride + std::ptrdiff_t{patch.left} * kChannels;
}

template <int kChannels>
HWY_INLINE std::uint8_t* row_of(const Job& job, const Strip& strip, int y) {
  return job.picture + (strip.top + y) * job.picture_stride +
         std::ptrdiff_t{strip.left} * kChannels;
}

/// The processor cannot foresee what a strip will touch. This asks for an eighth of it: a tile's
/// taps, the middle of each row of its patch, and a row of the picture.
template <int kChannels>
HWY_INLINE void prefetch(const Job& job, const Strip& strip, int part) {
  static_assert(Strip::kTiles == kSide);
  const Patch& patch = strip.patches[part];
  const std::uint8_t* middle = corner_of<kChannels>(job.frame, patch) + patch.width * kChannels / 2;
  for (int y = 0; y < std::min<int>(patch.height, 2 * kWindowSide); ++y) {
    hwy::Prefetch(middle + y * job.frame.stride);
  }
  if (strip.first_taps + part < job.tiling->taps.size()) {
    const auto& xy = job.tiling->taps[strip.first_taps + part].xy;
    for (std::size_t i = 0; i < xy.size(); i += kCacheLine / sizeof xy[0]) hwy::Prefetch(&xy[i]);
  }
  if (job.map->size().contains(strip.left + Strip::kWidth - 1, strip.top + part)) {
    for (int x = 0; x < Strip::kWidth * kChannels; x += kCacheLine) {
      hwy::Prefetch(row_of<kChannels>(job, strip, part) + x);
    }
  }
}

/// Meanwhile it fetches what the `later` strip needs, if there is one.
template <int kChannels>
HWY_INLINE void fill_strip(const Job& job, const Strip& strip, const Strip* later,
                           StripBuffer& buffer) {
  [[maybe_unused]] const Taps* taps = job.tiling->taps.data() + strip.first_taps;
  for (int i = 0; i < Strip::kTiles; ++i) {
    if (later != nullptr) prefetch<kChannels>(job, *later, i);
    const Patch& patch = strip.patches[i];
    std::uint8_t* const out = buffer.bytes.data() + std::ptrdiff_t{i} * kSide * kChannels;
    if (patch.kind == Patch::Kind::kBlack) {
      for (int y = 0; y < kSide; ++y) {
        std::memset(out + y * StripBuffer::kStride, 0, std::size_t{kSide} * kChannels);
      }
      continue;
    }
#if HWY_TARGET != HWY_SCALAR
    if (patch.kind != Patch::Kind::kUntiled) {
      const Tile tile{corner_of<kChannels>(job.frame, patch), job.frame.stride, *taps++, out};
      if (kChannels == 1 && patch.kind == Patch::Kind::kWindow) {
        fill_window<kChannels>(tile);
      } else {
        fill_scattered<kChannels>(tile);
      }
      continue;
    }
#endif
    fill_one_by_one<kChannels>(job, strip.left + i * kSide, strip.top, out);
  }
}

template <int kChannels>
HWY_FLATTEN void fill_strips(const Job job, std::span<const Strip> strips) {
  const bool fits_cache = job.frame.size.height * job.frame.stride <= kCacheBytes;
  const Size size = job.map->size();
  StripBuffer buffer;
  for (std::size_t i = 0; i < strips.size(); ++i) {
    const Strip& strip = strips[i];
    const bool looks_ahead = !fits_cache && i + kStripsAhead < strips.size();
    fill_strip<kChannels>(job, strip, looks_ahead ? &strips[i + kStripsAhead] : nullptr, buffer);
    const std::size_t width = size.width - strip.left;
    for (int y = 0; y < std::min(kSide, size.height - strip.top); ++y) {
      std::uint8_t* const to = row_of<kChannels>(job, strip, y);
      const std::uint8_t* const from = buffer.bytes.data() + y * StripBuffer::kStride;
#if HWY_TARGET != HWY_SCALAR
      if (width >= Strip::kWidth) {
        for (int x = 0; x < Strip::kWidth * kChannels; x += kVectorBytes) {
          hn::StoreU(hn::Load(kBytes, from + x), kBytes, to + x);
        }
        continue;
      }
#endif
      std::memcpy(to, from, std::min<std::size_t>(width, Strip::kWidth) * kChannels);
    }
  }
}

void fill(const Job& job, std::span<const Strip> strips) {
  switch (packed_stride(job.frame.format, 1)) {
    case 1:
      return fill_strips<1>(job, strips);
    case 3:
      return fill_strips<3>(job, strips);
    default:
      return fill_strips<4>(job, strips);
  }
}

}  // namespace
}  // namespace ocellus::dewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ocellus::dewarp {

HWY_EXPORT(fill);

void Job::fill(std::span<const Strip> strips) const { HWY_DYNAMIC_DISPATCH(fill)(*this, strips); }

}  // namespace ocellus::dewarp
#endif
