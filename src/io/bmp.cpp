#include <cstring>
#include <memory>

#include "codec.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

namespace ocellus {
namespace {

constexpr std::size_t kCoreHeaderSize = 12;

std::uint32_t header_size(std::string_view bytes) { return little_endian(bytes, 14, 4); }

/// Plenty of text starts with "BM", but none goes on with a header's size.
bool is_bmp(std::string_view head) {
  return head.starts_with("BM") && header_size(head) >= kCoreHeaderSize && header_size(head) <= 124;
}

Decoded<Size> bmp_size(std::string_view bytes) {
  Size size;
  if (stbi_info_from_memory(as_unsigned(bytes), static_cast<int>(bytes.size()), &size.width,
                            &size.height, nullptr) == 0) {
    return undecodable("its header is broken, or it is compressed");
  }
  // A negative height says that the top row comes first.
  if (size.height < 0) size.height = -std::max(size.height, -INT32_MAX);
  return size;
}

/// stb reads zeros past the end of a file and calls that success.
bool is_cut_short(std::string_view bytes, Size size) {
  const std::int64_t depth =
      little_endian(bytes, header_size(bytes) == kCoreHeaderSize ? 24 : 28, 2);
  const std::int64_t row = (depth * size.width + 7) / 8;
  const std::int64_t padded_row = (row + 3) / 4 * 4;
  return std::ssize(bytes) < little_endian(bytes, 10, 4) + padded_row * (size.height - 1) + row;
}

Decoded<> decode_bmp(std::string_view bytes, Decoding& decoding) {
  if (is_cut_short(bytes, decoding.image.size())) {
    decoding.damage = kCutShort;
    if (!decoding.options.partial) return {};
  }
  Size size;
  int channels = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(as_unsigned(bytes), static_cast<int>(bytes.size()), &size.width,
                            &size.height, &channels, 0),
      stbi_image_free);
  if (!pixels) return undecodable(stbi_failure_reason());

  const std::span<std::uint8_t> rgb = decoding.image.bytes();
  const stbi_uc* pixel = pixels.get();
  for (std::size_t i = 0; i < rgb.size(); i += 3, pixel += channels) {
    std::memcpy(&rgb[i], pixel, 3);
    decoding.transparent += channels == 4 && pixel[3] < 0x80;
  }
  return {};
}

}  // namespace

const Codec kBmp{"BMP", is_bmp, bmp_size, decode_bmp};

}  // namespace ocellus
