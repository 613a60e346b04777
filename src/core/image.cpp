#include "ocellus/core/image.hpp"

#include <algorithm>
#include <array>

#include "ocellus/core/pixel_rows.hpp"

namespace ocellus {
namespace {

struct Layout {
  std::string_view name;
  int bytes_per_pixel;  ///< In the first plane.
  Size tile;            ///< The pixels that share a colour sample.
};

/// In the order of `PixelFormat`.
constexpr std::array<Layout, 14> kLayouts = {{{"rgb", 3, {1, 1}},
                                              {"bgr", 3, {1, 1}},
                                              {"rgbx", 4, {1, 1}},
                                              {"bgrx", 4, {1, 1}},
                                              {"gray", 1, {1, 1}},
                                              {"yuyv", 2, {2, 1}},
                                              {"uyvy", 2, {2, 1}},
                                              {"nv12", 1, {2, 2}},
                                              {"i420", 1, {2, 2}},
                                              {"rgb565", 2, {1, 1}},
                                              {"rggb", 1, {2, 2}},
                                              {"bggr", 1, {2, 2}},
                                              {"grbg", 1, {2, 2}},
                                              {"gbrg", 1, {2, 2}}}};

/// Leaves room for any real padding, and keeps a mistyped stride from claiming all memory.
constexpr std::ptrdiff_t kMaxPlaneBytes = std::ptrdiff_t{1} << 30;

const Layout& layout_of(PixelFormat format) { return kLayouts[static_cast<std::size_t>(format)]; }

char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

}  // namespace

std::optional<PixelFormat> parse_pixel_format(std::string_view name) {
  for (std::size_t i = 0; i < kLayouts.size(); ++i) {
    if (std::ranges::equal(name, kLayouts[i].name, {}, lower_case)) {
      return static_cast<PixelFormat>(i);
    }
  }
  return std::nullopt;
}

std::string_view name_of(PixelFormat format) { return layout_of(format).name; }

std::ptrdiff_t packed_stride(PixelFormat format, int width) {
  return std::ptrdiff_t{width} * layout_of(format).bytes_per_pixel;
}

std::size_t frame_bytes(PixelFormat format, Size size, std::ptrdiff_t stride) {
  const bool chroma_planes = format == PixelFormat::kNv12 || format == PixelFormat::kI420;
  return static_cast<std::size_t>(stride) * (size.height + (chroma_planes ? size.height / 2 : 0));
}

std::size_t bytes_in_use(const ImageView& image) {
  const std::ptrdiff_t padding = image.stride - packed_stride(image.format, image.size.width);
  // The last row of I420 is one of its V plane, whose stride is halved.
  return frame_bytes(image.format, image.size, image.stride) -
         (image.format == PixelFormat::kI420 ? padding / 2 : padding);
}

Result<> check_layout(PixelFormat format, Size size, std::ptrdiff_t stride) {
  const auto [width, height] = size;
  const Layout& layout = layout_of(format);
  if (width <= 0 || height <= 0) {
    return fail("bad_layout", "a frame of {}x{} has no pixels", width, height);
  }
  if (std::max(width, height) > kMaxImageSide || std::int64_t{width} * height > kMaxImagePixels) {
    return fail("image_too_large",
                "a frame of {}x{} is too large: the limits are {} pixels a side and {} in all",
                width, height, kMaxImageSide, kMaxImagePixels);
  }
  if (width % layout.tile.width != 0 || height % layout.tile.height != 0) {
    return fail("bad_layout", "{} needs an even {}, but the frame is {}x{}", layout.name,
                layout.tile.height == 1 ? "width" : "width and height", width, height);
  }
  if (stride < packed_stride(format, width)) {
    return fail("bad_layout", "a stride of {} bytes is too short: {} pixels of {} take {}", stride,
                width, layout.name, packed_stride(format, width));
  }
  if (stride > kMaxPlaneBytes / height) {
    return fail("bad_layout", "a stride of {} bytes is too long: {} rows would take over 1 GiB",
                stride, height);
  }
  if (format == PixelFormat::kI420 && stride % 2 != 0) {
    return fail("bad_layout", "i420 needs an even stride, not {}: its chroma rows take half of it",
                stride);
  }
  return {};
}

Rgb rgb_at(const ImageView& image, int x, int y) {
  return rows::visit(image.format, [&]<class Row>(std::type_identity<Row>) {
    return YuvDecoder(image.range)(Row(image, y)[x]);
  });
}

RgbImage to_rgb(const ImageView& image) {
  RgbImage result(image.size);
  rows::visit(image.format, [&]<class Row>(std::type_identity<Row>) {
    const YuvDecoder decode(image.range);
    const auto [width, height] = image.size;
    for (int y = 0; y < height; ++y) {
      const Row row(image, y);
      Rgb* out = result.row(y);
      for (int x = 0; x < width; ++x) out[x] = decode(row[x]);
    }
  });
  return result;
}

}  // namespace ocellus
