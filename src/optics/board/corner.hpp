#pragma once

#include <optional>

#include "ocellus/core/function_ref.hpp"
#include "ocellus/optics/board.hpp"
#include "pyramid.hpp"

namespace ocellus::board {

/// How the board shows around one corner: from squares beside it to pixels, to second order.
struct Warp {
  Vec2 pixel;
  Vec2 du, dv;
  Vec2 duu, duv, dvv;

  /// The pixels across a square, the narrower way.
  [[nodiscard]] double width() const {
    return std::abs(cross(du, dv)) / std::max({norm(du), norm(dv), 1e-9});
  }
};

/// The warp around `place`, for any map from the board to pixels.
[[nodiscard]] std::optional<Warp> warp_around(Vec2 place,
                                              FunctionRef<std::optional<Vec2>(Vec2)> pixel_at);

/// What passes for a corner.
struct Standard {
  double farthest;           ///< Squares from where it was expected.
  double least_correlation;  ///< With an ideal corner.
  double most_lopsided;      ///< The RMS difference between opposite sides, over the contrast.
  double most_stripiness;    ///< From 0 to 1. Blur makes a slanted corner look striped too.
};

/// Where clutter could be anywhere.
inline constexpr Standard kWary{0.4, 0.82, 0.3, 0.55};

/// Where the optics say that the board could go on.
inline constexpr Standard kGuided{0.25, 0.8, 0.3, 0.85};

/// Where a corner is sure to be unless something hides it. It may lie on a shadow's edge.
inline constexpr Standard kTrusting{0.15, 0.7, 0.5, 0.85};

/// Looks for a corner near where `expected` has it.
///
/// Corners are numbered so that the square from (0, 0) to (1, 1) is light.
[[nodiscard]] std::optional<BoardCorner> probe(const Pyramid& pyramid, int col, int row,
                                               const Warp& expected,
                                               const Standard& standard = kWary);

/// Moves a corner to its exact place. `shape` tells how the squares lie, but not where.
void pinpoint(const Pyramid& pyramid, Warp shape, BoardCorner& corner);

}  // namespace ocellus::board
