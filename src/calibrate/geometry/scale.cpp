#include <algorithm>
#include <cmath>

#include "steps.hpp"

namespace ocellus {

std::vector<Camera> at_likely_scales(const LineEvidence& evidence, const Camera& camera,
                                     View view) {
  constexpr std::size_t kViews = 12;
  constexpr std::size_t kPoints = 80;
  // From above every line is sharp, the farthest too, so a scale must be nearly right to match.
  const int scales = view == View::kOverhead ? 80 : 40;
  const double ratio = view == View::kOverhead ? 1.025 : 1.075;
  constexpr std::size_t kKept = 3;

  std::vector<std::vector<FloorMark>> views;
  const std::size_t count = std::min(kViews, evidence.views.size());
  views.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    views.push_back(
        marks_of(camera, thinned(evidence.views[i * evidence.views.size() / count], kPoints)));
  }
  const double range = usual_range(evidence, camera);
  if (range == 0) return {};

  // Half of the marks are nearer than the field's corner is to its centre, or little more.
  const LineMap lines(*evidence.field.lines);
  const auto scale_of = [&](int i) {
    return 1.3 * norm(lines.corner()) / range / std::pow(ratio, i);
  };
  const PoseSearch blank(lines, floor_corner(evidence.field, lines));
  std::vector<double> supports(scales);
  evidence.executor.for_each(scales, [&](int i) {
    PoseSearch search = blank;
    const double scale = scale_of(i);
    for (std::vector<FloorMark> marks : views) {
      for (FloorMark& mark : marks) {
        mark = {scale * mark.at, scale * mark.along, scale * mark.across};
      }
      const auto fits =
          search.find(marks, {.error_px = 1.5 * evidence.unit, .headings = 2, .fits = 4});
      if (!fits.empty()) supports[i] += fits.front().support * marks.size();
    }
    Camera scaled = camera;
    scaled.mounting.position.z *= scale;
    supports[i] *= width_odds(evidence, scaled);
  });

  std::vector<Camera> cameras;
  const double least = 0.8 * std::ranges::max(supports);
  while (cameras.size() < kKept && std::ranges::max(supports) > least) {
    const int best = static_cast<int>(std::ranges::max_element(supports) - supports.begin());
    cameras.push_back(camera);
    cameras.back().mounting.position.z *= scale_of(best);
    for (int i = std::max(0, best - 2); i < std::min(scales, best + 3); ++i) supports[i] = 0;
  }
  return cameras;
}

bool scale_is_loose(const LineEvidence& evidence, const Solution& solution,
                    const Freedom& freedom) {
  Solution larger{solution.camera, solution.layout};
  larger.camera.mounting.position.z *= 1.1;
  settle(evidence, {freedom}, {2, 1}, larger);
  polish(evidence, {freedom}, larger);
  return usual_range(evidence, larger.camera) > 1.04 * usual_range(evidence, solution.camera) &&
         larger.support(evidence.views) > solution.support(evidence.views) - 0.01;
}

}  // namespace ocellus
