#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "corner.hpp"

namespace ocellus::board {

/// Corners of one board in one frame, numbered from anywhere and in either sense.
using Grid = std::vector<BoardCorner>;

[[nodiscard]] inline std::pair<int, int> reading_order(const BoardCorner& corner) {
  return {corner.row, corner.col};
}

/// The columns and rows that a grid spans.
[[nodiscard]] Box span_of(const Grid& grid);

/// The same without an outer line that is half empty, as the board's frame can mimic a few corners.
[[nodiscard]] Box solid_span_of(const Grid& grid);

/// The mean of its corners' places on the board.
[[nodiscard]] Vec2 middle_of(const Grid& grid);

/// Whether a span has no more columns and rows than the board, one way round or the other.
[[nodiscard]] bool fits(const Box& span, BoardSize size);

/// Whether there is enough of a grid for it to be no accident, and to tell something of the optics.
[[nodiscard]] bool is_substantial(const Grid& grid, BoardSize size);

/// Whether a new corner is about as clear as the nearest of those that are known.
[[nodiscard]] bool is_as_clear(const BoardCorner& corner, const Grid& grid);

/// Where the corners around a place suggest that it shows.
[[nodiscard]] std::optional<Warp> predict(const Grid& grid, int col, int row);

/// Adds neighbours for as long as any can be found.
void grow(const Pyramid& pyramid, Grid& grid);

/// Keeps the board-sized part that has the most corners.
void trim(Grid& grid, BoardSize size);

/// Numbers a grid as `find_board` promises, and keeps its order.
void renumber(Grid& grid, BoardSize size);

}  // namespace ocellus::board
