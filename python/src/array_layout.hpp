#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "ocellus/core/image.hpp"

namespace ocellus::python {

/// An array of bytes, as Python's buffer protocol describes it.
struct ByteArray {
  const void* data = nullptr;
  std::span<const std::ptrdiff_t> shape;
  std::span<const std::ptrdiff_t> strides;
};

/// The array as a frame, with no copy. `format` and `range` are the caller's words.
[[nodiscard]] Result<ImageView> frame_in(const ByteArray& array, std::string_view format,
                                         std::string_view range);

}  // namespace ocellus::python
