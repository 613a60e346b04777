#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "ocellus/io/files.hpp"
#include "ocellus/io/picture.hpp"

namespace ocellus {

/// One picture on its way through a decoder, which fills in the pixels and what it found out.
struct Decoding {
  DecodeOptions options;
  ImageBuffer image;  ///< RGB, already of the declared size.

  std::string damage;            ///< Why only a part of the picture is right, if so.
  std::string exif;              ///< An EXIF block, or a JPEG file's start that may hold one.
  bool grey = false;             ///< The file has no colour channels.
  std::int64_t transparent = 0;  ///< Pixels that are more than half transparent.
  int peak16 = -1;               ///< The largest value of a file whose values may use 16 bits.

  /// Eight bits of a value from such a file.
  std::uint8_t narrow(int value) {
    peak16 = std::max(peak16, value);
    return static_cast<std::uint8_t>(value >> spare_bits());
  }
  [[nodiscard]] int spare_bits() const { return options.bits.value_or(16) - 8; }
};

/// A value, or the decoder's words for why there is none.
template <class T = void>
using Decoded = tl::expected<T, std::string>;

inline tl::unexpected<std::string> undecodable(std::string_view cause) {
  return tl::unexpected(std::string(cause));
}

/// A picture format.
struct Codec {
  std::string_view name;
  bool (*recognises)(std::string_view head);
  Decoded<Size> (*read_size)(std::string_view bytes);
  Decoded<> (*decode)(std::string_view bytes, Decoding& decoding);
};

extern const Codec kJpeg;
extern const Codec kPng;
extern const Codec kBmp;
extern const Codec kPpm;

inline constexpr std::string_view kCutShort = "it ends too soon";

inline const unsigned char* as_unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// Bytes past the end count as 0.
inline std::uint32_t little_endian(std::string_view bytes, std::size_t at, std::size_t count) {
  std::uint32_t value = 0;
  for (std::size_t i = std::min(at + count, bytes.size()); i > at; --i) {
    value = value << 8U | as_unsigned(bytes)[i - 1];
  }
  return value;
}

inline Result<> check_picture_size(Size size, std::string_view name) {
  return check_layout(PixelFormat::kRgb, size, packed_stride(PixelFormat::kRgb, size.width))
      .map_error([&](const Problem& problem) { return about(name, problem); });
}

}  // namespace ocellus
