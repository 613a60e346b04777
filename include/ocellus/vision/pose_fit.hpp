#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "ocellus/core/space.hpp"
#include "ocellus/vision/line_map.hpp"

namespace ocellus {

/// A pose, and how sure it is.
struct PoseBelief {
  Pose pose;
  Mat3 information = diagonal({});  ///< The inverse covariance of x, y and the heading.
};

struct PoseFit : PoseBelief {
  double support = 0;  ///< 0 to 1: the share of the marks that lie on lines.
};

/// How far marks may be from their lines, in pixels.
struct FitTolerance {
  double first = 8;  ///< From the pose that the fit starts at.
  double last = 1;   ///< From the true pose.
};

/// How far lines and edges may show from where a camera's model puts them, in pixels.
[[nodiscard]] inline double edge_error(Size frame, const Placement& placement) {
  return std::max(1.5 * placement.error_px, pixel_unit(frame));
}

/// Moves a pose until marks lie on the field's lines.
class PoseFitter {
 public:
  /// The map must outlive the fitter.
  explicit PoseFitter(const LineMap& lines) : lines_(&lines), matched_(kMostMarks) {}

  /// Starts at `prior`, and stays as near to it as its information asks.
  [[nodiscard]] PoseFit fit(std::span<const FloorMark> marks, const PoseBelief& prior,
                            FitTolerance tolerance);

 private:
  static constexpr std::size_t kMostMarks = 600;  // Of more, an even sample is used.

  const LineMap* lines_;
  std::vector<int> matched_;
};

/// How a match's offset changes with x, y and the heading of the robot at `position`.
[[nodiscard]] inline Vec3 offset_by_pose(const LineMatch& match, Vec2 mark, Vec2 position) {
  return {match.normal.x, match.normal.y, cross(mark - position, match.normal)};
}

/// The pose from which a symmetric field looks the same.
[[nodiscard]] inline Pose opposite(const Pose& pose) {
  return {-1 * pose.position, wrapped(pose.heading + std::numbers::pi)};
}

}  // namespace ocellus
