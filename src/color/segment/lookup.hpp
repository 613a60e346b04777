#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ocellus/color/color_table.hpp"
#include "ocellus/core/pixel_rows.hpp"

namespace ocellus::segment {

/// A class in the upper four bits, and again in the lower four if its blobs are wanted. One table
/// thus serves both the blobs and the questions about single pixels.
using Entry = std::uint8_t;
inline constexpr Entry kWantedBits = 0x0F;
static_assert(kMaxColors <= kWantedBits);

constexpr Entry unwanted_entry(Label label) { return label << 4U; }
constexpr Entry wanted_entry(Label label) { return label << 4U | label; }
constexpr Label label_of(Entry entry) { return entry >> 4U; }

/// Cells span four levels of each channel.
constexpr std::size_t cell_of(Rgb pixel) { return ColorTable::cell_of(pixel); }

/// Luma comes last, so that one surface in light and shade stays within a few cache lines.
constexpr std::size_t cell_of(Yuv pixel) {
  return ColorTable::cell_of({pixel.u, pixel.v, pixel.y});
}

/// The colour in the middle of a cell.
constexpr Yuv yuv_of(std::size_t cell) {
  const Rgb middle = ColorTable::color_of(cell);
  return {middle.b, middle.r, middle.g};
}

/// An entry for each cell of a colour space.
using Lookup = std::vector<Entry>;

[[nodiscard]] Lookup rgb_lookup(const ColorTable& table, std::span<const Label> wanted);

/// Each cell takes the entry of the colour in its middle.
[[nodiscard]] Lookup yuv_lookup(const Lookup& rgb, YuvRange range);

}  // namespace ocellus::segment
