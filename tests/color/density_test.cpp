#include "ocellus/color/density.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace ocellus {
namespace {

using enum Gaussian::Channels;

// Unit normals, with the second channel following the first and every other point shifted.
std::vector<ColorPoint> cloud(int count, Random& random, double correlation = 0, double shift = 0) {
  std::vector<ColorPoint> points(count);
  for (int i = 0; i < count; ++i) {
    const double first = random.normal();
    const double second =
        correlation * first + std::sqrt(1 - correlation * correlation) * random.normal();
    points[i] = {static_cast<float>(first + shift * (i % 2)), static_cast<float>(second),
                 static_cast<float>(random.normal())};
  }
  random.shuffle(std::span(points));
  return points;
}

template <class Model>
double total_probability(const Model& model) {
  constexpr float kStep = 0.5F;
  double sum = 0;
  for (int i = -30; i <= 30; ++i) {
    for (int j = -30; j <= 30; ++j) {
      for (int k = -30; k <= 30; ++k) sum += model.density({i * kStep, j * kStep, k * kStep});
    }
  }
  return sum * kStep * kStep * kStep;
}

TEST(Gaussian, MatchesTheFormulaForCorrelatedChannels) {
  Random random(1);
  const Gaussian fit(cloud(100'000, random, 0.8), kCorrelated, 0);
  const double peak = std::pow(2 * std::numbers::pi, -1.5) / std::sqrt(1 - 0.64);
  EXPECT_NEAR(fit.density({0, 0, 0}), peak, 0.02 * peak);
  EXPECT_NEAR(fit.density({1, 1, 0}), peak * std::exp(-(2 - 1.6) / 0.72), 0.02 * peak);
  EXPECT_NEAR(fit.density({1, -1, 0}), peak * std::exp(-(2 + 1.6) / 0.72), 0.002 * peak);
}

TEST(Gaussian, HasAFiniteDensityForAClippedChannel) {
  const std::vector<ColorPoint> same(10, {3, 3, 3});
  EXPECT_NEAR(total_probability(Gaussian(same, kCorrelated, 0.7F)), 1, 0.01);
}

TEST(Densities, BothKindsSumToOneSoThatTheyCanCompete) {
  Random random(2);
  const std::vector<ColorPoint> points = cloud(2000, random, 0.5, 4);
  EXPECT_NEAR(total_probability(Gaussian(points, kIndependent, 0.5F)), 1, 0.01);
  EXPECT_NEAR(total_probability(Histogram(points, 0.7F)), 1, 0.01);
}

TEST(Histogram, FollowsTwoModesAndKnowsNothingFarAway) {
  Random random(3);
  const Histogram fit(cloud(5000, random, 0, 8), 0.7F);
  EXPECT_GT(fit.density({8, 0, 0}), 10 * fit.density({4, 0, 0}));
  EXPECT_GT(fit.density({0, 0, 0}), 10 * fit.density({4, 0, 0}));
  EXPECT_EQ(fit.density({0, 40, 0}), 0);
}

int rejections(int count, double correlation, double shift) {
  Random random(4);
  int rejected = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const std::vector<ColorPoint> points = cloud(count, random, correlation, shift);
    rejected +=
        gaussian_fit_p_value(Gaussian(points, kIndependent, 0), points, random) <= 0.05 ? 1 : 0;
  }
  return rejected;
}

TEST(BootstrapTest, KeepsAGaussianAndRejectsTwoModes) {
  EXPECT_LE(rejections(200, 0, 0), 4);
  EXPECT_GE(rejections(200, 0, 8), 30);
  EXPECT_GE(rejections(2000, 0, 6), 38);
}

TEST(BootstrapTest, ForgivesAHarmlessFlawHoweverManySamplesThereAre) {
  EXPECT_LE(rejections(10'000, 0.2, 0), 10);
}

}  // namespace
}  // namespace ocellus
