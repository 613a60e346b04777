#include "grid.hpp"

#include <array>
#include <deque>
#include <set>
#include <utility>

#include "ocellus/core/least_squares.hpp"

namespace ocellus::board {
namespace {

/// How many squares away a corner still helps to predict another.
constexpr int kSway = 3;

int steps_between(const BoardCorner& corner, int col, int row) {
  return std::max(std::abs(corner.col - col), std::abs(corner.row - row));
}

const BoardCorner& nearest_to(const Grid& grid, Vec2 place) {
  return *std::ranges::min_element(grid, {}, [&](const BoardCorner& corner) {
    return dot(corner.place() - place, corner.place() - place);
  });
}

bool holds(const Box& span, const BoardCorner& corner) {
  return Size{span.width(), span.height()}.contains(corner.col - span.left, corner.row - span.top);
}

/// Whether rows lie clockwise of columns in the image.
bool is_clockwise(const Grid& grid) {
  const BoardCorner& middle = nearest_to(grid, middle_of(grid));
  const auto warp = predict(grid, middle.col, middle.row);
  return !warp || cross(warp->du, warp->dv) > 0;
}

}  // namespace

Box span_of(const Grid& grid) {
  if (grid.empty()) return {};
  const auto [left, right] = std::ranges::minmax(grid, {}, &BoardCorner::col);
  const auto [top, bottom] = std::ranges::minmax(grid, {}, &BoardCorner::row);
  return {left.col, top.row, right.col, bottom.row};
}

Box solid_span_of(const Grid& grid) {
  Box span = span_of(grid);
  const auto tighten = [&](int& end, int inwards, int BoardCorner::* line) {
    const auto count = [&](int at) { return std::ranges::count(grid, at, line); };
    if (2 * count(end) <= count(end + inwards)) end += inwards;
  };
  tighten(span.left, 1, &BoardCorner::col);
  tighten(span.right, -1, &BoardCorner::col);
  tighten(span.top, 1, &BoardCorner::row);
  tighten(span.bottom, -1, &BoardCorner::row);
  return span;
}

Vec2 middle_of(const Grid& grid) {
  Vec2 sum;
  for (const BoardCorner& corner : grid) sum = sum + corner.place();
  return sum / static_cast<double>(grid.size());
}

bool fits(const Box& span, BoardSize size) {
  return (span.width() <= size.cols && span.height() <= size.rows) ||
         (span.width() <= size.rows && span.height() <= size.cols);
}

bool is_substantial(const Grid& grid, BoardSize size) {
  const Box span = span_of(grid);
  return std::ssize(grid) >= std::min(12, size.corners() * 3 / 4 + 1) &&
         std::min(span.width(), span.height()) >= 3;
}

bool is_as_clear(const BoardCorner& corner, const Grid& grid) {
  return corner.contrast > 0.25 * nearest_to(grid, corner.place()).contrast;
}

// A homography, with second-order terms that are held back so that four corners are enough.
std::optional<Warp> predict(const Grid& grid, int col, int row) {
  constexpr double kStiffness = 2e-3;
  constexpr double kFlatness = 1e-4;
  const Vec2 place{1.0 * col, 1.0 * row};
  const Vec2 origin = nearest_to(grid, place).pixel;
  Grid around;
  double scale = 0;
  for (const BoardCorner& corner : grid) {
    if (steps_between(corner, col, row) > kSway) continue;
    around.push_back(corner);
    scale = std::max(scale, norm(corner.pixel - origin) / kSway);
  }
  if (around.size() < 4 || scale == 0) return std::nullopt;

  // The divisor is shared. Each of x and y has its own dividend.
  const auto terms_of = [](Vec2 p) {
    return std::array{1., p.x, p.y, p.x * p.x, p.x * p.y, p.y * p.y};
  };
  NormalEquations equations({.shared = 2, .views = 2, .per_view = 6});
  for (const BoardCorner& corner : around) {
    const Vec2 p = corner.place() - place;
    const Vec2 seen = (corner.pixel - origin) / scale;
    const double weight = std::pow(std::max(dot(p, p), 1.0), -2);
    equations.add(-seen.x, weight, std::array{-seen.x * p.x, -seen.x * p.y}, 0, terms_of(p));
    equations.add(-seen.y, weight, std::array{-seen.y * p.x, -seen.y * p.y}, 1, terms_of(p));
  }
  for (const int axis : {0, 1}) {
    equations.add(0, kFlatness, std::array{1.0 - axis, 1.0 * axis});
    for (const int term : {3, 4, 5}) {
      std::array<double, 6> only{};
      only[term] = 1;
      equations.add(0, kStiffness, {}, axis, only);
    }
  }
  const auto fit = equations.solve(0);
  if (!fit) return std::nullopt;
  return warp_around({}, [&](Vec2 p) -> std::optional<Vec2> {
    Vec2 sum;
    for (int i = 0; const double term : terms_of(p)) {
      sum = sum + term * Vec2{fit->views[0][i], fit->views[1][i]};
      ++i;
    }
    return origin + scale * sum / (1 + fit->shared[0] * p.x + fit->shared[1] * p.y);
  });
}

void grow(const Pyramid& pyramid, Grid& grid) {
  using Site = std::pair<int, int>;
  std::set<Site> taken;  // Found, or waiting.
  std::deque<Site> waiting;
  // A site that failed is tried again whenever it gains a neighbour.
  const auto invite_around = [&](const BoardCorner& corner) {
    for (const auto& [right, down] :
         {Site{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}) {
      const Site site{corner.col + right, corner.row + down};
      if (taken.insert(site).second) waiting.push_back(site);
    }
  };
  for (const BoardCorner& corner : grid) taken.emplace(corner.col, corner.row);
  std::ranges::for_each(grid, invite_around);

  while (!waiting.empty() && std::ssize(grid) < BoardSize::kMost * BoardSize::kMost) {
    const auto [col, row] = waiting.front();
    waiting.pop_front();
    const auto neighbours = std::ranges::count_if(
        grid, [&](const BoardCorner& corner) { return steps_between(corner, col, row) == 1; });
    const auto expected = neighbours >= 2 ? predict(grid, col, row) : std::nullopt;
    const auto corner = expected ? probe(pyramid, col, row, *expected) : std::nullopt;
    if (corner && is_as_clear(*corner, grid)) {
      grid.push_back(*corner);
      invite_around(*corner);
    } else {
      taken.erase({col, row});
    }
  }
}

void trim(Grid& grid, BoardSize size) {
  const Box span = span_of(grid);
  if (fits(span, size)) return;
  Box best;
  std::ptrdiff_t most = 0;
  for (const auto [cols, rows] : {size, BoardSize{size.rows, size.cols}}) {
    for (int top = span.top; top <= std::max(span.top, span.bottom - rows + 1); ++top) {
      for (int left = span.left; left <= std::max(span.left, span.right - cols + 1); ++left) {
        const Box window{left, top, left + cols - 1, top + rows - 1};
        const auto count = std::ranges::count_if(
            grid, [&](const BoardCorner& corner) { return holds(window, corner); });
        if (count <= most) continue;
        most = count;
        best = window;
      }
    }
  }
  std::erase_if(grid, [&](const BoardCorner& corner) { return !holds(best, corner); });
}

void renumber(Grid& grid, BoardSize size) {
  // Each change maps the square from (0, 0) to (1, 1) onto itself, so it stays light.
  const auto change = [&](bool swap, bool flip_cols, bool flip_rows) {
    for (BoardCorner& corner : grid) {
      if (swap) std::swap(corner.col, corner.row);
      if (flip_cols) corner.col = 1 - corner.col;
      if (flip_rows) corner.row = 1 - corner.row;
    }
  };
  Box span = span_of(grid);
  change(span.width() > size.cols || span.height() > size.rows, false, false);
  change(false, false, !is_clockwise(grid));
  span = span_of(grid);
  const bool starts_light = (span.left + span.top) % 2 == 0;
  change(false, starts_light, starts_light);
  span = span_of(grid);
  for (BoardCorner& corner : grid) {
    corner.col -= span.left;
    corner.row -= span.top;
  }
}

}  // namespace ocellus::board
