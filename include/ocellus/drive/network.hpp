#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ocellus/embedded/network.hpp"

namespace ocellus {

using embedded::NetworkShape;

/// A network of any shape. Its weights are laid out as `embedded::Network` has them.
struct Network {
  static constexpr int kMostUnits = 256;  ///< In any one layer.

  NetworkShape shape{};
  std::vector<float> weights;  ///< Empty until it has been trained.

  /// `units` holds `shape.unit_count()` floats, and gets the outputs first.
  void run(std::span<const float> inputs, std::span<float> units) const;

  friend bool operator==(const Network& a, const Network& b);
};

/// Inputs and the outputs wanted for them, one example after another.
struct Patterns {
  std::vector<float> inputs;
  std::vector<float> targets;

  void add(std::span<const float> input, std::span<const float> target) {
    inputs.insert(inputs.end(), input.begin(), input.end());
    targets.insert(targets.end(), target.begin(), target.end());
  }
};

enum class TrainingMethod {
  /// Adam on small batches of whitened inputs, with averaged weights. It minimises the mean
  /// distance, so a few wild targets do little harm.
  kAdam,
  /// Back-propagation of the squared error over the whole set, at a rate that grows by 2% after a
  /// gain and halves after a loss (Prueter, Salomon and Golatowski, 2007).
  kPublished,
};

struct TrainingOptions {
  TrainingMethod method = TrainingMethod::kAdam;
  /// The most patterns that are shown, repeats included. Time is in proportion to it.
  std::int64_t most_patterns = 200'000;
  int most_epochs = 1000;
  /// This many of the first outputs are x and y in turn, whose error is the distance between
  /// points.
  int paired_outputs = 0;
  double rate = 0.004;         ///< Adam's, at the start.
  double weight_decay = 0.05;  ///< Adam's. More gives a smoother network.
  std::uint64_t seed = 0;
};

struct TrainedNetwork {
  Network network;              ///< From before its error on the validation patterns rose.
  double validation_error = 0;  ///< As `network_error` gives it.
  int epochs = 0;
};

/// Trains from `start`'s weights, or from random ones if it has none. Inputs may have any scale;
/// targets should be scaled by how much they matter. `validation` only decides when to stop, and
/// the result is never worse on it than a `start` with weights. Without patterns it returns
/// `start`.
[[nodiscard]] TrainedNetwork train_network(const Network& start, const Patterns& training,
                                           const Patterns& validation,
                                           const TrainingOptions& options = {});

/// The mean over the patterns of the sum of the outputs' absolute errors, or distances for pairs.
[[nodiscard]] double network_error(const Network& network, const Patterns& patterns,
                                   int paired_outputs = 0);

}  // namespace ocellus
