#include "array_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "ocellus/formats/text.hpp"

namespace ocellus::python {
namespace {

using enum PixelFormat;

constexpr std::string_view kCopyIt = "pass numpy.ascontiguousarray(frame)";

bool is_planar(PixelFormat format) { return format == kNv12 || format == kI420; }

/// Cameras that pad pixels to four bytes still call the order RGB or BGR.
PixelFormat with_channels(PixelFormat format, std::ptrdiff_t channels) {
  if (channels == 4 && format == kRgb) return kRgbx;
  return channels == 4 && format == kBgr ? kBgrx : format;
}

std::string wanted_shape(PixelFormat format) {
  if (is_planar(format)) return "(height * 3 / 2, width)";
  const std::ptrdiff_t channels = packed_stride(format, 1);
  return channels == 1 ? "(height, width)" : fmt::format("(height, width, {})", channels);
}

Result<> check_strides(const ByteArray& array, PixelFormat format) {
  const std::ptrdiff_t channels = packed_stride(format, 1);
  // NumPy gives an axis of length 1 any stride that it likes.
  const auto steps_by = [&](std::size_t axis, std::ptrdiff_t bytes) {
    return axis >= array.shape.size() || array.shape[axis] == 1 || array.strides[axis] == bytes;
  };
  if (array.strides.size() == 3 && array.strides[2] == -1) {
    return fail(
        "bad_frame",
        "the channels are reversed; pass the frame as it was, and name its order with format=");
  }
  const std::ptrdiff_t row_bytes = channels * array.shape[1];
  if (!steps_by(1, channels) || !steps_by(2, 1) ||
      (array.shape[0] > 1 && array.strides[0] < row_bytes)) {
    return fail("bad_frame",
                "a frame may be cropped, but not flipped, transposed or thinned out (its strides "
                "are {}); {}",
                fmt::join(array.strides, ", "), kCopyIt);
  }
  if (steps_by(0, row_bytes)) return {};
  if (format == kI420) return fail("bad_frame", "an i420 frame cannot be cropped or padded");
  // Buffers start on four-byte boundaries, so this view starts in the middle of a pair of pixels.
  if ((format == kYuyv || format == kUyvy) &&
      reinterpret_cast<std::uintptr_t>(array.data) % 4 == 2) {
    return fail("bad_frame", "crop a {} frame at an even column, or its U and V change places",
                name_of(format));
  }
  return {};
}

}  // namespace

Result<ImageView> frame_in(const ByteArray& array, std::string_view format_name,
                           std::string_view range_name) {
  const std::optional<PixelFormat> named = parse_pixel_format(format_name);
  if (!named) {
    return fail("bad_frame",
                "'{}' is not a pixel format; try bgr, rgb, yuyv, uyvy, nv12, i420, rgb565 or a "
                "Bayer order such as rggb",
                format_name);
  }
  const std::string range = ascii_lower(std::string(range_name));
  if (range != "limited" && range != "full") {
    return fail("bad_frame", "range must be 'limited' or 'full', not '{}'", range_name);
  }

  const auto& shape = array.shape;
  const std::ptrdiff_t channels = shape.size() == 3 ? shape[2] : 1;
  const PixelFormat format = with_channels(*named, channels);
  if (shape.size() < 2 || shape.size() > 3 || channels != packed_stride(format, 1) ||
      (is_planar(format) && shape[0] % 3 != 0)) {
    return fail("bad_frame", "a {} frame has the shape {}, not ({})", name_of(format),
                wanted_shape(format), fmt::join(shape, ", "));
  }

  const auto side = [](std::ptrdiff_t count) {
    return static_cast<int>(std::min<std::ptrdiff_t>(count, INT32_MAX));
  };
  const Size size{side(shape[1]), side(is_planar(format) ? shape[0] / 3 * 2 : shape[0])};
  const std::ptrdiff_t packed = channels * shape[1];
  const ImageView frame{static_cast<const std::uint8_t*>(array.data), size,
                        shape[0] > 1 ? array.strides[0] : packed, format,
                        range == "full" ? YuvRange::kFull : YuvRange::kLimited};
  return check_layout(format, size, packed)
      .and_then([&] { return check_strides(array, format); })
      .and_then([&] { return check_layout(format, size, frame.stride); })
      .map([&] { return frame; });
}

}  // namespace ocellus::python
