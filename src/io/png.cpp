#include <spng.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "codec.hpp"

namespace ocellus {
namespace {

using Context = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;
using Rgba16 = std::array<std::uint16_t, 4>;

/// Bounds what compressed text and colour profiles may unpack to.
constexpr std::size_t kMetadataLimit = 32 << 20;

std::string_view describe(int error) {
  return error == SPNG_IO_EOF ? kCutShort : spng_strerror(error);
}

/// Consumes `unread` as a stream. From a buffer, spng gives no row of a chunk that is cut short.
Context open(std::string_view& unread) {
  const auto read = [](spng_ctx*, void* user, void* target, std::size_t count) -> int {
    std::string_view& rest = *static_cast<std::string_view*>(user);
    if (count > rest.size()) return SPNG_IO_EOF;
    rest.remove_prefix(rest.copy(static_cast<char*>(target), count));
    return SPNG_OK;
  };
  Context context(spng_ctx_new(0), spng_ctx_free);
  spng_set_chunk_limits(context.get(), kMetadataLimit, kMetadataLimit);
  spng_set_png_stream(context.get(), read, &unread);
  return context;
}

Decoded<Size> png_size(std::string_view bytes) {
  spng_ihdr header{};
  if (const int error = spng_get_ihdr(open(bytes).get(), &header)) {
    return undecodable(describe(error));
  }
  return Size{static_cast<int>(header.width), static_cast<int>(header.height)};
}

/// Decodes the next row through 16-bit RGBA, taking note of its depth and transparency.
int decode_wide_row(spng_ctx* context, const spng_row_info& info, bool deep,
                    std::vector<Rgba16>& wide, Decoding& decoding) {
  std::uint8_t* row = decoding.image.row(static_cast<int>(info.row_num));
  // A pass of an interlaced file sets only some of a row's pixels: Adam7's first column and step.
  constexpr std::array<std::array<std::size_t, 2>, 7> kColumns{
      {{0, 8}, {4, 8}, {0, 4}, {2, 4}, {0, 2}, {1, 2}, {0, 1}}};
  const auto [first, step] = kColumns.at(info.pass);

  const int status = spng_decode_scanline(context, wide.data(), wide.size() * sizeof(Rgba16));
  if (status != SPNG_OK && status != SPNG_EOI) return status;
  const Rgba16* pixel = wide.data();
  for (std::size_t x = first; x < wide.size(); x += step, ++pixel) {
    for (std::size_t c = 0; c < 3; ++c) {
      row[3 * x + c] = deep ? decoding.narrow((*pixel)[c]) : (*pixel)[c] >> 8U;
    }
    decoding.transparent += (*pixel)[3] < 0x80 << (deep ? decoding.spare_bits() : 8);
  }
  return status;
}

Decoded<> decode_png(std::string_view bytes, Decoding& decoding) {
  const Context context = open(bytes);
  spng_ihdr header{};
  spng_trns color_key{};
  spng_get_ihdr(context.get(), &header);
  const int key_status = spng_get_trns(context.get(), &color_key);
  if (key_status != SPNG_OK && key_status != SPNG_ECHUNKAVAIL) {
    return undecodable(describe(key_status));
  }
  decoding.grey = header.color_type == SPNG_COLOR_TYPE_GRAYSCALE ||
                  header.color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA;
  const bool deep = header.bit_depth == 16;
  const bool plain = !deep && key_status != SPNG_OK &&
                     header.color_type != SPNG_COLOR_TYPE_TRUECOLOR_ALPHA &&
                     header.color_type != SPNG_COLOR_TYPE_GRAYSCALE_ALPHA;

  int status = spng_decode_image(context.get(), nullptr, 0, plain ? SPNG_FMT_RGB8 : SPNG_FMT_RGBA16,
                                 SPNG_DECODE_PROGRESSIVE | SPNG_DECODE_TRNS);
  if (status != SPNG_OK) return undecodable(describe(status));
  std::vector<Rgba16> wide(header.width);
  spng_row_info info{};
  while (status == SPNG_OK && (status = spng_get_row_info(context.get(), &info)) == SPNG_OK) {
    if (header.interlace_method == SPNG_INTERLACE_NONE)
      info.pass = 6;  // The one with every column.
    status =
        plain ? spng_decode_row(context.get(), decoding.image.row(static_cast<int>(info.row_num)),
                                decoding.image.view().stride)
              : decode_wide_row(context.get(), info, deep, wide, decoding);
  }
  // The last checksum comes after the last row.
  if (status == SPNG_EOI) status = spng_decode_chunks(context.get());
  if (status != SPNG_OK) decoding.damage = describe(status);

  if (spng_exif exif{}; spng_get_exif(context.get(), &exif) == SPNG_OK) {
    decoding.exif.assign("Exif\0\0", 6).append(exif.data, exif.length);
  }
  return {};
}

Result<std::string> encode(Size size, std::span<const std::byte> pixels,
                           std::span<const Rgb> palette) {
  const Context context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
  // Several times as fast as the default, for files a little larger.
  spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 2);
  spng_set_option(context.get(), SPNG_FILTER_CHOICE,
                  palette.empty() ? SPNG_FILTER_CHOICE_UP : SPNG_DISABLE_FILTERING);

  spng_ihdr header{.width = static_cast<std::uint32_t>(size.width),
                   .height = static_cast<std::uint32_t>(size.height),
                   .bit_depth = 8,
                   .color_type = static_cast<std::uint8_t>(
                       palette.empty() ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_INDEXED)};
  int error = spng_set_ihdr(context.get(), &header);
  if (error == 0 && !palette.empty()) {
    spng_plte entries{};
    for (const Rgb color : palette.first(std::min(palette.size(), std::size(entries.entries)))) {
      entries.entries[entries.n_entries++] = {color.r, color.g, color.b};
    }
    error = spng_set_plte(context.get(), &entries);
  }
  if (error == 0) {
    error = spng_encode_image(context.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG,
                              SPNG_ENCODE_FINALIZE);
  }
  std::size_t count = 0;
  const std::unique_ptr<void, decltype(&std::free)> bytes(
      error == 0 ? spng_get_png_buffer(context.get(), &count, &error) : nullptr, std::free);
  if (!bytes) return fail("cannot_encode", "cannot make a PNG: {}", spng_strerror(error));
  return std::string(static_cast<const char*>(bytes.get()), count);
}

}  // namespace

const Codec kPng{"PNG", [](std::string_view head) { return head.starts_with("\x89PNG"); }, png_size,
                 decode_png};

Result<std::string> encode_png(const RgbImage& image) {
  return encode(image.size(), std::as_bytes(image.values()), {});
}

Result<std::string> encode_png(const Plane<std::uint8_t>& indices, std::span<const Rgb> palette) {
  return encode(indices.size(), std::as_bytes(indices.values()), palette);
}

}  // namespace ocellus
