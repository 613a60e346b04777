#include "ocellus/vision/floor_outline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <ranges>

namespace ocellus {

int FloorOutline::step_for(Size frame) {
  constexpr double kSamples = 3000;
  constexpr int kFinest = 5;
  return std::max(kFinest, static_cast<int>(std::sqrt(frame.width / kSamples * frame.height)));
}

void FloorOutline::trace(const LabelImage& grid, Size frame, Label floor) {
  const int step = step_for(frame);
  frame_ = frame;
  tolerance_ = std::max(1.2 * step, 0.02 * std::hypot(frame.width, frame.height));
  collect_row_ends(grid, floor, step);
  wrap();

  const auto near_frame = [&](double a, double b, int side) {
    return std::max(a, b) < 1.5 * step || std::min(a, b) > side - 2.5 * step;
  };
  area_ = 0;
  sides_.clear();
  sides_.reserve(corners_.capacity());
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    const Vec2 from = corners_[i];
    const Vec2 to = corners_[(i + 1) % corners_.size()];
    const Vec2 outward = Vec2{from.y - to.y, to.x - from.x} / norm(to - from);
    const bool is_edge =
        !near_frame(from.x, to.x, frame.width) && !near_frame(from.y, to.y, frame.height);
    // On average the floor goes on for half a step past its last sample.
    sides_.push_back({outward, dot(outward, from) + step / 2.0, is_edge});
    area_ += cross(to, from) / 2;
  }
}

// The leftmost and rightmost floor of each row, leaving out scraps such as a spectator's shirt.
void FloorOutline::collect_row_ends(const LabelImage& grid, Label floor, int step) {
  constexpr int kLeastCells = 4;
  constexpr double kLeastShare = 0.03;
  floor_cells_.reset(grid.size());
  std::ranges::transform(grid.values(), floor_cells_.values().begin(),
                         [floor](Label label) { return static_cast<Label>(label == floor); });
  const std::span<const Blob> pieces = finder_.find(floor_cells_, kLeastCells);
  int total = 0;
  for (const Blob& piece : pieces) total += piece.area;

  const auto pixel = [step](int column, int row) {
    const int half = step / 2;
    return Vec2{static_cast<double>(column * step + half), static_cast<double>(row * step + half)};
  };
  row_ends_.clear();
  row_ends_.reserve(2 * static_cast<std::size_t>(grid.height()));
  for (const Run& run : finder_.runs()) {
    if (pieces[run.blob].area < kLeastShare * total) continue;
    const Vec2 left = pixel(run.begin, run.y);
    if (!row_ends_.empty() && row_ends_.back().y == left.y) {
      row_ends_.pop_back();
    } else {
      row_ends_.push_back(left);
    }
    row_ends_.push_back(pixel(run.end - 1, run.y));
  }
}

// Andrew's monotone chain; the rows come sorted already.
void FloorOutline::wrap() {
  corners_.clear();
  corners_.reserve(row_ends_.capacity() + 2);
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

double FloorOutline::radius() const { return std::sqrt(area_ / std::numbers::pi); }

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

std::pair<int, int> FloorOutline::row_span(int y, double margin) const {
  double left = 0;
  double right = frame_.width - 1;
  for (const Side& side : sides_) {
    const double room = side.offset + margin - side.outward.y * y;
    if (side.outward.x > 0) {
      right = std::min(right, room / side.outward.x);
    } else if (side.outward.x < 0) {
      left = std::max(left, room / side.outward.x);
    } else if (room < 0) {
      return {0, 0};
    }
  }
  if (empty() || left > right) return {0, 0};
  return {static_cast<int>(std::ceil(left)), static_cast<int>(right) + 1};
}

}  // namespace ocellus
