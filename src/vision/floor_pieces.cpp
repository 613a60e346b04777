#include "ocellus/vision/floor_pieces.hpp"

#include <algorithm>
#include <functional>
#include <string_view>

namespace ocellus {
namespace {

// The grid is taken as one long row throughout, which is quick. Its first and last columns merely
// see each other as well.

// Sets the cells of lines that have floor on both sides, `apart` being the step across. White that
// is wider may be the hall.
void bridge_lines(std::span<const Label> grid, int apart, Label floor, Label line,
                  std::span<Label> cells, std::span<Label> starts) {
  constexpr int kWidest = 6;
  const int size = static_cast<int>(grid.size());
  const int end = size - 2 * apart;
  for (int i = 2 * apart; i < end; ++i) {
    const Label here = grid[i];
    const Label before = grid[i - apart];
    const Label earlier = grid[i - 2 * apart];
    // A sample on either blurred edge may be neither line nor floor. Branches would be slow.
    starts[i] = static_cast<int>(here == line) & static_cast<int>(before != line) &
                (static_cast<int>(before == floor) | static_cast<int>(earlier == floor));
  }
  const std::string_view flags(reinterpret_cast<const char*>(starts.data()), std::max(end, 0));
  for (std::size_t start = flags.find(1, 2L * apart); start != flags.npos;
       start = flags.find(1, start + 1)) {
    const int first = static_cast<int>(start);
    int past = first + apart;
    while (past + apart < end && past < first + kWidest * apart && grid[past] == line) {
      past += apart;
    }
    if (grid[past] != floor && grid[past + apart] != floor) continue;
    for (int i = first - apart; i <= past; i += apart) cells[i] = 1;
  }
}

// Combines each cell with its eight neighbours.
template <class Combine>
void sweep(const LabelImage& from, LabelImage& scratch, LabelImage& to, Combine combine) {
  const auto pass = [combine](std::span<const Label> in, std::span<Label> out, std::size_t apart) {
    const std::size_t size = in.size();
    for (std::size_t i = 0; i < apart; ++i) out[i] = combine(in[i], in[i + apart]);
    for (std::size_t i = apart; i + apart < size; ++i) {
      out[i] = combine(in[i], combine(in[i - apart], in[i + apart]));
    }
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
  if (grid.height() >= 2 && grid.width() >= 1) {
    for (const int apart : {1, grid.width()}) {
      if (line != floor) {
        bridge_lines(grid.values(), apart, floor, line, cells_.values(), scratch_.values());
      }
    }
    sweep(cells_, scratch_, opened_, std::bit_and<Label>());
    sweep(opened_, scratch_, opened_, std::bit_or<Label>());
    std::ranges::transform(cells_.values(), opened_.values(), cells_.values().begin(),
                           std::plus<Label>());
  }
  return finder_.find(cells_, kLeastCells);
}

}  // namespace ocellus
