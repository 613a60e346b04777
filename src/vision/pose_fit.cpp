#include "ocellus/vision/pose_fit.hpp"

#include <algorithm>

#include "ocellus/core/least_squares.hpp"

namespace ocellus {

PoseFit PoseFitter::fit(std::span<const FloorMark> marks, const PoseBelief& prior,
                        FitTolerance tolerance) {
  // Neighbouring marks share their errors, so however many there are, they count as a few.
  constexpr double kIndependentMarks = 16;
  constexpr int kFinalSteps = 2;
  const std::size_t used = std::min(marks.size(), kMostMarks);
  const auto count = static_cast<double>(used);
  const double worth =
      std::min(1.0, kIndependentMarks / std::max(count, 1.0)) / (tolerance.last * tolerance.last);
  // Keeps a pose that the marks do not determine from sliding away.
  const double reach = norm(lines_->corner());
  const Mat3 anchor = prior.information + diagonal({1 / (reach * reach), 1 / (reach * reach), 1});

  PoseFit fit{prior};
  double scale = std::max(tolerance.first, tolerance.last);
  for (int step = 0, final_steps = 0; final_steps < kFinalSteps; ++step) {
    const bool rematch = step % 2 == 0;
    const RobustLoss loss{scale};
    const Vec2 heading = towards(fit.pose.heading);
    const Vec2 moved = fit.pose.position - prior.pose.position;
    Vec3 gradient = anchor * Vec3{moved.x, moved.y, fit.pose.heading - prior.pose.heading};
    fit.information = anchor;
    fit.support = 0;
    for (std::size_t i = 0; i < used; ++i) {
      const FloorMark mark = on_field(marks[i * marks.size() / used], fit.pose.position, heading);
      const LineMatch match = rematch ? lines_->match(mark) : lines_->match(mark, matched_[i]);
      matched_[i] = match.line;
      const Vec3 slope = (1 / match.pixel) * offset_by_pose(match, mark.at, fit.pose.position);
      // Squared, so that clutter far from any line has no say at all.
      const double trust = loss.weight(match.misfit / 2);
      const double weight = worth * trust * trust;
      gradient = gradient + weight * match.residual() * slope;
      fit.information = fit.information + outer(weight * slope, slope);
      fit.support += trust / count;
    }
    const Vec3 change = inverse(fit.information) * gradient;
    fit.pose = {fit.pose.position - Vec2{change.x, change.y}, fit.pose.heading - change.z};
    final_steps += scale <= tolerance.last ? 1 : 0;
    scale = std::max(tolerance.last, 0.6 * scale);
  }
  fit.pose.heading = wrapped(fit.pose.heading);
  return fit;
}

}  // namespace ocellus
