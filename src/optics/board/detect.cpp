#include "detect.hpp"

#include <functional>
#include <tuple>

#include "saddles.hpp"

namespace ocellus::board {
namespace {

constexpr std::size_t kMostGrids = 4;
constexpr int kMostSeeds = 300;             // At each level.
constexpr std::size_t kMostCorners = 8000;  // Of all grids, which bounds the time on checked cloth.

/// Larger levels are searched for no seeds: a board that shows only there is of no use.
constexpr std::size_t kMostPixels = 5'000'000;

/// The nearest saddle that could be the next corner along an edge, where `side` is the direction
/// of the light square beside that edge.
const Saddle* next_along(std::span<const Saddle> saddles, const Saddle& from, Vec2 edge, Vec2 side,
                         double nearest) {
  constexpr double kCone = 0.4;  // A tangent.
  const Saddle* best = nullptr;
  double best_cost = HUGE_VAL;
  for (const Saddle& other : saddles) {
    const Vec2 apart = other.pixel - from.pixel;
    const double along = dot(apart, edge);
    const double aside = std::abs(cross(edge, apart));
    const double cost = along + 2 * aside;
    if (along < nearest || aside > kCone * along || cost >= best_cost) continue;
    if (other.strength < 0.25 * from.strength) continue;
    // One of its edges leads back, and the same square is light.
    const int back =
        std::abs(cross(other.edges[0], apart)) > std::abs(cross(other.edges[1], apart));
    if (std::abs(cross(other.edges[back], apart)) > kCone * along) continue;
    if ((cross(edge, side) > 0) != (back == 1)) continue;
    best = &other;
    best_cost = cost;
  }
  return best;
}

/// Whether four corners surround one plain square, and not three or five in a row.
bool is_plain(const Pyramid& pyramid, const Grid& square, int level) {
  const auto gray_at = [&](Vec2 pixel) { return sample(pyramid[level], to_level(pixel, level)); };
  const auto between = [](Vec2 a, Vec2 b, double share) { return a + share * (b - a); };
  double middle = 0;
  for (const BoardCorner& corner : square) middle += gray_at(corner.pixel) / 4;
  const bool is_light = square[0].col == 0;
  for (const double u : {0.25, 0.5, 0.75}) {
    const Vec2 top = between(square[0].pixel, square[1].pixel, u);
    const Vec2 bottom = between(square[2].pixel, square[3].pixel, u);
    for (const double v : {0.25, 0.5, 0.75}) {
      if ((gray_at(between(top, bottom, v)) > middle) != is_light) return false;
    }
  }
  return true;
}

/// The four corners of a light square beside a saddle, or of a dark one.
Grid square_at(const Pyramid& pyramid, std::span<const Saddle> saddles, const Saddle& saddle,
               int level) {
  const auto [first, second] = saddle.edges;
  const auto step = [&](Vec2 edge, Vec2 side) -> std::optional<Vec2> {
    const Saddle* const next = next_along(saddles, saddle, edge, side, 3 << level);
    return next ? std::optional(next->pixel - saddle.pixel) : std::nullopt;
  };
  const std::array along{step(first, second), step(-1 * first, -1 * second)};
  const std::array across{step(second, first), step(-1 * second, -1 * first)};
  for (const auto& [i, j] : {std::pair{0, 0}, {1, 1}, {0, 1}, {1, 0}}) {
    if (!along[i] || !across[j]) continue;
    const Warp warp{.du = *along[i], .dv = *across[j]};
    Grid square;
    for (const auto& [col, row] : {std::pair{0, 0}, {1, 0}, {0, 1}, {1, 1}}) {
      Warp expected = warp;
      expected.pixel = saddle.pixel + col * warp.du + row * warp.dv;
      const auto corner = probe(pyramid, col + (i != j), row, expected);
      if (!corner) break;
      square.push_back(*corner);
    }
    if (square.size() == 4 && is_plain(pyramid, square, level)) return square;
  }
  return {};
}

bool is_on(const Grid& grid, Vec2 pixel, double distance) {
  return std::ranges::any_of(grid, [&](const BoardCorner& corner) {
    return dot(corner.pixel - pixel, corner.pixel - pixel) < distance * distance;
  });
}

bool is_most_of_board(const Grid& grid, BoardSize size) {
  return fits(solid_span_of(grid), size) && std::ssize(grid) > 0.6 * size.corners();
}

/// Coarse levels are quick, and one square is enough to grow a board from.
std::vector<Grid> grow_seeds(const Pyramid& pyramid, BoardSize size) {
  std::vector<Grid> grids;
  std::size_t corners = 0;
  for (int level = static_cast<int>(pyramid.size()) - 1; level >= 0; --level) {
    if (pyramid[level].values().size() > kMostPixels) break;
    const std::vector<Saddle> saddles = find_saddles(pyramid, level);
    int seeds = 0;
    for (const Saddle& saddle : saddles) {
      const auto explains = [&](const Grid& grid) {
        return is_substantial(grid, size) && is_on(grid, saddle.pixel, 2 << level);
      };
      if (std::ranges::any_of(grids, explains)) continue;
      if (++seeds > kMostSeeds) break;
      Grid grid = square_at(pyramid, saddles, saddle, level);
      if (grid.empty()) continue;
      grow(pyramid, grid);
      corners += grid.size();
      grids.push_back(std::move(grid));
      if (is_most_of_board(grids.back(), size) || corners > kMostCorners) return grids;
    }
  }
  return grids;
}

void pinpoint_all(const Pyramid& pyramid, Grid& grid) {
  for (BoardCorner& corner : grid) {
    if (const auto warp = predict(grid, corner.col, corner.row)) pinpoint(pyramid, *warp, corner);
  }
}

}  // namespace

std::vector<Grid> find_grids(const Pyramid& pyramid, BoardSize size) {
  std::vector<Grid> grids = grow_seeds(pyramid, size);
  std::ranges::stable_sort(grids, std::greater{}, [&](const Grid& grid) {
    return std::pair(is_most_of_board(grid, size), grid.size());
  });
  grids.resize(std::min(grids.size(), kMostGrids));
  if (!grids.empty()) pinpoint_all(pyramid, grids.front());
  return grids;
}

}  // namespace ocellus::board

namespace ocellus {

std::vector<BoardCorner> find_board(const ImageView& image, BoardSize size) {
  std::vector<board::Grid> grids =
      board::find_grids(board::pyramid_of(board::to_gray(image)), size);
  if (grids.empty()) return {};
  board::Grid& grid = grids.front();
  board::trim(grid, size);
  if (!board::is_substantial(grid, size)) return {};
  board::renumber(grid, size);
  std::ranges::sort(grid, {}, board::reading_order);
  return grid;
}

}  // namespace ocellus
