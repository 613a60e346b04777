#pragma once

#include <vector>

#include "grid.hpp"

namespace ocellus::board {

/// The few pieces of chessboard pattern in a frame that are likeliest to be the board, best first.
/// They may be as small as one square, or larger than `size`.
[[nodiscard]] std::vector<Grid> find_grids(const Pyramid& pyramid, BoardSize size);

}  // namespace ocellus::board
