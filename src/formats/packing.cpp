#include "packing.hpp"

#include <algorithm>
#include <charconv>

namespace ocellus {

std::string pack_runs(std::span<const std::uint8_t> values) {
  std::string text;
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::find_if(run, values.end(), [&](auto value) { return value != *run; });
    text += static_cast<char>('a' + *run);
    if (end - run > 1) text += std::to_string(end - run);
    run = end;
  }
  return text;
}

bool unpack_runs(std::string_view text, int largest, std::span<std::uint8_t> values) {
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    const int value = *at++ - 'a';
    std::size_t length = 1;
    const auto [next, error] = std::from_chars(at, end, length);
    if (value < 0 || value > largest) return false;
    if (error == std::errc::result_out_of_range || length > values.size()) return false;
    std::ranges::fill(values.first(length), value);
    values = values.subspan(length);
    at = next;
  }
  return values.empty();
}

std::string pack_colors(std::span<const Rgb> colors) {
  std::string text;
  for (const Rgb color : colors)
    text += fmt::format("{:02x}{:02x}{:02x}", color.r, color.g, color.b);
  return text;
}

std::optional<std::vector<Rgb>> unpack_colors(std::string_view text) {
  constexpr std::size_t kDigits = 6;
  if (text.size() % kDigits != 0) return std::nullopt;
  std::vector<Rgb> colors(text.size() / kDigits);
  const char* at = text.data();
  for (Rgb& color : colors) {
    std::uint32_t bits = 0;
    if (std::from_chars(at, at + kDigits, bits, 16).ptr != at + kDigits) return std::nullopt;
    color = {static_cast<std::uint8_t>(bits >> 16U), static_cast<std::uint8_t>(bits >> 8U),
             static_cast<std::uint8_t>(bits)};
    at += kDigits;
  }
  return colors;
}

}  // namespace ocellus
