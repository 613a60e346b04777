#pragma once

#include <vector>

#include "ocellus/core/image.hpp"

namespace ocellus {

/// A chessboard's inner corners, where four squares meet: one fewer each way than its squares.
struct BoardSize {
  static constexpr int kFewest = 3;
  static constexpr int kMost = 64;

  int cols = 0;
  int rows = 0;

  [[nodiscard]] constexpr int corners() const { return cols * rows; }
  friend constexpr bool operator==(BoardSize, BoardSize) = default;
};

struct BoardCorner {
  int col = 0;
  int row = 0;
  Vec2 pixel;
  double contrast = 0;  ///< Grey levels between the light and the dark squares around it.

  /// Where it is on the board, in squares.
  [[nodiscard]] constexpr Vec2 place() const { return {1.0 * col, 1.0 * row}; }
  friend constexpr bool operator==(const BoardCorner&, const BoardCorner&) = default;
};

/// The corners of a board, or of the part of it that shows, row by row. Empty if there is none.
///
/// Rows lie clockwise of columns in the image, and both count from the first that shows. Where the
/// squares' colours tell a whole board's ends apart, the first four corners surround a dark square.
[[nodiscard]] std::vector<BoardCorner> find_board(const ImageView& image, BoardSize size);

}  // namespace ocellus
