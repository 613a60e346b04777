#include "line_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ocellus/core/statistics.hpp"

namespace ocellus {
namespace {

// A point with the line that it is taken to lie on, for one round.
struct Tie {
  Vec2 pixel;
  Vec2 normal;      // The line is where `dot(normal, place)`
  double distance;  // is this.
  Vec2 by_pixel;
  double weight;  // Of a squared metre.
  Layout::Hold hold;
};

std::vector<Tie> ties_of(const Solution& solution, const LineMap& lines, const LineView& view,
                         const Pose& pose, double tolerance) {
  // Neighbouring points share their errors, so a view is worth no more than so many.
  constexpr double kIndependentPoints = 100;
  const double worth = std::min(1.0, kIndependentPoints / view.size()) / (tolerance * tolerance);
  const RobustLoss loss{2 * tolerance};
  const Vec2 heading = towards(pose.heading);
  std::vector<Tie> ties;
  for (const LinePoint& point : view) {
    const std::optional<FloorMark> own = floor_mark(solution.camera, point.pixel, point.along);
    if (!own) continue;
    const FloorMark mark = on_field(*own, pose.position, heading);
    const LineMatch match = lines.match(mark);
    const double trust = std::pow(loss.weight(match.misfit), 2);
    if (trust < 0.003) continue;
    ties.push_back({point.pixel, match.normal, dot(match.normal, mark.at) - match.offset,
                    dot(match.normal, mark.along) * point.along +
                        dot(match.normal, mark.across) * left_of(point.along),
                    worth * trust / (match.pixel * match.pixel),
                    solution.layout.hold_of(match.line, match.normal)});
  }
  return ties;
}

// One round's least-squares problem, in which every point keeps its line and its weight.
class Round {
 public:
  Round(const LineEvidence& evidence, const CameraUnknowns& camera, bool layout,
        const Solution& start, double tolerance)
      : evidence_(evidence),
        camera_(camera),
        start_(start.layout),
        places_(layout ? static_cast<int>(start.layout.places.size()) : 0),
        ties_(evidence.views.size()) {
    const LineMap lines(start.layout.lines());
    evidence.executor.for_each(views(), [&](int view) {
      if (const std::optional<PoseFit>& fit = start.poses[view]) {
        ties_[view] = ties_of(start, lines, evidence.views[view], fit->pose, tolerance);
      }
    });
  }

  [[nodiscard]] Unknowns unknowns() const { return {camera_.count() + places_, views(), 3}; }

  double operator()(const Solution& solution, NormalEquations* equations) const {
    // A fixed number of shares, so that sums are the same with any number of threads.
    constexpr int kShares = 4;
    std::vector<Camera> nudges;
    std::vector<NormalEquations> shares;
    if (equations != nullptr) {
      shares.assign(kShares, NormalEquations(unknowns()));
      if (!std::holds_alternative<FreeForm>(solution.camera.optics)) {
        nudges = camera_.nudged(solution.camera);
      }
    }
    std::array<double, kShares> costs{};
    evidence_.executor.for_each(kShares, [&](int share) {
      for (int view = share; view < views(); view += kShares) {
        costs[share] +=
            weigh_view(solution, nudges, view, shares.empty() ? nullptr : &shares[share]);
      }
    });
    for (int share = 0; equations != nullptr && share < kShares; ++share) {
      *equations += shares[share];
    }
    return std::accumulate(costs.begin(), costs.end(), 0.0) +
           camera_.weigh_beliefs(solution.camera, equations) +
           (places_ > 0 ? solution.layout.weigh_beliefs(camera_.count(), equations) : 0);
  }

  [[nodiscard]] Solution moved(Solution solution, const Step& step) const {
    solution.camera = camera_.moved(std::move(solution.camera), step.shared);
    for (int i = 0; i < places_; ++i) {
      solution.layout.places[i].found += step.shared[camera_.count() + i];
    }
    for (int view = 0; view < views(); ++view) {
      const std::vector<double>& by = step.views[view];
      if (std::optional<PoseFit>& fit = solution.poses[view]) {
        fit->pose = {fit->pose.position + Vec2{by[0], by[1]}, fit->pose.heading + by[2]};
      }
    }
    return solution;
  }

 private:
  [[nodiscard]] int views() const { return static_cast<int>(ties_.size()); }

  double weigh_view(const Solution& solution, std::span<const Camera> nudges, int view,
                    NormalEquations* equations) const {
    constexpr double kLostPoint = 100;
    const std::optional<PoseFit>& fit = solution.poses[view];
    if (!fit) return 0;
    const Vec2 back = towards(-fit->pose.heading);
    std::vector<double> slopes(unknowns().shared);
    double cost = 0;
    for (const Tie& tie : ties_[view]) {
      const std::optional<Ray> ray = solution.camera.ray(tie.pixel);
      if (!ray || ray->direction.z >= 0) {
        cost += kLostPoint;
        continue;
      }
      const Vec2 normal = turned(tie.normal, back);
      const double length = ray->origin.z / -ray->direction.z;
      const Vec2 aside{ray->direction.x, ray->direction.y};
      const Vec2 place = Vec2{ray->origin.x, ray->origin.y} + length * aside;
      const auto& [held_by, sign] = tie.hold;
      const double shift =
          sign == 0 ? 0
                    : sign * (solution.layout.places[held_by].found - start_.places[held_by].found);
      const double offset =
          dot(normal, place) + dot(tie.normal, fit->pose.position) - tie.distance - shift;
      cost += tie.weight * offset * offset;
      if (equations == nullptr) continue;

      const Vec3 by_direction{normal.x, normal.y, dot(normal, aside) / -ray->direction.z};
      camera_.differentiate(solution.camera, nudges, tie.pixel, ray->direction,
                            {tie.by_pixel, length * by_direction, length * dot(normal, aside)},
                            slopes);
      if (places_ > 0) slopes[camera_.count() + held_by] = -sign;
      equations->add(offset, tie.weight, slopes, view,
                     std::array{tie.normal.x, tie.normal.y, cross(place, normal)});
    }
    return cost;
  }

  const LineEvidence& evidence_;
  const CameraUnknowns& camera_;
  Layout start_;
  int places_;
  std::vector<std::vector<Tie>> ties_;
};

}  // namespace

double Solution::support(std::span<const LineView> views) const {
  double supported = 0;
  double all = 1;
  for (std::size_t view = 0; view < views.size(); ++view) {
    all += views[view].size();
    if (const std::optional<PoseFit>& fit = poses[view]) {
      supported += fit->support * views[view].size();
    }
  }
  return supported / all;
}

LineView thinned(std::span<const LinePoint> view, std::size_t count) {
  LineView kept(std::min(count, view.size()));
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = view[i * view.size() / kept.size()];
  return kept;
}

std::vector<FloorMark> marks_of(const Camera& camera, std::span<const LinePoint> view) {
  std::vector<FloorMark> marks;
  for (const LinePoint& point : view) {
    if (const auto mark = floor_mark(camera, point.pixel, point.along)) marks.push_back(*mark);
  }
  return marks;
}

void locate_views(const LineEvidence& evidence, double error_px, Solution& solution) {
  constexpr double kLeastSupport = 0.35;
  constexpr std::size_t kLeastMarks = 15;
  const LineMap lines(solution.layout.lines());
  const PoseSearch blank(lines, floor_corner(evidence.field, lines));
  solution.poses.resize(evidence.views.size());
  evidence.executor.for_each(static_cast<int>(evidence.views.size()), [&](int view) {
    const std::vector<FloorMark> marks = marks_of(solution.camera, evidence.views[view]);
    std::optional<PoseFit>& best = solution.poses[view];
    if (marks.size() < kLeastMarks) return best.reset();
    std::vector<Pose> starts;
    if (best) starts.push_back(best->pose);
    PoseSearch search = blank;
    for (const PoseFit& found : search.find(marks, {.error_px = error_px, .fits = 8})) {
      if (starts.size() < 3) starts.push_back(found.pose);
    }
    best.reset();
    PoseFitter fitter(lines);
    for (const Pose& start : starts) {
      PoseFit fit = fitter.fit(marks, {start}, {2 * error_px, error_px});
      // Points that miss the floor altogether count against the camera.
      fit.support *=
          static_cast<double>(marks.size()) / std::max<std::size_t>(1, evidence.views[view].size());
      if (fit.support > (best ? best->support : kLeastSupport)) best = fit;
    }
  });
}

double adjust(const LineEvidence& evidence, const AdjustOptions& options, Solution& solution) {
  const CameraUnknowns camera(solution.camera, options.freedom);
  const auto [first, last] = options.tolerance;
  for (int round = 0;; ++round) {
    const double progress = std::min(1.0, round / (0.6 * options.rounds));
    const Round problem(evidence, camera, options.layout, solution,
                        first * std::pow(last / first, progress));
    if (round < options.rounds) {
      minimise(solution, problem.unknowns(), std::cref(problem),
               [&](const Solution& from, const Step& step) { return problem.moved(from, step); },
               {.most_steps = 2, .tolerance = 0.02});
      continue;
    }
    if (!options.freedom.height) return 0;
    NormalEquations equations(problem.unknowns());
    problem(solution, &equations);
    const std::optional<std::vector<double>> covariance = equations.shared_covariance();
    const std::size_t index = CameraUnknowns::kLogHeight;
    return covariance ? std::sqrt((*covariance)[index * (problem.unknowns().shared + 1)]) : 1;
  }
}

void settle(const LineEvidence& evidence, AdjustOptions options,
            std::initializer_list<double> tolerances, Solution& solution) {
  for (const double units : tolerances) {
    const double pixels = units * evidence.unit;
    locate_views(evidence, pixels, solution);
    options.tolerance = {1.5 * pixels, 0.7 * pixels};
    adjust(evidence, options, solution);
  }
  locate_views(evidence, evidence.unit, solution);
}

double polish(const LineEvidence& evidence, AdjustOptions options, Solution& solution) {
  for (int pass = 0;; ++pass) {
    std::vector<double> residuals;
    for (const Inlier& inlier : inliers_of(evidence, solution)) {
      residuals.push_back(inlier.match.distance_px);
    }
    const double scatter = median(residuals);
    if (pass == 2) return scatter;
    options.tolerance = tolerance_for(scatter, evidence.unit);
    adjust(evidence, options, solution);
  }
}

std::vector<Inlier> inliers_of(const LineEvidence& evidence, const Solution& solution) {
  const LineMap lines(solution.layout.lines());
  std::vector<Inlier> inliers;
  for (std::size_t view = 0; view < evidence.views.size(); ++view) {
    const std::optional<PoseFit>& fit = solution.poses[view];
    if (!fit) continue;
    for (const LinePoint& point : evidence.views[view]) {
      const std::optional<FloorMark> mark = floor_mark(solution.camera, point.pixel, point.along);
      if (!mark) continue;
      const FloorMark placed = on_field(*mark, fit->pose.position, towards(fit->pose.heading));
      const LineMatch match = lines.match(placed);
      if (match.misfit < 2.5 * evidence.unit) inliers.push_back({&point, *mark, placed.at, match});
    }
  }
  return inliers;
}

double usual_range(const LineEvidence& evidence, const Camera& camera) {
  std::vector<double> ranges;
  for (const LineView& view : evidence.views) {
    for (const FloorMark& mark : marks_of(camera, view)) ranges.push_back(norm(mark.at));
  }
  return median(ranges);
}

double range_of(const LineEvidence& evidence, const Solution& solution) {
  std::vector<double> ranges;
  for (const Inlier& inlier : inliers_of(evidence, solution)) {
    ranges.push_back(norm(inlier.mark.at));
  }
  return quantile(ranges, 0.99);
}

}  // namespace ocellus
