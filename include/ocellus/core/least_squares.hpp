#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace ocellus {

/// Cauchy's loss: a square for small residuals, which gives up on those far beyond `scale`.
struct RobustLoss {
  double scale = 1;

  [[nodiscard]] double cost(double residual) const {
    return scale * scale * std::log1p(residual * residual / (scale * scale));
  }
  [[nodiscard]] double weight(double residual) const {
    return 1 / (1 + residual * residual / (scale * scale));
  }
};

/// How many unknowns a fit has. Some are shared by all views, as a camera's are, and each view has
/// a few of its own, as a pose has.
struct Unknowns {
  int shared = 0;
  int views = 0;
  int per_view = 0;
};

/// A change to every unknown.
struct Step {
  std::vector<double> shared;
  std::vector<std::vector<double>> views;
};

/// A least-squares problem, linearised. Time and memory grow in proportion to the views.
class NormalEquations {
 public:
  explicit NormalEquations(Unknowns unknowns);

  /// Adds a residual with its derivatives. Either list may be empty, and zeros cost little.
  void add(double residual, double weight, std::span<const double> by_shared, int view = 0,
           std::span<const double> by_view = {});

  /// Adds equations of the same unknowns, such as another thread's.
  NormalEquations& operator+=(const NormalEquations& other);

  /// The step that lowers the residuals most, held back by Marquardt's `damping`. An unknown that
  /// no residual depends on stays as it is.
  [[nodiscard]] std::optional<Step> solve(double damping) const;

  /// That of the shared unknowns, row by row, if the weights are inverse variances.
  [[nodiscard]] std::optional<std::vector<double>> shared_covariance() const;

 private:
  struct Reduced;
  [[nodiscard]] Reduced eliminate_views(double damping) const;

  // Row by row, with the gradient as a last column. Square parts fill their upper triangle only.
  Unknowns unknowns_;
  std::vector<double> shared_;
  std::vector<double> views_;  // For each view: its own unknowns, the shared ones, the gradient.
};

struct MinimiseOptions {
  int most_steps = 50;
  double tolerance = 1e-6;  ///< It stops once a step gains less than this share of the cost.
};

/// Levenberg-Marquardt on any kind of state. Returns the final cost.
///
/// `cost(state, equations)` gives the sum of the losses, and fills `equations` unless that is null.
/// `moved(state, step)` gives the state after a step.
template <class State, class Cost, class Move>
double minimise(State& state, Unknowns unknowns, Cost cost, Move moved,
                const MinimiseOptions& options = {}) {
  constexpr double kMostDamping = 1e6;
  double damping = 1e-4;
  for (int steps = 1;; ++steps) {
    NormalEquations equations(unknowns);
    const double before = cost(std::as_const(state), &equations);
    double after = before;
    while (after >= before && damping < kMostDamping) {
      if (const std::optional<Step> step = equations.solve(damping)) {
        State trial = moved(std::as_const(state), *step);
        if (const double tried = cost(std::as_const(trial), nullptr); tried < before) {
          state = std::move(trial);
          after = tried;
        }
      }
      damping *= after < before ? 0.2 : 10;
    }
    if (steps >= options.most_steps || !(before - after > options.tolerance * before)) return after;
  }
}

}  // namespace ocellus
