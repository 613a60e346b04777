#include "ocellus/io/picture.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "codec.hpp"
#include "ocellus/io/files.hpp"
#include "orientation.hpp"

namespace ocellus {
namespace {

/// The largest frame takes 96 MiB as 16-bit PPM.
constexpr std::size_t kMaxPictureFile = 128 << 20;

/// With no more bits than these in use, a 16-bit picture is all but black, or just dark.
constexpr int kBlackBits = 12;
constexpr int kDarkBits = 14;

const Codec* codec_of(std::string_view head) {
  for (const Codec* codec : {&kJpeg, &kPng, &kBmp, &kPpm}) {
    if (codec->recognises(head)) return codec;
  }
  return nullptr;
}

Result<const Codec*> find_codec(std::string_view head, std::string_view name) {
  if (const Codec* codec = codec_of(head)) return codec;
  if (head.empty()) return fail("damaged_image", "{} is empty", name);
  return fail("damaged_image", "{} is not a JPEG, PNG, BMP or PPM picture, or its start is damaged",
              name);
}

Result<> review_depth(const Decoding& decoding, std::string_view name,
                      std::vector<Problem>& notes) {
  if (decoding.peak16 <= 0) return {};
  const int used = std::max(8, static_cast<int>(std::bit_width<unsigned>(decoding.peak16)));
  if (decoding.options.bits) {
    if (used <= *decoding.options.bits) return {};
    return fail("bit_depth", "{} holds values up to {}, which need {} bits, but --bits says {}",
                name, decoding.peak16, used, *decoding.options.bits);
  }
  const auto too_dark =
      fail("bit_depth",
           "{} has 16 bits a channel but uses only {} (its largest value is {}), so it looks dark. "
           "Give the camera's depth, as in --bits {}",
           name, used, decoding.peak16, used + used % 2);
  if (used <= kBlackBits) return too_dark;
  if (used <= kDarkBits) notes.push_back(too_dark.value());
  return {};
}

Result<> review_alpha(const Decoding& decoding, std::string_view name,
                      std::vector<Problem>& notes) {
  const Size size = decoding.image.size();
  const std::int64_t pixels = std::int64_t{size.width} * size.height;
  if (decoding.transparent == pixels) {
    return fail("transparent_image",
                "{} is wholly transparent, so it shows nothing. Save it without its alpha channel",
                name);
  }
  if (decoding.transparent > 0) {
    notes.push_back({"alpha_ignored",
                     fmt::format("{}: alpha was ignored, so {} transparent pixels show the colour "
                                 "that is stored beneath",
                                 name, decoding.transparent)});
  }
  return {};
}

/// Grey pictures are often saved with three equal channels. A blank one says nothing of its camera.
bool looks_grey(std::span<const std::uint8_t> rgb) {
  constexpr int kLeastContrast = 32;
  for (std::size_t i = 0; i < rgb.size(); i += 3) {
    if (rgb[i] != rgb[i + 1] || rgb[i] != rgb[i + 2]) return false;
  }
  return std::ranges::any_of(rgb,
                             [&](int level) { return std::abs(level - rgb[0]) >= kLeastContrast; });
}

ImageBuffer one_channel(ImageBuffer rgb) {
  ImageBuffer grey({.size = rgb.size(), .stride = rgb.size().width, .format = PixelFormat::kGray});
  const std::uint8_t* pixel = rgb.row(0);
  for (std::uint8_t& level : grey.bytes()) level = *std::exchange(pixel, pixel + 3);
  return grey;
}

}  // namespace

bool is_picture(std::string_view head) { return codec_of(head) != nullptr; }

std::optional<Size> declared_size(std::string_view head) {
  const Codec* codec = codec_of(head);
  if (codec == nullptr) return std::nullopt;
  const auto size = codec->read_size(head);
  return size ? std::optional(*size) : std::nullopt;
}

Result<Picture> decode_picture(std::string_view bytes, std::string_view name,
                               const DecodeOptions& options, ImageBuffer spare) {
  const auto codec = find_codec(bytes, name);
  if (!codec) return fail(codec.error());
  const auto damaged = [&](std::string_view cause, std::string_view sequel = "") {
    return fail("damaged_image", "{} is a damaged {} file ({}){}", name, (*codec)->name, cause,
                sequel);
  };
  const auto size = (*codec)->read_size(bytes);
  if (!size) return damaged(size.error());
  if (const auto fits = check_picture_size(*size, name); !fits) return fail(fits.error());

  if (spare.size() != *size || spare.view().format != PixelFormat::kRgb ||
      spare.view().stride != packed_stride(PixelFormat::kRgb, size->width)) {
    spare = ImageBuffer::rgb(*size);
  }
  Decoding decoding{.options = options, .image = std::move(spare)};
  if (options.partial) std::ranges::fill(decoding.image.bytes(), 0);
  if (const auto done = (*codec)->decode(bytes, decoding); !done) return damaged(done.error());

  std::vector<Problem> notes;
  if (!decoding.damage.empty()) {
    if (!options.partial) return damaged(decoding.damage, ". --partial uses what can be read");
    notes.push_back(damaged(decoding.damage, ", so a part of the picture may be wrong").value());
  }
  if (const auto ok = review_depth(decoding, name, notes); !ok) return fail(ok.error());
  if (const auto ok = review_alpha(decoding, name, notes); !ok) return fail(ok.error());
  if (decoding.grey || looks_grey(decoding.image.bytes())) {
    decoding.image = one_channel(std::move(decoding.image));
  }
  if (const auto orientation = exif_orientation(decoding.exif)) {
    decoding.image = turn_upright(decoding.image.view(), *orientation);
    notes.push_back({"rotated", fmt::format("{} was {}, as its EXIF orientation asks", name,
                                            orientation->description)});
  }
  return Picture{std::move(decoding.image), std::move(notes)};
}

Result<Picture> load_picture(const std::filesystem::path& path, const DecodeOptions& options,
                             ImageBuffer spare) {
  // What the first bytes rule out is refused without reading the rest, which may be huge.
  const std::string name = path.string();
  const auto head = read_head(path, 4096);
  if (!head) return fail(head.error());
  if (const auto codec = find_codec(*head, name); !codec) return fail(codec.error());
  if (const auto size = declared_size(*head)) {
    if (const auto fits = check_picture_size(*size, name); !fits) return fail(fits.error());
  }
  return read_file(path, kMaxPictureFile).and_then([&](const std::string& bytes) {
    return decode_picture(bytes, name, options, std::move(spare));
  });
}

}  // namespace ocellus
