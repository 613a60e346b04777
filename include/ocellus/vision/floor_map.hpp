#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "ocellus/optics/camera.hpp"
#include "ocellus/vision/line_scanner.hpp"

namespace ocellus {

/// A line point, put on the floor in the camera's mounting frame.
struct FloorMark {
  Vec2 at;
  Vec2 along;   ///< How far it moves for one pixel along the line.
  Vec2 across;  ///< And for one pixel across it.

  /// Metres across the line that one pixel spans.
  [[nodiscard]] double pixel() const { return std::abs(cross(along, across)) / norm(along); }
};

/// A camera's mapping from pixels to the floor, as a table for the per-frame path.
class FloorMap {
 public:
  explicit FloorMap(const Camera& camera);

  /// Nothing for a pixel that does not look down at the floor. `along` is of length 1.
  [[nodiscard]] std::optional<FloorMark> mark(Vec2 pixel, Vec2 along = {1, 0}) const;

  /// Replaces `marks` with those of the points that are on the floor and could be paint.
  void mark(std::span<const LinePoint> points, std::optional<double> line_width,
            std::vector<FloorMark>& marks) const;

 private:
  // Homogeneous coordinates stay smooth through the horizon, where the floor's own do not.
  Plane<std::array<float, 3>> nodes_;
  double spacing_;
};

/// The same as `FloorMap::mark`, for a camera that is asked too seldom to be worth a table.
[[nodiscard]] std::optional<FloorMark> floor_mark(const Camera& camera, Vec2 pixel, Vec2 along);

/// Whether a point is about as wide and as bright as a line would be at its mark. The carpet's pile
/// is too faint, and a robot's white shell too wide.
[[nodiscard]] bool could_be_paint(const LinePoint& point, const FloorMark& mark, double line_width);

}  // namespace ocellus
