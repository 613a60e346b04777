#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "ocellus/core/image.hpp"

namespace ocellus {

/// Owns the pixels of a frame in any format. They start unset, so a file that declares more pixels
/// than it holds costs no memory.
class ImageBuffer {
 public:
  ImageBuffer() = default;

  /// The layout must pass `check_layout`. Its `data` is ignored.
  explicit ImageBuffer(const ImageView& layout)
      : count_(frame_bytes(layout.format, layout.size, layout.stride)),
        bytes_(std::make_unique_for_overwrite<std::uint8_t[]>(count_)),
        view_(layout) {
    view_.data = bytes_.get();
  }

  [[nodiscard]] static ImageBuffer rgb(Size size) {
    return ImageBuffer({.size = size, .stride = packed_stride(PixelFormat::kRgb, size.width)});
  }

  [[nodiscard]] static ImageBuffer copy_of(const ImageView& image) {
    ImageBuffer copy(image);
    std::copy_n(image.data, bytes_in_use(image), copy.bytes_.get());
    return copy;
  }

  [[nodiscard]] const ImageView& view() const { return view_; }
  [[nodiscard]] Size size() const { return view_.size; }
  [[nodiscard]] std::span<std::uint8_t> bytes() { return {bytes_.get(), count_}; }
  [[nodiscard]] std::uint8_t* row(int y) { return bytes_.get() + y * view_.stride; }

 private:
  std::size_t count_ = 0;
  std::unique_ptr<std::uint8_t[]> bytes_;
  ImageView view_;
};

}  // namespace ocellus
