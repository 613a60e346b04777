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
  constexpr int kLeastCells = 3;
  constexpr double kMainShare = 0.04;
  frame_ = frame;
  step_ = step_for(frame);
  tolerance_ = std::max(1.2 * step_, 0.02 * std::hypot(frame.width, frame.height));
  const std::size_t most_corners = 2 * static_cast<std::size_t>(grid.height()) + 2;
  row_ends_.reserve(most_corners);
  corners_.reserve(most_corners);
  sides_.reserve(most_corners);

  floor_cells_.reset(grid.size());
  std::ranges::transform(grid.values(), floor_cells_.values().begin(),
                         [floor](Label label) { return static_cast<Label>(label == floor); });
  const std::span<const Blob> pieces = finder_.find(floor_cells_, kLeastCells);
  int total = 0;
  for (const Blob& piece : pieces) total += piece.area;
  verdicts_.reserve(grid.values().size() / kLeastCells);
  verdicts_.assign(pieces.size(), Verdict::kOut);
  for (std::size_t i = 0; i < pieces.size() && (i == 0 || pieces[i].area >= kMainShare * total);
       ++i) {
    verdicts_[i] = Verdict::kIn;
  }
  wrap_pieces();
  if (empty()) return;
  add_near_scraps();
}

// The strip past the outermost line is small, but all of it is near.
void FloorOutline::add_near_scraps() {
  const double reach = 2.5 * tolerance_;
  std::ranges::replace(verdicts_, Verdict::kOut, Verdict::kNear);
  bool grows = false;
  for (const Run& run : finder_.runs()) {
    if (verdicts_[run.blob] != Verdict::kNear) continue;
    const double beyond =
        bearing((pixel_of(run.begin, run.y) + pixel_of(run.end - 1, run.y)) / 2).beyond;
    if (beyond > reach) verdicts_[run.blob] = Verdict::kOut;
    grows = grows || beyond > 0;
  }
  if (grows) wrap_pieces();
}

Vec2 FloorOutline::pixel_of(int column, int row) const {
  const int half = step_ / 2;
  return {static_cast<double>(column * step_ + half), static_cast<double>(row * step_ + half)};
}

void FloorOutline::wrap_pieces() {
  row_ends_.clear();
  for (const Run& run : finder_.runs()) {
    if (verdicts_[run.blob] == Verdict::kOut) continue;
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
    const Vec2 outward = Vec2{from.y - to.y, to.x - from.x} / norm(to - from);
    const bool is_edge =
        !near_frame(from.x, to.x, frame_.width) && !near_frame(from.y, to.y, frame_.height);
    // On average the floor goes on for half a step past its last sample.
    sides_.push_back({outward, dot(outward, from) + step_ / 2.0, is_edge});
    area_ += cross(to, from) / 2;
    if (is_edge) {
      edge_sum = edge_sum + norm(to - from) * outward;
      edge_length += norm(to - from);
    }
  }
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

Vec2 FloorOutline::up_at(Vec2 point) const {
  if (shared_up_) return *shared_up_;
  const std::optional<Bearing> edge = bearing_of_edge(point);
  return edge ? edge->outward : Vec2{0, -1};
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
