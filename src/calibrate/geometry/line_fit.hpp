#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "camera_unknowns.hpp"
#include "layout.hpp"
#include "ocellus/core/executor.hpp"
#include "ocellus/vision/pose_search.hpp"

namespace ocellus {

/// The lines that one frame shows.
using LineView = std::vector<LinePoint>;

/// What every step of learning the geometry works from.
struct LineEvidence {
  Field field;
  std::vector<LineView> views;
  std::vector<int> frames;  ///< Each view's place in the frame store.
  double unit;              ///< The pixels that stand for one pixel of a 640 by 480 frame.
  Executor& executor;
  LineView fixtures;  ///< What looks like a line but travels with the robot, and is in no view.
};

/// A camera, and where it was for each view.
struct Solution {
  Camera camera;
  Layout layout;
  std::vector<std::optional<PoseFit>> poses;  ///< Nothing for views that are left out of the fit.

  /// The share of all marks that lie on lines.
  [[nodiscard]] double support(std::span<const LineView> views) const;
};

/// At most about `count` of a view's points, evenly spread.
[[nodiscard]] LineView thinned(std::span<const LinePoint> view, std::size_t count);

[[nodiscard]] std::vector<FloorMark> marks_of(const Camera& camera,
                                              std::span<const LinePoint> view);

/// Finds each view's pose afresh, to within `error_px`. A view that fits badly is left out.
void locate_views(const LineEvidence& evidence, double error_px, Solution& solution);

struct AdjustOptions {
  Freedom freedom;
  bool layout = false;  ///< The lines may move too.
  FitTolerance tolerance;
  int rounds = 4;
};

/// Adjusts the camera and all poses together, so that marks fall on their lines. Returns the
/// standard deviation of the height's logarithm.
double adjust(const LineEvidence& evidence, const AdjustOptions& options, Solution& solution);

/// Locates and adjusts in turn, once for each tolerance. Those are in units.
void settle(const LineEvidence& evidence, AdjustOptions options,
            std::initializer_list<double> tolerances, Solution& solution);

/// Adjusts as strictly as the points' own scatter allows, which it returns in pixels.
double polish(const LineEvidence& evidence, AdjustOptions options, Solution& solution);

/// The tolerance that suits a scatter.
[[nodiscard]] inline FitTolerance tolerance_for(double scatter, double unit) {
  const double pixels = std::clamp(3 * scatter, 0.2 * unit, 0.7 * unit);
  return {pixels, pixels};
}

/// A point that lies on its line.
struct Inlier {
  const LinePoint* point;
  FloorMark mark;  ///< In the robot frame.
  Vec2 place;      ///< On the field.
  LineMatch match;
};

[[nodiscard]] std::vector<Inlier> inliers_of(const LineEvidence& evidence,
                                             const Solution& solution);

/// Metres from the camera's foot that half of the line points are within.
[[nodiscard]] double usual_range(const LineEvidence& evidence, const Camera& camera);

/// Metres from the camera's foot that nearly all inliers are within.
[[nodiscard]] double range_of(const LineEvidence& evidence, const Solution& solution);

}  // namespace ocellus
