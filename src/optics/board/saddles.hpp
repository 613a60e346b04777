#pragma once

#include <array>
#include <vector>

#include "pyramid.hpp"

namespace ocellus::board {

/// A point where two edges seem to cross.
struct Saddle {
  Vec2 pixel;
  std::array<Vec2, 2> edges;  ///< Unit vectors, with a light sector between them.
  double strength = 0;
};

/// The saddles that show at one level, strongest first, in the frame's pixels.
[[nodiscard]] std::vector<Saddle> find_saddles(const Pyramid& pyramid, int level);

}  // namespace ocellus::board
