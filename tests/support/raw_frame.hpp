#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>

#include "ocellus/core/image.hpp"

namespace ocellus::test {

inline constexpr std::array<std::string_view, 14> kFormatNames = {
    "rgb",  "bgr",  "rgbx",   "bgrx", "gray", "yuyv", "uyvy",
    "nv12", "i420", "rgb565", "rggb", "bggr", "grbg", "gbrg"};

inline bool is_planar(PixelFormat format) {
  return format == PixelFormat::kNv12 || format == PixelFormat::kI420;
}
inline bool is_yuv(PixelFormat format) {
  return is_planar(format) || format == PixelFormat::kYuyv || format == PixelFormat::kUyvy;
}

/// A picture as a camera would send it. Each sample is taken from one pixel, unblended.
/// Its first or its last byte lies against a page that cannot be read, so that going past it
/// crashes.
class RawFrame {
 public:
  struct Layout {
    PixelFormat format = PixelFormat::kRgb;
    YuvRange range = YuvRange::kLimited;
    int padding = 0;  ///< Bytes after each row, but the last of a packed format.
    bool guard_start = false;
  };

  RawFrame(const RgbImage& image, const Layout& layout) {
    const std::ptrdiff_t stride = packed_stride(layout.format, image.width()) + layout.padding;
    const std::size_t size = frame_bytes(layout.format, image.size(), stride) -
                             (is_planar(layout.format) ? 0 : layout.padding);
    const std::size_t page = sysconf(_SC_PAGESIZE);
    const std::size_t room = (size + page - 1) / page * page;
    pages_ = {static_cast<std::uint8_t*>(
                  mmap(nullptr, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
              room + 2 * page};
    mprotect(&pages_[page], room, PROT_READ | PROT_WRITE);
    bytes_ = pages_.subspan(layout.guard_start ? page : page + room - size, size);
    std::ranges::fill(bytes_, 0xA5);

    view_ = {bytes_.data(), image.size(), stride, layout.format, layout.range};
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) put(x, y, image(x, y));
    }
  }
  RawFrame(const RawFrame&) = delete;
  RawFrame& operator=(const RawFrame&) = delete;
  ~RawFrame() { munmap(pages_.data(), pages_.size()); }

  [[nodiscard]] const ImageView& view() const { return view_; }
  [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  /// The channel that a letter of a format's name stands for, by ITU-R BT.601.
  [[nodiscard]] std::uint8_t channel(char letter, Rgb color) const {
    const bool full = view_.range == YuvRange::kFull;
    const double luma = 0.299 * color.r + 0.587 * color.g + 0.114 * color.b;
    const double chroma_scale = full ? 1 : 224.0 / 255;
    const auto level = [](double value) { return std::clamp(std::lround(value), 0L, 255L); };
    if (letter == 'y') return level(full ? luma : 16 + luma * 219 / 255);
    if (letter == 'u') return level(128 + chroma_scale * (color.b - luma) / 1.772);
    if (letter == 'v') return level(128 + chroma_scale * (color.r - luma) / 1.402);
    return letter == 'r' ? color.r : letter == 'g' ? color.g : letter == 'b' ? color.b : 0x5A;
  }

  void put(int x, int y, Rgb color) {
    using enum PixelFormat;
    const std::string_view name = name_of(view_.format);
    const std::ptrdiff_t stride = view_.stride;
    const int height = view_.size.height;
    std::uint8_t* row = &bytes_[y * stride];
    switch (view_.format) {
      case kRgb:
      case kBgr:
      case kRgbx:
      case kBgrx:
        for (std::size_t i = 0; i < name.size(); ++i) {
          row[x * name.size() + i] = channel(name[i], color);
        }
        break;
      case kGray:
        row[x] = color.g;
        break;
      case kYuyv:
      case kUyvy:
        for (const int i : {2 * x, 2 * x + 1}) row[i] = channel(name[i % 4], color);
        break;
      case kNv12:
        row[x] = channel('y', color);
        bytes_[(height + y / 2) * stride + x] = channel("uv"[x % 2], color);
        break;
      case kI420:
        row[x] = channel('y', color);
        bytes_[height * stride + (x % 2 * height / 2 + y / 2) * stride / 2 + x / 2] =
            channel("uv"[x % 2], color);
        break;
      case kRgb565:
        row[2 * x] = color.g / 4 % 8 * 32 + color.b / 8;
        row[2 * x + 1] = color.r / 8 * 8 + color.g / 32;
        break;
      default:
        row[x] = channel(name[y % 2 * 2 + x % 2], color);
    }
  }

  std::span<std::uint8_t> pages_;
  std::span<std::uint8_t> bytes_;
  ImageView view_;
};

}  // namespace ocellus::test
