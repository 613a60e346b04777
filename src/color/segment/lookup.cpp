#include "segment/lookup.hpp"

#include <algorithm>
#include <array>

namespace ocellus::segment {

Lookup rgb_lookup(const ColorTable& table, std::span<const Label> wanted) {
  std::array<Entry, 256> entries{};
  for (Label label = 1; label <= kMaxColors; ++label) {
    entries[label] =
        std::ranges::count(wanted, label) > 0 ? wanted_entry(label) : unwanted_entry(label);
  }
  Lookup lookup(ColorTable::kCells);
  std::ranges::transform(table.cells(), lookup.begin(),
                         [&](Label label) { return entries[label]; });
  return lookup;
}

Lookup yuv_lookup(const Lookup& rgb, YuvRange range) {
  const YuvDecoder decode(range);
  Lookup lookup(ColorTable::kCells);
  for (std::size_t cell = 0; cell < lookup.size(); ++cell) {
    lookup[cell] = rgb[cell_of(decode(yuv_of(cell)))];
  }
  return lookup;
}

}  // namespace ocellus::segment
