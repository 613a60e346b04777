#include "ocellus/vision/floor_pieces.hpp"

#include <algorithm>
#include <functional>
#include <string_view>

namespace ocellus {
namespace {

// Sets the cells of lines that have floor on both sides. White that is wider may be the hall.
void bridge_lines(const LabelImage& grid, Label floor, Label line, LabelImage& cells) {
  constexpr int kWidest = 6;
  const auto at = [&](int x, int y) { return grid.size().contains(x, y) ? grid(x, y) : kUnknown; };
  const auto bridge = [&](int x, int y, int dx, int dy) {
    if (at(x - dx, y - dy) == line) return;
    int last = 0;
    while (last < kWidest && at(x + (last + 1) * dx, y + (last + 1) * dy) == line) ++last;
    // A sample on either blurred edge may be neither.
    const int first = at(x - dx, y - dy) == floor ? 0 : -1;
    if (at(x + (last + 1) * dx, y + (last + 1) * dy) != floor) ++last;
    if (at(x + (first - 1) * dx, y + (first - 1) * dy) != floor ||
        at(x + (last + 1) * dx, y + (last + 1) * dy) != floor)
      return;
    for (int i = first; i <= last; ++i) cells(x + i * dx, y + i * dy) = 1;
  };
  for (int y = 0; y < grid.height(); ++y) {
    const std::string_view row(reinterpret_cast<const char*>(grid.row(y)), grid.width());
    for (std::size_t x = row.find(line); x != std::string_view::npos; x = row.find(line, x + 1)) {
      bridge(x, y, 1, 0);
      bridge(x, y, 0, 1);
    }
  }
}

// Combines each cell with its eight neighbours. The grid is taken as one long row, which is quick;
// the first and last columns merely see each other as well.
template <class Combine>
void sweep(const LabelImage& from, LabelImage& scratch, LabelImage& to, Combine combine) {
  const auto pass = [combine](std::span<const Label> in, std::span<Label> out, std::size_t apart) {
    const std::size_t size = in.size();
    for (std::size_t i = 0; i < apart; ++i) out[i] = combine(in[i], in[i + apart]);
    for (std::size_t i = apart; i + apart < size; ++i)
      out[i] = combine(in[i], combine(in[i - apart], in[i + apart]));
    for (std::size_t i = size - apart; i < size; ++i) out[i] = combine(in[i], in[i - apart]);
  };
  pass(from.values(), scratch.values(), 1);
  pass(scratch.values(), to.values(), from.width());
}

}  // namespace

std::span<const Blob> FloorPieces::find(const LabelImage& grid, Label floor, Label line) {
  constexpr int kLeastCells = 3;
  if (cells_.size() != grid.size()) {
    for (LabelImage* image : {&cells_, &opened_, &scratch_}) image->reset(grid.size());
  }
  std::ranges::transform(grid.values(), cells_.values().begin(),
                         [floor](Label label) { return static_cast<Label>(label == floor); });
  if (line != floor) bridge_lines(grid, floor, line, cells_);
  if (grid.height() >= 2 && grid.width() >= 1) {
    sweep(cells_, scratch_, opened_, std::bit_and<Label>());
    sweep(opened_, scratch_, opened_, std::bit_or<Label>());
    std::ranges::transform(cells_.values(), opened_.values(), cells_.values().begin(),
                           std::plus<Label>());
  }
  return finder_.find(cells_, kLeastCells);
}

}  // namespace ocellus
