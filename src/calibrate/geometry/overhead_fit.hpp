#pragma once

#include <span>

#include "line_fit.hpp"

namespace ocellus {

/// A pixel, and the place on the field that it shows.
struct Anchor {
  Vec2 pixel;
  Vec2 place;
};

/// What a camera that is mounted in the field frame should agree with. Either may be empty.
struct FixedView {
  std::span<const Anchor> anchors;
  LineView points;
  const LineMap* lines = nullptr;  ///< Needed if there are points.
  double unit = 1;                 ///< As in `LineEvidence`.
};

/// Adjusts the camera, its place and its heading together, once for each tolerance, in units.
/// Without points, the lens keeps the distortion that it has.
[[nodiscard]] Camera fit_fixed(Camera camera, const FixedView& view, const Freedom& freedom,
                               std::initializer_list<double> tolerances);

/// How many pixels the anchor that fits worst is from where the camera would show its place.
[[nodiscard]] double worst_miss(const Camera& camera, std::span<const Anchor> anchors);

/// All the points of an overhead camera's views, which are parts of one.
[[nodiscard]] LineView pooled(const LineEvidence& evidence);

}  // namespace ocellus
