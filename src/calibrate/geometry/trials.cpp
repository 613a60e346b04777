#include <algorithm>
#include <cmath>

#include "ocellus/core/statistics.hpp"
#include "steps.hpp"

namespace ocellus {
namespace {

struct Miss {
  double range;
  double metres;
};

// Bands of a round width, out to where the points thin out.
std::vector<GeometryCheck::Band> bands_of(const std::vector<Miss>& misses) {
  constexpr int kMostBands = 8;
  constexpr std::size_t kLeastPoints = 10;
  std::vector<double> ranges(misses.size());
  std::ranges::transform(misses, ranges.begin(), &Miss::range);
  const double least_width = std::max(1e-3, quantile(ranges, 0.99) / kMostBands);
  double width = std::pow(10, std::ceil(std::log10(least_width)));
  width /= width / 4 >= least_width ? 4 : (width / 2 >= least_width ? 2 : 1);

  std::vector<GeometryCheck::Band> bands;
  for (int band = 0; band < kMostBands; ++band) {
    std::vector<double> metres;
    for (const Miss& miss : misses) {
      if (std::floor(miss.range / width) == band) metres.push_back(miss.metres);
    }
    if (metres.size() < kLeastPoints) continue;
    bands.push_back({band * width, (band + 1) * width, static_cast<int>(metres.size()),
                     median(metres), quantile(metres, 0.9)});
  }
  return bands;
}

}  // namespace

Trials leave_out(const LineEvidence& evidence, const Solution& solution,
                 const AdjustOptions& options) {
  constexpr std::size_t kFolds = 6;
  constexpr double kOffTheFloor = 1000;
  const double tolerance = evidence.unit;
  const std::size_t count = evidence.views.size();
  const std::size_t folds = std::min(kFolds, count);
  const LineMap lines(solution.layout.lines());
  Trials trials{{.frames = std::vector<GeometryCheck::Frame>(count)}};
  std::vector<Miss> misses;
  std::vector<double> medians;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    Solution trial = solution;
    LineEvidence left_out{evidence.field, std::vector<LineView>(count), evidence.frames,
                          evidence.unit, evidence.executor};
    for (std::size_t view = fold; view < count; view += folds) {
      trial.poses[view].reset();
      left_out.views[view] = evidence.views[view];
    }
    adjust(evidence, options, trial);
    trial.poses.clear();
    locate_views(left_out, tolerance, trial);

    for (std::size_t view = fold; view < count; view += folds) {
      const std::optional<PoseFit>& fit = trial.poses[view];
      trials.check.frames[view].number = evidence.frames[view];
      if (!fit) continue;
      std::vector<double> residuals;
      for (const FloorMark& mark : marks_of(trial.camera, left_out.views[view])) {
        const LineMatch match =
            lines.match(on_field(mark, fit->pose.position, towards(fit->pose.heading)));
        residuals.push_back(match.distance_px);
        // Farther off, it is something else than this line.
        if (match.misfit < 6 * tolerance) misses.push_back({norm(mark.at), std::abs(match.offset)});
      }
      residuals.resize(left_out.views[view].size(), kOffTheFloor);
      medians.push_back(median(residuals));
      trials.check.frames[view] = {evidence.frames[view], true, medians.back()};
      trials.support += fit->support / count;
    }
  }
  trials.check.bands = bands_of(misses);
  trials.check.residual_px = median(medians);
  return trials;
}

}  // namespace ocellus
