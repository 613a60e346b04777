#include "orientation.hpp"

#include <libexif/exif-data.h>

#include <array>
#include <cstring>
#include <memory>

#include "codec.hpp"

namespace ocellus {
namespace {

/// The tag's values from 2 to 8.
constexpr std::array<Orientation, 7> kOrientations{{
    {"mirrored left to right", false, true, false},
    {"turned by 180 degrees", false, true, true},
    {"mirrored top to bottom", false, false, true},
    {"mirrored and turned 90 degrees counter-clockwise", true, false, false},
    {"turned 90 degrees clockwise", true, false, true},
    {"mirrored and turned 90 degrees clockwise", true, true, true},
    {"turned 90 degrees counter-clockwise", true, true, false},
}};

}  // namespace

std::optional<Orientation> exif_orientation(std::string_view bytes) {
  if (bytes.empty()) return std::nullopt;
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(as_unsigned(bytes), bytes.size()), exif_data_unref);
  if (!exif) return std::nullopt;
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) {
    return std::nullopt;
  }
  const int value = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  if (value < 2 || value > 8) return std::nullopt;
  return kOrientations.at(value - 2);
}

ImageBuffer turn_upright(const ImageView& stored, const Orientation& orientation) {
  const auto [width, height] = stored.size;
  const Size size = orientation.transposed ? Size{height, width} : stored.size;
  const std::ptrdiff_t depth = packed_stride(stored.format, 1);
  ImageBuffer upright({.size = size, .stride = depth * size.width, .format = stored.format});
  for (int y = 0; y < height; ++y) {
    const int v = orientation.reversed_y ? height - 1 - y : y;
    for (int x = 0; x < width; ++x) {
      const int u = orientation.reversed_x ? width - 1 - x : x;
      std::memcpy(orientation.transposed ? upright.row(u) + depth * v : upright.row(v) + depth * u,
                  stored.data + y * stored.stride + depth * x, depth);
    }
  }
  return upright;
}

}  // namespace ocellus
