#pragma once

#include <span>
#include <vector>

#include "ocellus/field/field.hpp"
#include "ocellus/vision/floor_map.hpp"

namespace ocellus {

/// How a mark lies to one of the field's lines.
struct LineMatch {
  int line = 0;            ///< Segments are counted first, then arcs.
  Vec2 normal;             ///< The line's, in the field frame.
  double offset = 0;       ///< Metres from the line, along the normal.
  double pixel = 1;        ///< Metres that one pixel spans along the normal.
  double distance_px = 0;  ///< From the line, or from its end.
  double misfit = 0;       ///< The same, with a wrong direction counted in.

  [[nodiscard]] double residual() const { return offset / pixel; }
};

/// The field's lines, for matching with what a camera sees.
class LineMap {
 public:
  /// A stretch of line, or a whole segment.
  struct Piece {
    int line = 0;
    Vec2 middle;
    Vec2 along;
    double half_length = 0;
  };

  /// The layout must not be empty.
  explicit LineMap(const Lines& lines);

  /// The line that explains a mark best, as measured in the image. The mark is in the field frame.
  [[nodiscard]] LineMatch match(const FloorMark& mark) const;

  /// The same for a line that is known.
  [[nodiscard]] LineMatch match(const FloorMark& mark, int line) const;

  /// The lines, with arcs cut into short straight pieces.
  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }

  /// Half the size of a box about the origin that holds every line.
  [[nodiscard]] Vec2 corner() const { return corner_; }

  /// Whether the lines are the same after half a turn about the origin.
  [[nodiscard]] bool symmetric() const { return symmetric_; }

 private:
  struct Arc {
    Vec2 centre;
    double radius;
    Vec2 middle;     // The direction from the centre.
    double opening;  // The cosine of half its angle.
  };

  std::vector<Piece> pieces_;  // Starts with the segments.
  int segments_ = 0;
  std::vector<Arc> arcs_;
  Vec2 corner_;
  bool symmetric_ = false;
};

/// Whether a field says where its lines are.
[[nodiscard]] inline bool has_layout(const Field& field) {
  return field.lines && !(field.lines->segments.empty() && field.lines->arcs.empty());
}

/// The mark in the field frame, for a robot at `position` that faces along the unit vector
/// `heading`.
[[nodiscard]] inline FloorMark on_field(const FloorMark& mark, Vec2 position, Vec2 heading) {
  return {position + turned(mark.at, heading), turned(mark.along, heading),
          turned(mark.across, heading)};
}

}  // namespace ocellus
