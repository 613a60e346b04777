#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ocellus/core/geometry.hpp"
#include "ocellus/core/plane.hpp"
#include "ocellus/core/result.hpp"

namespace ocellus {

struct Rgb {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;

  friend constexpr bool operator==(Rgb, Rgb) = default;
};

using RgbImage = Plane<Rgb>;

/// Byte layouts, named in memory order. `kRgb565` is little-endian; the last four are Bayer orders.
enum class PixelFormat {
  kRgb,
  kBgr,
  kRgbx,
  kBgrx,
  kGray,
  kYuyv,
  kUyvy,
  kNv12,
  kI420,
  kRgb565,
  kRggb,
  kBggr,
  kGrbg,
  kGbrg
};

/// Whether YUV (BT.601) spans 0 to 255, or 16 to 235 and 240.
enum class YuvRange { kLimited, kFull };

/// The largest frame that is accepted.
inline constexpr int kMaxImageSide = 16384;
inline constexpr std::int64_t kMaxImagePixels = std::int64_t{1} << 24;

/// A borrowed frame in the camera's own format. The chroma planes of `kNv12` and `kI420` follow the
/// luma plane directly, as in V4L2.
struct ImageView {
  const std::uint8_t* data = nullptr;
  Size size;
  std::ptrdiff_t stride = 0;  ///< Bytes from one row to the next.
  PixelFormat format = PixelFormat::kRgb;
  YuvRange range = YuvRange::kLimited;
};

[[nodiscard]] inline ImageView view_of(const RgbImage& image) {
  return {reinterpret_cast<const std::uint8_t*>(image.values().data()), image.size(),
          std::ptrdiff_t{3} * image.width(), PixelFormat::kRgb};
}

/// `rgb`, `yuyv`, `rggb` and so on, in any letter case.
[[nodiscard]] std::optional<PixelFormat> parse_pixel_format(std::string_view name);
[[nodiscard]] std::string_view name_of(PixelFormat format);

/// The stride of rows with no padding.
[[nodiscard]] std::ptrdiff_t packed_stride(PixelFormat format, int width);

/// The bytes of one frame, chroma planes included.
[[nodiscard]] std::size_t frame_bytes(PixelFormat format, Size size, std::ptrdiff_t stride);

/// The same, less any padding after the last row, which a cropped view does not own.
[[nodiscard]] std::size_t bytes_in_use(const ImageView& image);

/// Refuses a size that is empty, too large, or odd where the format pairs pixels, and a stride that
/// is too short. Everything else that takes an `ImageView` assumes that it passes.
[[nodiscard]] Result<> check_layout(PixelFormat format, Size size, std::ptrdiff_t stride);

/// One pixel's colour.
[[nodiscard]] Rgb rgb_at(const ImageView& image, int x, int y);

[[nodiscard]] RgbImage to_rgb(const ImageView& image);

}  // namespace ocellus
