#pragma once

// Where each pixel format keeps its channels, for loops that must not ask for the format at every
// pixel. A reader stands for one row: `row[x]` is an `Rgb` or a `Yuv`.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "ocellus/core/image.hpp"

namespace ocellus {

struct Yuv {
  std::uint8_t y = 0;
  std::uint8_t u = 0;
  std::uint8_t v = 0;
};

/// ITU-R BT.601, in fixed point so that every processor gives the same colours.
class YuvDecoder {
 public:
  explicit constexpr YuvDecoder(YuvRange range)
      : YuvDecoder(range == YuvRange::kFull ? YuvDecoder(0, 255, 255) : YuvDecoder(16, 219, 224)) {}

  constexpr Rgb operator()(Yuv pixel) const {
    const int luma = (pixel.y - black_) * luma_gain_ + kOne / 2;
    const int u = pixel.u - 128;
    const int v = pixel.v - 128;
    return {level(luma + red_per_v_ * v), level(luma - green_per_u_ * u - green_per_v_ * v),
            level(luma + blue_per_u_ * u)};
  }
  constexpr Rgb operator()(Rgb pixel) const { return pixel; }

  /// For vector code that must give the same colours. The gains are in 65,536ths.
  struct Constants {
    int black, luma_gain, red_per_v, green_per_u, green_per_v, blue_per_u;
  };
  [[nodiscard]] constexpr Constants constants() const {
    return {black_, luma_gain_, red_per_v_, green_per_u_, green_per_v_, blue_per_u_};
  }

 private:
  static constexpr int kOne = 1 << 16;

  constexpr YuvDecoder(int black, int luma_span, int chroma_span)
      : black_(black),
        luma_gain_(gain(1, luma_span)),
        red_per_v_(gain(1.402, chroma_span)),
        green_per_u_(gain(0.344136, chroma_span)),
        green_per_v_(gain(0.714136, chroma_span)),
        blue_per_u_(gain(1.772, chroma_span)) {}

  static constexpr int gain(double weight, int span) {
    return static_cast<int>(weight * 255 / span * kOne);
  }

  /// A channel comes out between -277 and 535. A table clips it quicker than comparisons do.
  static constexpr int kBelowBlack = 320;
  static constexpr auto kClipped = [] {
    std::array<std::uint8_t, 2 * kBelowBlack + 256> levels{};
    for (int value = -kBelowBlack; std::uint8_t& level : levels) {
      level = std::clamp(value++, 0, 255);
    }
    return levels;
  }();
  static constexpr std::uint8_t level(int fixed) { return kClipped[kBelowBlack + (fixed >> 16)]; }

  int black_;
  int luma_gain_;
  int red_per_v_;
  int green_per_u_;
  int green_per_v_;
  int blue_per_u_;
};

namespace rows {

/// A row of the first or only plane.
template <int kBytes>
struct Start {
  static constexpr int kPixelBytes = kBytes;

  Start(const ImageView& image, int y) : bytes(image.data + y * image.stride) {}

  const std::uint8_t* bytes;
};

/// `kBytes` a pixel, with red first (0) or third (2).
template <int kBytes, int kRed>
struct Interleaved : Start<kBytes> {
  using Start<kBytes>::Start;
  Rgb operator[](std::size_t x) const {
    const std::uint8_t* pixel = this->bytes + x * kBytes;
    return {pixel[kRed], pixel[1], pixel[2 - kRed]};
  }
};

struct Gray : Start<1> {
  using Start::Start;
  Rgb operator[](std::size_t x) const { return {bytes[x], bytes[x], bytes[x]}; }
};

struct Rgb565 : Start<2> {
  using Start::Start;
  Rgb operator[](std::size_t x) const {
    const int word = bytes[2 * x] | bytes[2 * x + 1] << 8;
    return {widen<5>(word >> 11), widen<6>(word >> 5 & 63), widen<5>(word & 31)};
  }

  /// Repeats the top bits below, so that the highest value becomes 255.
  template <int kBits>
  static std::uint8_t widen(int value) {
    return static_cast<std::uint8_t>(value << (8 - kBits) | value >> (2 * kBits - 8));
  }
};

/// Luma in the even bytes (0) or the odd ones (1); the others hold U and V by turns.
template <int kLuma>
struct Yuv422 : Start<2> {
  using Start::Start;
  Yuv operator[](std::size_t x) const {
    const std::uint8_t* pair = bytes + x / 2 * 4;
    return {bytes[2 * x + kLuma], pair[1 - kLuma], pair[3 - kLuma]};
  }
};

struct Nv12 : Start<1> {
  Nv12(const ImageView& image, int y)
      : Start(image, y), chroma(image.data + (image.size.height + y / 2) * image.stride) {}
  Yuv operator[](std::size_t x) const { return {bytes[x], chroma[x / 2 * 2], chroma[x | 1U]}; }

  const std::uint8_t* chroma;
};

struct I420 : Start<1> {
  I420(const ImageView& image, int y)
      : Start(image, y),
        u(image.data + image.size.height * image.stride + y / 2 * (image.stride / 2)),
        v(u + image.size.height / 2 * (image.stride / 2)) {}
  Yuv operator[](std::size_t x) const { return {bytes[x], u[x / 2], v[x / 2]}; }

  const std::uint8_t* u;
  const std::uint8_t* v;
};

/// The four pixels of a Bayer tile share its colour. Unlike interpolation this keeps the false
/// colours at an edge within one tile.
template <int kRedColumn>
struct Bayer : Start<1> {
  Bayer(const ImageView& image, int y) : Start(image, y) {
    const bool red_on_top =
        image.format == PixelFormat::kRggb || image.format == PixelFormat::kGrbg;
    const std::uint8_t* top = image.data + y / 2 * 2 * image.stride;
    reds = red_on_top ? top : top + image.stride;
    blues = red_on_top ? top + image.stride : top;
  }
  Rgb operator[](std::size_t x) const {
    const std::size_t red = x / 2 * 2 + kRedColumn;
    const std::size_t blue = red ^ 1U;
    return {reds[red], static_cast<std::uint8_t>((reds[blue] + blues[red] + 1) / 2), blues[blue]};
  }

  const std::uint8_t* reds;
  const std::uint8_t* blues;
};

template <class Row>
inline constexpr bool kIsYuv = std::is_same_v<decltype(std::declval<Row>()[0]), Yuv>;

/// Returns `visitor(std::type_identity<Row>())` for the format's reader.
template <class Visitor>
auto visit(PixelFormat format, const Visitor& visitor) {
  using enum PixelFormat;
  using std::type_identity;
  // clang-format off
  switch (format) {
    case kRgb:    break;
    case kBgr:    return visitor(type_identity<Interleaved<3, 2>>());
    case kRgbx:   return visitor(type_identity<Interleaved<4, 0>>());
    case kBgrx:   return visitor(type_identity<Interleaved<4, 2>>());
    case kGray:   return visitor(type_identity<Gray>());
    case kYuyv:   return visitor(type_identity<Yuv422<0>>());
    case kUyvy:   return visitor(type_identity<Yuv422<1>>());
    case kNv12:   return visitor(type_identity<Nv12>());
    case kI420:   return visitor(type_identity<I420>());
    case kRgb565: return visitor(type_identity<Rgb565>());
    case kRggb:
    case kGbrg:   return visitor(type_identity<Bayer<0>>());
    case kGrbg:
    case kBggr:   return visitor(type_identity<Bayer<1>>());
  }
  // clang-format on
  return visitor(type_identity<Interleaved<3, 0>>());
}

}  // namespace rows
}  // namespace ocellus
