// Netpbm's grey and colour maps. stb reads them too, but it ignores their maximum value, swaps the
// bytes of 16-bit ones and does not notice a missing end.

#include <charconv>
#include <cstring>

#include "codec.hpp"

namespace ocellus {
namespace {

constexpr std::string_view kSpace = " \t\n\v\f\r";

struct PpmHeader {
  Size size;
  int maximum = 0;
  bool text = false;
  bool grey = false;
  std::string_view samples;
};

bool is_ppm(std::string_view head) {
  return head.size() > 2 && head[0] == 'P' && std::string_view("2356").find(head[1]) != head.npos &&
         kSpace.find(head[2]) != head.npos;
}

/// Takes the next number off `text`, passing over space and comments.
std::optional<int> take_number(std::string_view& text) {
  const auto skip_to = [&](std::size_t at) { text.remove_prefix(std::min(at, text.size())); };
  for (skip_to(text.find_first_not_of(kSpace)); text.starts_with('#');
       skip_to(text.find_first_not_of(kSpace))) {
    skip_to(text.find_first_of("\r\n"));
  }
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || number < 0) return std::nullopt;
  skip_to(end - text.data());
  return number;
}

Decoded<PpmHeader> ppm_header(std::string_view bytes) {
  std::string_view rest = bytes.substr(2);
  const auto width = take_number(rest);
  const auto height = take_number(rest);
  const auto maximum = take_number(rest);
  if (!width || !height || !maximum || *maximum < 1 || *maximum > 0xffff || rest.empty()) {
    return undecodable("its header is broken");
  }
  return PpmHeader{.size = {*width, *height},
                   .maximum = *maximum,
                   .text = bytes[1] <= '3',
                   .grey = bytes[1] == '2' || bytes[1] == '5',
                   .samples = rest.substr(1)};
}

std::size_t sample_bytes(const PpmHeader& header) { return header.maximum > 0xff ? 2 : 1; }

std::optional<int> take_sample(PpmHeader& header) {
  if (header.text) return take_number(header.samples);
  if (header.samples.size() < sample_bytes(header)) return std::nullopt;
  const unsigned char* bytes = as_unsigned(header.samples);
  header.samples.remove_prefix(sample_bytes(header));
  return sample_bytes(header) == 2 ? bytes[0] << 8U | bytes[1] : bytes[0];
}

Decoded<> decode_ppm(std::string_view bytes, Decoding& decoding) {
  auto header = ppm_header(bytes);
  if (!header) return undecodable(header.error());
  const std::span<std::uint8_t> rgb = decoding.image.bytes();
  decoding.grey = header->grey;
  const std::size_t copies = header->grey ? 3 : 1;
  if (header->samples.size() < rgb.size() / copies * (header->text ? 1 : sample_bytes(*header))) {
    decoding.damage = kCutShort;
    if (!decoding.options.partial) return {};
  } else if (!header->text && !header->grey && header->maximum == 0xff) {
    // A file written as text on Windows has an extra byte here, which would shift every channel.
    if (header->samples.size() > rgb.size() && header->samples.data()[-1] == '\r' &&
        header->samples.starts_with('\n')) {
      header->samples.remove_prefix(1);
    }
    std::memcpy(rgb.data(), header->samples.data(), rgb.size());
    return {};
  }

  for (std::size_t i = 0; i < rgb.size(); i += copies) {
    const auto sample = take_sample(*header);
    if (!sample || *sample > header->maximum) {
      decoding.damage = header->samples.empty() ? kCutShort : "a value is out of range";
      break;
    }
    const int level = header->maximum == 0xffff
                          ? decoding.narrow(*sample)
                          : (*sample * 0xff + header->maximum / 2) / header->maximum;
    std::memset(&rgb[i], level, copies);
  }
  return {};
}

}  // namespace

const Codec kPpm{
    "PPM", is_ppm,
    [](std::string_view bytes) {
      return ppm_header(bytes).map([](const PpmHeader& header) { return header.size; });
    },
    decode_ppm};

}  // namespace ocellus
