#include <turbojpeg.h>

#include <memory>
#include <vector>

#include "codec.hpp"

namespace ocellus {
namespace {

using Handle = std::unique_ptr<void, decltype(&tjDestroy)>;

/// EXIF comes among the first few segments, each of at most 64 KiB.
constexpr std::size_t kExifReach = 1 << 18;

struct JpegHeader {
  Size size;
  int colorspace = TJCS_YCbCr;
};

Decoded<JpegHeader> jpeg_header(std::string_view bytes) {
  const Handle decoder(tjInitDecompress(), tjDestroy);
  JpegHeader header;
  int subsampling = 0;
  // The status also reports warnings, which decoding meets again, and harmless rare subsamplings.
  const int status =
      tjDecompressHeader3(decoder.get(), as_unsigned(bytes), bytes.size(), &header.size.width,
                          &header.size.height, &subsampling, &header.colorspace);
  if (header.size.width > 0) return header;
  return undecodable(status == 0 ? kCutShort : tjGetErrorStr2(decoder.get()));
}

/// JPEG files store inks inverted: 255 is none.
void inks_to_rgb(std::span<const std::uint8_t> cmyk, std::span<std::uint8_t> rgb) {
  for (std::size_t i = 0; i < rgb.size(); ++i) {
    const std::size_t pixel = i / 3 * 4;
    rgb[i] = static_cast<std::uint8_t>((cmyk[pixel + i % 3] * cmyk[pixel + 3] + 127) / 255);
  }
}

Decoded<> decode_jpeg(std::string_view bytes, Decoding& decoding) {
  const auto header = jpeg_header(bytes);
  if (!header) return undecodable(header.error());
  const bool inks = header->colorspace == TJCS_CMYK || header->colorspace == TJCS_YCCK;
  decoding.grey = header->colorspace == TJCS_GRAY;
  ImageBuffer cmyk;
  if (inks) {
    cmyk = ImageBuffer({.size = header->size,
                        .stride = packed_stride(PixelFormat::kRgbx, header->size.width),
                        .format = PixelFormat::kRgbx});
  }

  const Handle decoder(tjInitDecompress(), tjDestroy);
  const int flags = TJFLAG_LIMITSCANS | (decoding.options.partial ? 0 : TJFLAG_STOPONWARNING);
  if (tjDecompress2(decoder.get(), as_unsigned(bytes), bytes.size(),
                    (inks ? cmyk : decoding.image).row(0), 0, 0, 0, inks ? TJPF_CMYK : TJPF_RGB,
                    flags) != 0) {
    const bool fatal = tjGetErrorCode(decoder.get()) == TJERR_FATAL;
    decoding.damage = tjGetErrorStr2(decoder.get());
    if (fatal) return undecodable(decoding.damage);
    if (!decoding.options.partial) return {};
  }
  if (inks) inks_to_rgb(cmyk.bytes(), decoding.image.bytes());
  decoding.exif = bytes.substr(0, kExifReach);
  return {};
}

}  // namespace

const Codec kJpeg{
    "JPEG", [](std::string_view head) { return head.starts_with("\xff\xd8\xff"); },
    [](std::string_view bytes) {
      return jpeg_header(bytes).map([](const JpegHeader& header) { return header.size; });
    },
    decode_jpeg};

Result<std::string> encode_jpeg(const RgbImage& image, int quality) {
  const Handle encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long count = 0;
  const int status = tjCompress2(encoder.get(), view_of(image).data, image.width(), 0,
                                 image.height(), TJPF_RGB, &bytes, &count, TJSAMP_444, quality, 0);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
  if (status != 0) {
    return fail("cannot_encode", "cannot make a JPEG: {}", tjGetErrorStr2(encoder.get()));
  }
  return std::string(bytes, bytes + count);
}

}  // namespace ocellus
