#include "bundle.hpp"

#include <algorithm>
#include <numeric>

namespace ocellus::board {
namespace {

constexpr double kNudge = 1e-7;

/// Derivatives of a pixel's x and y by some unknowns.
template <std::size_t N>
struct Slopes {
  std::array<double, N> x{};
  std::array<double, N> y{};

  void set(std::size_t i, Vec2 slope) {
    x[i] = slope.x;
    y[i] = slope.y;
  }
};
using LensSlopes = Slopes<4 + kMostTerms>;

/// A lens, with derivatives by differences, so that the fit runs the very code that a robot runs.
class Projector {
 public:
  Projector(const Lens& lens, int parameters) : optics_(lens.optics()) {
    for (int i = 0; i < parameters; ++i) {
      std::vector<double> step(parameters);
      step[i] = kNudge;
      nudged_.push_back(lens.moved(step).optics());
    }
  }

  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const { return pixel_of(optics_, point); }

  [[nodiscard]] LensSlopes by_lens(Vec3 point, Vec2 at) const {
    LensSlopes slopes;
    for (std::size_t i = 0; i < nudged_.size(); ++i) {
      slopes.set(i, (pixel_of(nudged_[i], point).value_or(at) - at) / kNudge);
    }
    return slopes;
  }

  /// By a turn about `pivot`, then by a shift.
  [[nodiscard]] Slopes<6> by_pose(Vec3 point, Vec2 at, Vec3 pivot) const {
    const double step = kNudge * norm(point);
    const auto slope = [&](Vec3 way) {
      return (pixel(point + step * way).value_or(at) - at) / step;
    };
    const std::array shifts{slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})};
    const auto row = [&](double Vec2::* axis) {
      const Vec3 shift{shifts[0].*axis, shifts[1].*axis, shifts[2].*axis};
      const Vec3 turn = cross(point - pivot, shift);
      return std::array{turn.x, turn.y, turn.z, shift.x, shift.y, shift.z};
    };
    return {row(&Vec2::x), row(&Vec2::y)};
  }

 private:
  Optics optics_;
  std::vector<Optics> nudged_;
};

/// What a fit changes.
struct Estimate {
  Lens lens;
  std::vector<BoardPose> poses;
};

Estimate estimate_of(const Bundle& bundle) {
  Estimate estimate{bundle.lens};
  for (const Shot& shot : bundle.shots) estimate.poses.push_back(shot.pose);
  return estimate;
}

/// Those that are not free get no derivatives, and so stay as they are.
Unknowns unknowns_of(const Bundle& bundle) {
  return {bundle.lens.model().parameters(), static_cast<int>(bundle.shots.size()), 6};
}

double cost_of(const Estimate& estimate, std::span<const Shot> shots, Free free, RobustLoss loss,
               NormalEquations* equations) {
  const int shared = equations && free != Free::kPoses ? estimate.lens.model().parameters() : 0;
  const Projector projector(estimate.lens, shared);
  double cost = 0;
  for (int view = 0; view < std::ssize(shots); ++view) {
    const BoardPose& pose = estimate.poses[view];
    for (const BoardCorner& corner : shots[view].corners) {
      const Vec3 point = pose(corner.place());
      const auto pixel = projector.pixel(point);
      const double error = pixel ? std::min(norm(*pixel - corner.pixel), kLostPx) : kLostPx;
      cost += loss.cost(error);
      if (!equations || error == kLostPx) continue;
      const Vec2 miss = *pixel - corner.pixel;
      const LensSlopes lens = projector.by_lens(point, *pixel);
      const auto own =
          free != Free::kLens ? projector.by_pose(point, *pixel, pose.origin) : Slopes<6>{};
      equations->add(miss.x, loss.weight(error), std::span(lens.x).first(shared), view, own.x);
      equations->add(miss.y, loss.weight(error), std::span(lens.y).first(shared), view, own.y);
    }
  }
  return cost;
}

Estimate moved(Estimate estimate, const Step& step) {
  estimate.lens = estimate.lens.moved(step.shared).limited();
  for (std::size_t view = 0; view < step.views.size(); ++view) {
    const std::vector<double>& by = step.views[view];
    BoardPose& pose = estimate.poses[view];
    pose = {rotation({by[0], by[1], by[2]}) * pose.axes, pose.origin + Vec3{by[3], by[4], by[5]}};
  }
  return estimate;
}

}  // namespace

std::vector<double> errors_of(const Optics& optics, std::span<const Shot> shots) {
  std::vector<double> errors;
  for (const Shot& shot : shots) {
    for (const BoardCorner& corner : shot.corners) {
      const auto pixel = pixel_of(optics, shot.pose(corner.place()));
      errors.push_back(pixel ? std::min(norm(*pixel - corner.pixel), kLostPx) : kLostPx);
    }
  }
  return errors;
}

double median_of(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

double rms_of(std::span<const double> values) {
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  return std::sqrt(squares / std::max<std::size_t>(values.size(), 1));
}

double usual_error_of(const Bundle& bundle) {
  return median_of(errors_of(bundle.lens.optics(), bundle.shots));
}

RobustLoss loss_for(const Bundle& bundle) { return {std::max(0.5, 5 * usual_error_of(bundle))}; }

double adjust(Bundle& bundle, Free free, RobustLoss loss, const MinimiseOptions& options) {
  Estimate estimate = estimate_of(bundle);
  const auto cost = [&](const Estimate& state, NormalEquations* equations) {
    return cost_of(state, bundle.shots, free, loss, equations);
  };
  const double reached = minimise(estimate, unknowns_of(bundle), cost, moved, options);
  bundle.lens = estimate.lens;
  for (std::size_t i = 0; i < bundle.shots.size(); ++i) bundle.shots[i].pose = estimate.poses[i];
  return reached;
}

double leeway_of(const Bundle& bundle) {
  const Unknowns unknowns = unknowns_of(bundle);
  NormalEquations equations(unknowns);
  cost_of(estimate_of(bundle), bundle.shots, Free::kBoth, {kLostPx}, &equations);
  const auto covariance = equations.shared_covariance();
  if (!covariance) return HUGE_VAL;

  const Projector projector(bundle.lens, unknowns.shared);
  std::vector<double> moves;
  for (const Shot& shot : bundle.shots) {
    for (const BoardCorner& corner : shot.corners) {
      const Vec3 point = shot.pose(corner.place());
      const auto [x, y] = projector.by_lens(point, projector.pixel(point).value_or(corner.pixel));
      double variance = 0;
      for (int i = 0; i < unknowns.shared; ++i) {
        for (int j = 0; j < unknowns.shared; ++j) {
          variance += (x[i] * x[j] + y[i] * y[j]) * (*covariance)[i * unknowns.shared + j];
        }
      }
      moves.push_back(std::sqrt(std::abs(variance)));
    }
  }
  return rms_of(moves);
}

}  // namespace ocellus::board
