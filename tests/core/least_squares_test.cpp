#include "ocellus/core/least_squares.hpp"

#include <gtest/gtest.h>

#include <array>

#include "ocellus/core/random.hpp"
#include "ocellus/core/space.hpp"

namespace ocellus {
namespace {

TEST(LeastSquares, FindsASharedRateAndEachViewsLevelDespiteOutliers) {
  struct Decay {
    double rate = 0.2;
    std::array<double, 3> levels{1, 1, 1};
  };
  const Decay truth{0.7, {2, 5, -3}};
  const RobustLoss loss{0.02};
  const auto cost = [&](const Decay& decay, NormalEquations* equations) {
    double sum = 0;
    for (int i = 0; i < 90; ++i) {
      const double time = i / 30.0;
      const double seen =
          truth.levels[i % 3] * std::exp(-truth.rate * time) + (i % 10 == 0 ? 9 : 0);
      const double shape = std::exp(-decay.rate * time);
      const double residual = decay.levels[i % 3] * shape - seen;
      sum += loss.cost(residual);
      if (equations == nullptr) continue;
      equations->add(residual, loss.weight(residual),
                     std::array{-time * decay.levels[i % 3] * shape}, i % 3, std::array{shape});
    }
    return sum;
  };
  const auto moved = [](Decay decay, const Step& step) {
    decay.rate += step.shared[0];
    for (int view = 0; view < 3; ++view) decay.levels[view] += step.views[view][0];
    return decay;
  };
  Decay decay;
  minimise(decay, {1, 3, 1}, cost, moved, {.most_steps = 200, .tolerance = 1e-12});
  EXPECT_NEAR(decay.rate, truth.rate, 1e-3);
  for (int view = 0; view < 3; ++view) EXPECT_NEAR(decay.levels[view], truth.levels[view], 1e-3);
}

TEST(LeastSquares, GivesTheTextbookVarianceOfASlopeAndLeavesAnUnusedUnknownAlone) {
  NormalEquations equations({2, 1, 1});
  for (const double x : {0.0, 1.0, 2.0, 3.0}) {
    equations.add(-(2 * x + 1), 1, std::array{x, 0.0}, 0, std::array{1.0});
  }
  const Step step = equations.solve(0).value_or(Step{{0, 1}, {{0}}});
  EXPECT_NEAR(step.shared[0], 2, 1e-9);
  EXPECT_EQ(step.shared[1], 0);
  EXPECT_NEAR(step.views[0][0], 1, 1e-9);
  // One over the sum of squares about the mean.
  EXPECT_NEAR(equations.shared_covariance().value_or(std::vector{0.0})[0], 1 / 5.0, 1e-9);
}

TEST(Space, RotationsAreRightHandedAndInvertByTransposing) {
  EXPECT_NEAR(norm(rotation({0, 0, std::numbers::pi / 2}) * Vec3{1, 0, 0} - Vec3{0, 1, 0}), 0,
              1e-12);
  Random random(1);
  for (int i = 0; i < 20; ++i) {
    const Mat3 turn = rotation({random.normal(), random.normal(), random.normal()});
    const Vec3 point{random.normal(), random.normal(), random.normal()};
    EXPECT_NEAR(norm(inverse(turn) * point - transposed(turn) * point), 0, 1e-12);
  }
}

}  // namespace
}  // namespace ocellus
