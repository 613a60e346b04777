#pragma once

#include <turbojpeg.h>

#include <memory>
#include <span>
#include <string_view>

#include "ocellus/io/image_buffer.hpp"

namespace ocellus {

/// Decodes a webcam's frames, which are less tidy than files. Many leave out the Huffman tables,
/// for which libjpeg-turbo takes the standard ones, and some put filler between their parts.
class MjpegDecoder {
 public:
  /// Into RGB. False if the frame is damaged, or not of the image's size.
  bool decode(std::span<const std::uint8_t> jpeg, ImageBuffer& image) {
    // The decoder names only its first warning, so filler could hide that a frame is cut short.
    const std::string_view text(reinterpret_cast<const char*>(jpeg.data()), jpeg.size());
    const std::size_t end = text.rfind("\xff\xd9");
    if (end == std::string_view::npos || text.find("\xff\xda", end) != std::string_view::npos) {
      return false;
    }
    Size size;
    int sampling = 0;
    int colorspace = 0;
    tjDecompressHeader3(handle_.get(), jpeg.data(), jpeg.size(), &size.width, &size.height,
                        &sampling, &colorspace);
    if (size != image.size()) return false;
    if (tjDecompress2(handle_.get(), jpeg.data(), jpeg.size(), image.row(0), 0, 0, 0, TJPF_RGB,
                      TJFLAG_LIMITSCANS) == 0) {
      return true;
    }
    return tjGetErrorCode(handle_.get()) == TJERR_WARNING &&
           std::string_view(tjGetErrorStr2(handle_.get())).find("extraneous bytes") !=
               std::string_view::npos;
  }

 private:
  std::unique_ptr<void, decltype(&tjDestroy)> handle_{tjInitDecompress(), tjDestroy};
};

}  // namespace ocellus
