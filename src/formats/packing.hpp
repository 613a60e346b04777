#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/core/image.hpp"

// Bulk data as short strings, which JSON parsers read far faster than lists of numbers.

namespace ocellus {

/// Each run is a letter for its value, `a` for 0, then its length unless that is 1: `a120cb7`.
[[nodiscard]] std::string pack_runs(std::span<const std::uint8_t> values);

/// Fails unless the runs fill `values` exactly, with nothing above `largest`.
[[nodiscard]] bool unpack_runs(std::string_view text, int largest, std::span<std::uint8_t> values);

/// Decimal numbers parted by spaces, where `-n` stands for n zeros: `-3 7 1` is 0, 0, 0, 7, 1.
[[nodiscard]] std::string pack_counts(std::span<const std::uint32_t> counts);

/// Fails unless the text fills `counts` exactly.
[[nodiscard]] bool unpack_counts(std::string_view text, std::span<std::uint32_t> counts);

/// Six hexadecimal digits a colour, `rrggbb`, with nothing between.
[[nodiscard]] std::string pack_colors(std::span<const Rgb> colors);
[[nodiscard]] std::optional<std::vector<Rgb>> unpack_colors(std::string_view text);

/// Eight hexadecimal digits a number: the bits of an IEEE 754 single, the sign first.
[[nodiscard]] std::string pack_floats(std::span<const float> values);

/// Fails at what is not finite.
[[nodiscard]] std::optional<std::vector<float>> unpack_floats(std::string_view text);

/// `#rrggbb`.
[[nodiscard]] inline std::string web_color(Rgb color) { return '#' + pack_colors({&color, 1}); }

}  // namespace ocellus
