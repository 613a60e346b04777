#include "completion.hpp"

#include <algorithm>

#include "first_guess.hpp"

namespace ocellus::board {
namespace {

std::optional<Warp> warp_at(const Optics& optics, const Shot& shot, Vec2 place) {
  return warp_around(place, [&](Vec2 near) { return pixel_of(optics, shot.pose(near)); });
}

Box including(const Box& span, int col, int row) {
  return {std::min(span.left, col), std::min(span.top, row), std::max(span.right, col),
          std::max(span.bottom, row)};
}

/// The places at which the board could have a corner that is not yet known, nearest first.
Grid vacancies(const Grid& grid, BoardSize size) {
  const Box span = span_of(grid);
  const int reach = std::max(size.cols, size.rows) - 1;
  const Box range{span.right - reach, span.bottom - reach, span.left + reach, span.top + reach};
  Mask known({range.width(), range.height()});
  for (const BoardCorner& corner : grid) known(corner.col - range.left, corner.row - range.top) = 1;
  Grid sites;
  for (int row = range.top; row <= range.bottom; ++row) {
    for (int col = range.left; col <= range.right; ++col) {
      if (!known(col - range.left, row - range.top)) sites.push_back({col, row});
    }
  }
  std::ranges::stable_sort(sites, {}, [middle = middle_of(grid)](const BoardCorner& site) {
    return norm(site.place() - middle);
  });
  return sites;
}

/// Whether any were found.
bool fill_vacancies(const Pyramid& pyramid, const Optics& optics, BoardSize size, Shot& shot) {
  const std::size_t before = shot.corners.size();
  const Box solid = solid_span_of(shot.corners);
  Box span = span_of(shot.corners);
  for (const BoardCorner& site : vacancies(shot.corners, size)) {
    const Box wider = including(span, site.col, site.row);
    const auto expected = fits(wider, size) ? warp_at(optics, shot, site.place()) : std::nullopt;
    const Standard& standard = including(solid, site.col, site.row) == solid ? kTrusting : kGuided;
    const auto corner =
        expected ? probe(pyramid, site.col, site.row, *expected, standard) : std::nullopt;
    if (!corner || !is_as_clear(*corner, shot.corners)) continue;
    shot.corners.push_back(*corner);
    span = wider;
  }
  return shot.corners.size() > before;
}

}  // namespace

void complete(const Pyramid& pyramid, const Lens& lens, BoardSize size, RobustLoss loss,
              Shot& shot) {
  const Optics optics = lens.optics();
  while (fill_vacancies(pyramid, optics, size, shot)) seat(lens, shot, loss);
  for (BoardCorner& corner : shot.corners) {
    if (const auto warp = warp_at(optics, shot, corner.place())) pinpoint(pyramid, *warp, corner);
  }
}

double square_px_of(const Optics& optics, const Shot& shot) {
  const auto warp = warp_at(optics, shot, middle_of(shot.corners));
  return warp ? warp->width() : 0;
}

}  // namespace ocellus::board
