#include "packing.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <functional>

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

std::string pack_counts(std::span<const std::uint32_t> counts) {
  std::string text;
  for (auto at = counts.begin(); at != counts.end();) {
    const auto zeros = std::find_if(at, counts.end(), std::identity()) - at;
    if (!text.empty()) text += ' ';
    text += zeros > 0 ? std::to_string(-zeros) : std::to_string(*at);
    at += std::max<std::ptrdiff_t>(zeros, 1);
  }
  return text;
}

bool unpack_counts(std::string_view text, std::span<std::uint32_t> counts) {
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    std::int32_t number = 0;
    const auto [next, error] = std::from_chars(at, end, number);
    const std::size_t length = number < 0 ? -std::int64_t{number} : 1;
    if (error != std::errc() || length > counts.size()) return false;
    if (next != end && *next != ' ') return false;
    std::ranges::fill(counts.first(length), std::max(number, 0));
    counts = counts.subspan(length);
    at = next == end ? end : next + 1;
  }
  return counts.empty();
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

std::string pack_floats(std::span<const float> values) {
  std::string text;
  for (const float value : values)
    text += fmt::format("{:08x}", std::bit_cast<std::uint32_t>(value));
  return text;
}

std::optional<std::vector<float>> unpack_floats(std::string_view text) {
  constexpr std::size_t kDigitsEach = 8;
  if (text.size() % kDigitsEach != 0) return std::nullopt;
  std::vector<float> values;
  for (; !text.empty(); text.remove_prefix(kDigitsEach)) {
    std::uint32_t bits = 0;
    const std::span<const char> digits(text.substr(0, kDigitsEach));
    const char* const end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, bits, 16).ptr != end) return std::nullopt;
    if (!std::isfinite(values.emplace_back(std::bit_cast<float>(bits)))) return std::nullopt;
  }
  return values;
}

}  // namespace ocellus
