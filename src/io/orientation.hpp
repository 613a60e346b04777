#pragma once

#include <optional>
#include <string_view>

#include "ocellus/io/image_buffer.hpp"

namespace ocellus {

/// How stored pixels must be moved to show a picture upright.
struct Orientation {
  std::string_view description;
  bool transposed;  ///< The upright picture's rows are the stored columns.
  bool reversed_x;  ///< The stored rows are read from the right.
  bool reversed_y;  ///< The stored columns are read from the bottom.
};

/// What an EXIF block, or the start of a JPEG file, asks for. Nothing if it is upright already.
[[nodiscard]] std::optional<Orientation> exif_orientation(std::string_view bytes);

/// An upright copy of a picture whose pixels are whole bytes, and independent.
[[nodiscard]] ImageBuffer turn_upright(const ImageView& stored, const Orientation& orientation);

}  // namespace ocellus
