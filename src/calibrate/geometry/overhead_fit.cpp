#include "overhead_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ocellus {
namespace {

// A pixel whose place should lie where `dot(normal, place)` is `distance`.
struct OverheadTie {
  Vec2 pixel;
  Vec2 normal;
  double distance;
  double weight;  // Of a squared metre.
};

std::vector<OverheadTie> ties_of(const Camera& camera, const FixedView& view, double tolerance) {
  // Neighbouring points share their errors, so all of them are worth no more than so many.
  constexpr double kIndependentPoints = 400;
  std::vector<OverheadTie> ties;
  for (const auto& [pixel, place] : view.anchors) {
    const std::optional<FloorMark> mark = floor_mark(camera, pixel, {1, 0});
    if (!mark) continue;
    const double weight = std::pow(view.unit * mark->pixel(), -2);
    ties.push_back({pixel, {1, 0}, place.x, weight});
    ties.push_back({pixel, {0, 1}, place.y, weight});
  }
  const RobustLoss loss{2 * tolerance};
  for (const LinePoint& point : view.points) {
    const std::optional<FloorMark> mark = floor_mark(camera, point.pixel, point.along);
    if (!mark) continue;
    const LineMatch match = view.lines->match(*mark);
    const double trust = std::pow(loss.weight(match.misfit), 2);
    if (trust < 0.003) continue;
    const double worth = std::min(1.0, kIndependentPoints / view.points.size());
    ties.push_back({point.pixel, match.normal, dot(match.normal, mark->at) - match.offset,
                    worth * trust / std::pow(tolerance * match.pixel, 2)});
  }
  return ties;
}

std::optional<double> residual(const Camera& camera, const OverheadTie& tie) {
  const std::optional<Vec2> place = camera.floor_point(tie.pixel);
  return place ? std::optional(dot(tie.normal, *place) - tie.distance) : std::nullopt;
}

}  // namespace

Camera fit_fixed(Camera camera, const FixedView& view, const Freedom& freedom,
                 std::initializer_list<double> tolerances) {
  constexpr double kLostPoint = 100;
  constexpr int kDistortions = 2;  // A lens's last unknowns.
  const CameraUnknowns own(camera, freedom);
  const int first = own.count();  // Then come x, y and the heading.
  const auto moved = [&](const Camera& from, const Step& step) {
    Camera to = own.moved(from, step.shared);
    const std::span<const double> by = std::span(step.shared).subspan(first);
    to.mounting = {to.mounting.position + Vec3{by[0], by[1], 0},
                   rotation({0, 0, by[2]}) * to.mounting.axes};
    return to;
  };
  const auto nudges_of = [&](const Camera& from) {
    std::vector<Camera> nudges;
    for (int i = 0; i < first + 3; ++i) {
      const bool held =
          freedom.optics && view.points.empty() && i >= first - kDistortions && i < first;
      Step step{std::vector<double>(first + 3)};
      step.shared[i] = held ? 0 : CameraUnknowns::kNudge;
      nudges.push_back(moved(from, step));
    }
    return nudges;
  };

  for (const double units : tolerances) {
    const std::vector<OverheadTie> ties = ties_of(camera, view, units * view.unit);
    const auto cost = [&](const Camera& state, NormalEquations* equations) {
      const std::vector<Camera> nudges =
          equations != nullptr ? nudges_of(state) : std::vector<Camera>{};
      std::vector<double> slopes(nudges.size());
      double sum = own.weigh_beliefs(state, equations);
      for (const OverheadTie& tie : ties) {
        const std::optional<double> miss = residual(state, tie);
        sum += miss ? tie.weight * *miss * *miss : kLostPoint;
        if (!miss || equations == nullptr) continue;
        std::ranges::transform(nudges, slopes.begin(), [&](const Camera& nudged) {
          return (residual(nudged, tie).value_or(*miss) - *miss) / CameraUnknowns::kNudge;
        });
        equations->add(*miss, tie.weight, slopes);
      }
      return sum;
    };
    minimise(camera, {first + 3}, cost, moved, {.most_steps = 12, .tolerance = 1e-3});
  }
  return camera;
}

double worst_miss(const Camera& camera, std::span<const Anchor> anchors) {
  double worst = 0;
  for (const auto& [pixel, place] : anchors) {
    const std::optional<Vec2> shown = camera.pixel({place.x, place.y, 0});
    if (!shown) return std::numeric_limits<double>::infinity();
    worst = std::max(worst, norm(*shown - pixel));
  }
  return worst;
}

LineView pooled(const LineEvidence& evidence) {
  LineView points;
  for (const LineView& view : evidence.views) points.insert(points.end(), view.begin(), view.end());
  return points;
}

}  // namespace ocellus
