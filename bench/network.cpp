// ocellus_network: times a network of 7, 20 and 3 units, beside FANN if that was found.

#include <fmt/core.h>

#include "ocellus/core/random.hpp"
#include "ocellus/drive/network.hpp"
#include "race.hpp"

#ifdef OCELLUS_FANN
#include <floatfann.h>
#endif

namespace ocellus::bench {
namespace {

constexpr int kInputs = 7;
constexpr int kHidden = 20;
constexpr int kOutputs = 3;
constexpr int kPatterns = 1024;
constexpr int kEpochs = 50;

using OnBoard = embedded::Network<kInputs, kHidden, kOutputs>;
using Inputs = std::array<float, kInputs>;

Patterns made_patterns(int count, Random& random) {
  Patterns patterns;
  for (int i = 0; i < count; ++i) {
    Inputs x{};
    for (float& value : x) value = static_cast<float>(random.uniform(-1, 1));
    patterns.add(x, std::array{x[0] * x[1], std::sin(2 * x[2] + x[3]), x[4] - std::abs(x[5])});
  }
  return patterns;
}

/// One call for each pattern, as a robot makes it: nothing is carried from one to the next.
[[gnu::noinline]] std::array<float, kOutputs> answer(const OnBoard& network, const Inputs& inputs) {
  return network.run(inputs);
}

#ifdef OCELLUS_FANN
fann* fann_network() {
  fann* const network = fann_create_standard(3, kInputs, kHidden, kOutputs);
  fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC);
  fann_set_activation_function_output(network, FANN_LINEAR);
  fann_set_activation_steepness_hidden(network, 1);
  fann_set_activation_steepness_output(network, 1);
  fann_set_learning_rate(network, 0.02F);
  return network;
}

/// FANN keeps each unit's weights together, with its bias last.
void copy_weights(const OnBoard& ours, fann* theirs) {
  fann_type* weight = theirs->weights;
  const float* layer = ours.weights.data();
  for (const auto& [from, to] : {std::pair{kInputs, kHidden}, {kHidden, kOutputs}}) {
    const int width = embedded::in_whole_quads(to);
    for (int unit = 0; unit < to; ++unit) {
      for (int row = 1; row <= from + 1; ++row) *weight++ = layer[row % (from + 1) * width + unit];
    }
    layer += (1 + from) * width;
  }
}
#endif

void compare() {
  Random random(1);
  Patterns training = made_patterns(kPatterns, random);
  const Patterns validation = made_patterns(kPatterns / 8, random);
  const auto train = [&] {
    return train_network({OnBoard::shape()}, training, validation,
                         {.most_epochs = kEpochs, .rate = 0.03});
  };
  OnBoard ours{};
  std::ranges::copy(train().network.weights, ours.weights.begin());
  std::vector<Inputs> inputs(kPatterns);
  for (int i = 0; i < kPatterns; ++i) {
    std::copy_n(&training.inputs[i * kInputs], kInputs, inputs[i].begin());
  }

  std::vector<float> sink(kPatterns);
  std::vector<Runner> runners{{[&](int) {
                                for (int i = 0; i < kPatterns; ++i)
                                  sink[i] = answer(ours, inputs[i])[0];
                              }},
                              {[&](int) { sink[0] = train().network.weights[0]; }}};
#ifdef OCELLUS_FANN
  fann* const runner = fann_network();
  fann* const learner = fann_network();
  copy_weights(ours, runner);
  float apart = 0;
  for (Inputs& x : inputs) {
    for (int k = 0; k < kOutputs; ++k) {
      apart = std::max(apart, std::abs(fann_run(runner, x.data())[k] - answer(ours, x)[k]));
    }
  }
  fmt::print("With the same weights, the answers differ by at most {:.2g}.\n", apart);
  runners.push_back({[&](int) {
    for (int i = 0; i < kPatterns; ++i) sink[i] = *fann_run(runner, inputs[i].data());
  }});
  runners.push_back({[&](int) {
    for (int i = 0; i < kEpochs * kPatterns; ++i) {
      fann_train(learner, inputs[i % kPatterns].data(),
                 &training.targets[i % kPatterns * kOutputs]);
    }
  }});
#endif
  const std::vector<double> times = race(runners);
  fmt::print("| 7-20-3 network, a pattern | Ocellus, ns | FANN, ns | ratio |\n|---|---|---|---|\n");
  for (std::size_t row = 0; row < 2; ++row) {
    const double each = 1000.0 / kPatterns / (row == 0 ? 1 : kEpochs);
    fmt::print("| {} | {:.1f} | {} |\n", row == 0 ? "forward pass" : "training", each * times[row],
               times.size() > 2 ? fmt::format("{:.1f} | {:.1f}x", each * times[row + 2],
                                              times[row + 2] / times[row])
                                : "not installed | -");
  }
#ifdef OCELLUS_FANN
  fann_destroy(runner);
  fann_destroy(learner);
#endif
}

}  // namespace
}  // namespace ocellus::bench

int main() try { ocellus::bench::compare(); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
