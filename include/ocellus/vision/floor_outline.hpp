#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "ocellus/color/blobs.hpp"

namespace ocellus {

/// Where the floor is in one frame. A convex field stays convex through a lens or a mirror, so the
/// hull of the floor's pixels closes over whatever stands on it.
class FloorOutline {
 public:
  /// The spacing at which a frame is sampled for `trace`.
  [[nodiscard]] static int step_for(Size frame);

  /// `grid` holds the labels of a frame at `step_for(frame)`, as `Segmenter::sample` gives them.
  void trace(const LabelImage& grid, Size frame, Label floor);

  [[nodiscard]] bool empty() const { return corners_.empty(); }
  [[nodiscard]] std::span<const Vec2> corners() const { return corners_; }
  [[nodiscard]] double area() const { return area_; }

  /// That of a disc of the same area: the yardstick for sizes in the image.
  [[nodiscard]] double radius() const;

  /// How far from the outline something that stands on the floor's edge may seem to be.
  [[nodiscard]] double tolerance() const { return tolerance_; }

  struct Bearing {
    double beyond;  ///< Pixels past the nearest side; negative on the floor.
    Vec2 outward;   ///< That side's normal.
  };
  [[nodiscard]] Bearing bearing(Vec2 point) const;

  /// The same, but only for sides where the floor really ends, and not merely the frame.
  [[nodiscard]] std::optional<Bearing> bearing_of_edge(Vec2 point) const;

  /// The way that something standing at a point rises in the image.
  [[nodiscard]] Vec2 up_at(Vec2 point) const;

  /// The pixels `first <= x < second` of a row that are at most `margin` beyond the outline.
  [[nodiscard]] std::pair<int, int> row_span(int y, double margin) const;

 private:
  struct Side {
    Vec2 outward;
    double offset;
    bool is_edge;
  };

  void add_near_scraps();
  void wrap_pieces();
  void wrap_row_ends();
  [[nodiscard]] Vec2 pixel_of(int column, int row) const;

  std::optional<Vec2> shared_up_;
  Size frame_;
  int step_ = 1;
  double area_ = 0;
  double tolerance_ = 0;
  std::vector<Vec2> corners_;
  std::vector<Side> sides_;

  LabelImage floor_cells_;
  BlobFinder finder_;
  enum class Verdict { kIn, kOut, kNear };
  std::vector<Verdict> verdicts_;  // One a piece of floor.
  std::vector<Vec2> row_ends_;
};

}  // namespace ocellus
