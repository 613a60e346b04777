#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "ocellus/vision/floor_pieces.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// How likely a place in the frame is to show floor, up to 1. A mirror or an overhead camera has it
/// in the middle. A forward camera has it low in the frame, unless it is upside down.
[[nodiscard]] double floor_odds(Vec2 point, Size frame, View view);

/// Where the floor is in one frame. A convex field stays convex through a lens or a mirror, so the
/// hull of the floor's pixels closes over whatever stands on it.
class FloorOutline {
 public:
  /// The spacing at which a frame is sampled for `trace`.
  [[nodiscard]] static int step_for(Size frame);

  /// `grid` holds the labels of a frame at `step_for(frame)`, as `Segmenter::sample` gives them.
  /// Floor that is cut off by anything but a line or a thin strut is some other floor.
  void trace(const LabelImage& grid, Size frame, View view, Label floor, Label line);

  [[nodiscard]] bool empty() const { return corners_.empty(); }
  [[nodiscard]] std::span<const Vec2> corners() const { return corners_; }
  [[nodiscard]] double area() const { return area_; }

  /// That of a disc of the same area: the yardstick for sizes in the image.
  [[nodiscard]] double radius() const { return radius_; }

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
  [[nodiscard]] std::pair<int, int> row_span(int y, double margin) const {
    return span({1, 0}, y, margin);
  }
  [[nodiscard]] std::pair<int, int> column_span(int x, double margin) const {
    return span({0, 1}, x, margin);
  }

 private:
  struct Piece {
    int cells = 0;
    Vec2 centroid;
    bool broad = false;
    double odds = 0;
    bool counts = false;
    double nearest = 0;
    double farthest = 0;
  };
  struct Side {
    Vec2 outward;
    double offset;
    bool is_edge;
  };

  [[nodiscard]] Piece& main_piece(View view);
  bool add_touching_pieces(int main_cells);
  void wrap_pieces();
  void wrap_row_ends();
  [[nodiscard]] std::pair<int, int> span(Vec2 along, int level, double margin) const;
  [[nodiscard]] Vec2 pixel_of(int column, int row) const;

  std::optional<Vec2> shared_up_;
  Size frame_;
  int step_ = 1;
  double area_ = 0;
  double radius_ = 0;
  double tolerance_ = 0;
  std::vector<Vec2> corners_;
  std::vector<Side> sides_;

  FloorPieces finder_;
  std::vector<Piece> pieces_;
  std::vector<Vec2> row_ends_;
};

}  // namespace ocellus
