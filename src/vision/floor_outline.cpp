#include "ocellus/vision/floor_outline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <ranges>

#include "ocellus/core/ramp.hpp"

namespace ocellus {

double floor_odds(Vec2 point, Size frame, View view) {
  if (view == View::kForward) return 0.5 + 0.5 * ramp(point.y / frame.height, 0.25, 0.75);
  const double off_centre = norm(point - Vec2{frame.width / 2.0, frame.height / 2.0}) /
                            std::min(frame.width, frame.height);
  return 0.03 + 0.97 * ramp(off_centre, 0.52, 0.2);
}

int FloorOutline::step_for(Size frame) {
  constexpr double kSamples = 3000;
  const int pixels = frame.width * frame.height;
  // On the smallest frames a finer grid would cost as much as the blobs do.
  const int finest = pixels < 40'000 ? 7 : 6;
  return std::max(finest, static_cast<int>(std::sqrt(pixels / kSamples)));
}

void FloorOutline::trace(const LabelImage& grid, Size frame, View view, Label floor, Label line) {
  constexpr int kMostRounds = 4;
  frame_ = frame;
  step_ = step_for(frame);
  tolerance_ = std::max(1.2 * step_, 0.02 * std::hypot(frame.width, frame.height));
  const std::size_t most_corners = 2 * static_cast<std::size_t>(grid.height()) + 2;
  row_ends_.reserve(most_corners);
  corners_.reserve(most_corners);
  sides_.reserve(most_corners);

  pieces_.reserve(grid.values().size() / 3);
  pieces_.clear();
  for (const Blob& blob : finder_.find(grid, floor, line)) {
    pieces_.push_back({.cells = blob.area,
                       .centroid = step_ * blob.centroid,
                       .broad = blob.label == FloorPieces::kBroad});
  }
  int main_cells = 0;
  if (!pieces_.empty()) {
    Piece& main = main_piece(view);
    main.counts = true;
    main_cells = main.cells;
  }
  wrap_pieces();
  for (int round = 0; round < kMostRounds && !empty() && add_touching_pieces(main_cells); ++round) {
    wrap_pieces();
  }
}

// The hall can have the floor's colour too, and there can be more of it.
FloorOutline::Piece& FloorOutline::main_piece(View view) {
  // Pieces come largest first, and no odds could make up for so much.
  if (pieces_.size() == 1 || pieces_[0].cells > 30 * pieces_[1].cells) return pieces_[0];
  const Vec2 middle{frame_.width / 2.0, frame_.height / 2.0};
  for (const Run& run : finder_.runs()) {
    const double across = std::max(std::abs(pixel_of(run.begin, 0).x - middle.x),
                                   std::abs(pixel_of(run.end - 1, 0).x - middle.x));
    const double odds = floor_odds({middle.x + 0.7 * across, pixel_of(0, run.y).y}, frame_, view);
    pieces_[run.blob].odds += odds * (run.end - run.begin);
  }
  return *std::ranges::max_element(pieces_, {}, &Piece::odds);
}

// A large piece need only touch, unless it goes round the floor as the hall does in a mirror. A
// scrap may be a shirt or a box, so all of it must be near.
bool FloorOutline::add_touching_pieces(int main_cells) {
  constexpr double kLargeShare = 0.05;
  for (Piece& piece : pieces_) {
    piece.nearest = std::numeric_limits<double>::infinity();
    piece.farthest = -piece.nearest;
  }
  for (const Run& run : finder_.runs()) {
    Piece& piece = pieces_[run.blob];
    if (piece.counts) continue;
    for (const int column : {run.begin, run.end - 1}) {
      const double beyond = bearing(pixel_of(column, run.y)).beyond;
      piece.nearest = std::min(piece.nearest, beyond);
      piece.farthest = std::max(piece.farthest, beyond);
    }
  }
  bool grows = false;
  for (Piece& piece : pieces_) {
    if (piece.counts || piece.nearest > 1.6 * step_) continue;
    const bool large = piece.broad && piece.cells >= kLargeShare * main_cells;
    const bool encircles = large && piece.nearest > 0 && bearing(piece.centroid).beyond < 0;
    if (piece.farthest > 2 * tolerance_ && (!large || encircles)) continue;
    piece.counts = true;
    grows = grows || piece.farthest > 0;
  }
  return grows;
}

Vec2 FloorOutline::pixel_of(int column, int row) const {
  const int half = step_ / 2;
  return {static_cast<double>(column * step_ + half), static_cast<double>(row * step_ + half)};
}

void FloorOutline::wrap_pieces() {
  row_ends_.clear();
  for (const Run& run : finder_.runs()) {
    if (!pieces_[run.blob].counts) continue;
    const Vec2 left = pixel_of(run.begin, run.y);
    if (!row_ends_.empty() && row_ends_.back().y == left.y) {
      row_ends_.pop_back();
    } else {
      row_ends_.push_back(left);
    }
    row_ends_.push_back(pixel_of(run.end - 1, run.y));
  }
  wrap_row_ends();

  const auto near_frame = [&](double a, double b, int side) {
    return std::max(a, b) < 1.5 * step_ || std::min(a, b) > side - 2.5 * step_;
  };
  Vec2 edge_sum;
  double edge_length = 0;
  area_ = 0;
  sides_.clear();
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    const Vec2 from = corners_[i];
    const Vec2 to = corners_[i + 1 == corners_.size() ? 0 : i + 1];
    const double length = norm(to - from);
    const Vec2 outward = Vec2{from.y - to.y, to.x - from.x} / length;
    const bool is_edge =
        !near_frame(from.x, to.x, frame_.width) && !near_frame(from.y, to.y, frame_.height);
    // On average the floor goes on for half a step past its last sample.
    sides_.push_back({outward, dot(outward, from) + step_ / 2.0, is_edge});
    area_ += cross(to, from) / 2;
    if (is_edge) {
      edge_sum = edge_sum + length * outward;
      edge_length += length;
    }
  }
  radius_ = std::sqrt(area_ / std::numbers::pi);
  // Where the edge is a horizon rather than a ring, its two ends say more than any one side.
  shared_up_.reset();
  if (norm(edge_sum) > 0.65 * edge_length) shared_up_ = edge_sum / norm(edge_sum);
}

// Andrew's monotone chain; the rows come sorted already.
void FloorOutline::wrap_row_ends() {
  corners_.clear();
  if (row_ends_.empty()) return;
  const auto chain = [this](auto&& points) {
    const std::size_t start = corners_.size();
    for (const Vec2 point : points) {
      while (corners_.size() >= start + 2 &&
             cross(corners_.back() - corners_.end()[-2], point - corners_.back()) >= 0) {
        corners_.pop_back();
      }
      corners_.push_back(point);
    }
    corners_.pop_back();
  };
  chain(row_ends_);
  chain(row_ends_ | std::views::reverse);
  if (corners_.size() < 3) corners_.clear();
}

FloorOutline::Bearing FloorOutline::bearing(Vec2 point) const {
  Bearing nearest{-std::numeric_limits<double>::infinity(), {}};
  for (const Side& side : sides_) {
    const double beyond = dot(side.outward, point) - side.offset;
    if (beyond > nearest.beyond) nearest = {beyond, side.outward};
  }
  return nearest;
}

std::optional<FloorOutline::Bearing> FloorOutline::bearing_of_edge(Vec2 point) const {
  std::optional<Bearing> nearest;
  for (const Side& side : sides_) {
    const double beyond = dot(side.outward, point) - side.offset;
    if (side.is_edge && (!nearest || beyond > nearest->beyond)) nearest = {beyond, side.outward};
  }
  return nearest;
}

Vec2 FloorOutline::up_at(Vec2 point) const {
  if (shared_up_) return *shared_up_;
  const std::optional<Bearing> edge = bearing_of_edge(point);
  return edge ? edge->outward : Vec2{0, -1};
}

std::pair<int, int> FloorOutline::span(Vec2 along, int level, double margin) const {
  double first = 0;
  double last = along.x * frame_.width + along.y * frame_.height - 1;
  for (const Side& side : sides_) {
    const double rate = dot(side.outward, along);
    const double room = side.offset + margin - dot(side.outward, {along.y, along.x}) * level;
    if (rate > 0) {
      last = std::min(last, room / rate);
    } else if (rate < 0) {
      first = std::max(first, room / rate);
    } else if (room < 0) {
      return {0, 0};
    }
  }
  if (empty() || first > last) return {0, 0};
  return {static_cast<int>(std::ceil(first)), static_cast<int>(last) + 1};
}

}  // namespace ocellus
