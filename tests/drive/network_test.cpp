#include "ocellus/drive/network.hpp"

#include <gtest/gtest.h>

#include "ocellus/core/random.hpp"

namespace ocellus {
namespace {

/// The inputs are far from zero and of unlike sizes, which training must bear.
Patterns saddle_patterns(int count, std::uint64_t seed, double noise = 0) {
  Random random(seed);
  Patterns patterns;
  for (int i = 0; i < count; ++i) {
    const auto a = static_cast<float>(random.uniform(-1, 1));
    const auto b = static_cast<float>(random.uniform(-1, 1));
    patterns.add(
        std::array{300 + 40 * a, 0.001F * b, 7.0F},
        std::array{a * b + static_cast<float>(random.normal(0, noise)), std::sin(2 * a) - b});
  }
  return patterns;
}

TEST(SmallNetwork, RunsAsTheTextbookSays) {
  Random random(1);
  embedded::Network<3, 5, 2, true> network{};
  for (float& weight : network.weights) weight = static_cast<float>(random.normal());
  const auto w = [&](int start, int width, int row, int unit) {
    return network.weights.at(start + row * width + unit);
  };
  for (const float size : {0.1F, 1.0F, 50.0F}) {
    const std::array x{size, -size / 2, size / 3};
    for (int out = 0; out < 2; ++out) {
      double sum = w(32, 4, 0, out);
      for (int unit = 0; unit < 5; ++unit) {
        double net = w(0, 8, 0, unit);
        for (int i = 0; i < 3; ++i) net += x[i] * w(0, 8, 1 + i, unit);
        sum += std::tanh(net) * w(32, 4, 1 + unit, out);
      }
      for (int i = 0; i < 3; ++i) sum += x[i] * w(32, 4, 6 + i, out);
      EXPECT_NEAR(network.run(x)[out], sum, 0.005);
    }
  }
}

TEST(SmallNetwork, EitherMethodLearnsWithOneLayerOrTwo) {
  const Patterns training = saddle_patterns(300, 1);
  const Patterns validation = saddle_patterns(60, 2);
  const Patterns unseen = saddle_patterns(200, 3);
  for (const TrainingMethod method : {TrainingMethod::kAdam, TrainingMethod::kPublished}) {
    for (const NetworkShape shape : {NetworkShape{3, 18, 0, 2, false}, {3, 15, 5, 2, true}}) {
      const TrainedNetwork trained =
          train_network({shape}, training, validation, {.method = method, .rate = 0.02});
      // Answering zero gives 1.0, and the best plane 0.4.
      EXPECT_LT(network_error(trained.network, unseen), 0.12) << shape.hidden;
      EXPECT_DOUBLE_EQ(trained.validation_error, network_error(trained.network, validation));
    }
  }
}

TEST(SmallNetwork, StopsEarlyAndNeverSpoilsAStart) {
  const Patterns validation = saddle_patterns(100, 2);
  const TrainingOptions options{.most_epochs = 200, .rate = 0.02};
  const auto train = [&] {
    return train_network({{3, 16, 0, 2, true}}, saddle_patterns(300, 1), validation, options);
  };
  const TrainedNetwork good = train();
  EXPECT_EQ(train().network, good.network);
  const TrainedNetwork misled =
      train_network(good.network, saddle_patterns(20, 4, 3), validation, options);
  EXPECT_LT(misled.epochs, 150);
  EXPECT_LE(misled.validation_error, good.validation_error);

  // Too little training to learn from nothing still betters a start, under other scaling.
  const TrainedNetwork nudged = train_network(good.network, saddle_patterns(2000, 5), validation,
                                              {.most_epochs = 10, .rate = 0.001});
  EXPECT_NE(nudged.network, good.network);
  EXPECT_LT(nudged.validation_error, good.validation_error);
}

}  // namespace
}  // namespace ocellus
