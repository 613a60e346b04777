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

// `to` and `from` never overlap, and `from` can be read `apart` past either end.
template <class Combine>
void combine_three(const Label* __restrict from, int apart, Label* __restrict to, int size,
                   Combine combine) {
  for (int i = 0; i < size; ++i)
    to[i] = combine(from[i], combine(from[i - apart], from[i + apart]));
}

}  // namespace

std::span<const Blob> FloorPieces::find(const LabelImage& grid, Label floor, Label line) {
  constexpr int kLeastCells = 3;
  const int width = grid.width();
  const int size = width * grid.height();
  const int margin = width + 1;
  if (cells_.size() != grid.size()) {
    cells_.reset(grid.size());
    // Set margins take the floor to go on past the frame; clear ones add nothing to it.
    for (std::vector<Label>& plane : eroding_) plane.assign(size + 2 * margin, 1);
    for (std::vector<Label>& plane : dilating_) plane.assign(size + 2 * margin, 0);
  }
  Label* const is_floor = eroding_[0].data() + margin;
  Label* const narrowed = eroding_[1].data() + margin;
  Label* const core = dilating_[0].data() + margin;
  Label* const widened = dilating_[1].data() + margin;

  std::ranges::transform(grid.values(), is_floor,
                         [floor](Label label) { return static_cast<Label>(label == floor); });
  if (line != floor) {
    for (const int apart : {1, width})
      bridge_lines(grid.values(), apart, floor, line, {is_floor, is_floor + size}, cells_.values());
  }
  combine_three(is_floor, 1, narrowed, size, std::bit_and<Label>());
  combine_three(narrowed, width, core, size, std::bit_and<Label>());
  combine_three(core, 1, widened, size, std::bit_or<Label>());
  combine_three(widened, width, core, size, std::bit_or<Label>());
  std::transform(is_floor, is_floor + size, core, cells_.values().begin(), std::plus<Label>());
  return finder_.find(cells_, kLeastCells);
}

}  // namespace ocellus
