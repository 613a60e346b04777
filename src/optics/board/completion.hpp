#pragma once

#include "bundle.hpp"

namespace ocellus::board {

/// Looks for a shot's missing corners where the lens and the pose say that they are, which reaches
/// across whatever hides a part of the board. Then places every corner anew, with the lens's help.
void complete(const Pyramid& pyramid, const Lens& lens, BoardSize size, RobustLoss loss,
              Shot& shot);

/// The usual width of a shot's squares in pixels, the narrower way.
[[nodiscard]] double square_px_of(const Optics& optics, const Shot& shot);

}  // namespace ocellus::board
