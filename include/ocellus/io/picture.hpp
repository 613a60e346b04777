#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/core/image.hpp"
#include "ocellus/core/result.hpp"
#include "ocellus/io/image_buffer.hpp"

namespace ocellus {

struct DecodeOptions {
  /// Takes what can be read of a damaged picture, with a note, instead of refusing it.
  bool partial = false;
  /// How many of the low bits of a 16-bit file's values are in use, from 8 to 16.
  std::optional<int> bits;
};

struct Picture {
  ImageBuffer image;           ///< `kRgb` or `kGray`, turned as its EXIF orientation asks.
  std::vector<Problem> notes;  ///< What was done to it that the user should know about.
};

/// Whether a file that starts with these bytes (32 are enough) is a JPEG, PNG, BMP or PPM picture.
[[nodiscard]] bool is_picture(std::string_view head);

/// The size that a picture declares, if its header lies within `head`.
[[nodiscard]] std::optional<Size> declared_size(std::string_view head);

/// Refuses, by `name`, a picture that is damaged or too large. A decoder's warning counts as
/// damage.
/// `spare` is used again if it fits, as fresh memory adds a third to the time of a JPEG.
[[nodiscard]] Result<Picture> decode_picture(std::string_view bytes, std::string_view name,
                                             const DecodeOptions& options = {},
                                             ImageBuffer spare = {});

[[nodiscard]] Result<Picture> load_picture(const std::filesystem::path& path,
                                           const DecodeOptions& options = {},
                                           ImageBuffer spare = {});

[[nodiscard]] Result<std::string> encode_png(const RgbImage& image);

/// Eight bits a pixel, which index a palette of at most 256 colours.
[[nodiscard]] Result<std::string> encode_png(const Plane<std::uint8_t>& indices,
                                             std::span<const Rgb> palette);

/// `quality` is from 1 to 100. Colour keeps its full resolution.
[[nodiscard]] Result<std::string> encode_jpeg(const RgbImage& image, int quality);

}  // namespace ocellus
