#include "ocellus/drive/network.hpp"

#include <numeric>
#include <tuple>

#include "dense.hpp"
#include "ocellus/core/numbers.hpp"
#include "ocellus/core/random.hpp"
#include "whitening.hpp"

namespace ocellus {
namespace {

using embedded::in_whole_quads;

constexpr int kBatch = 64;

constexpr int padded(int units) { return (units + kDenseBlock - 1) / kDenseBlock * kDenseBlock; }

/// A network as it is trained: on batches, with whitened inputs and scaled targets.
class Workshop {
 public:
  Workshop(const NetworkShape& shape, const Patterns& training, const TrainingOptions& options)
      : shape_(shape),
        paired_(std::clamp(options.paired_outputs, 0, shape.outputs)),
        whitening_(training.inputs, shape.inputs, kSoftWhitening) {
    for (const float target : training.targets) scale_ += std::abs(target);
    scale_ = std::max(1e-12, 1.25 * scale_ / static_cast<double>(training.targets.size()));
    layers_.push_back({shape.inputs});
    for (const int units : {shape.hidden, shape.second_hidden, shape.outputs}) {
      if (units == 0) continue;
      layers_.push_back({units, std::exchange(size_, size_ + padded(units))});
      link(static_cast<int>(layers_.size()) - 2);
    }
    if (shape.shortcut) link(0);
  }

  [[nodiscard]] int size() const { return size_; }

  [[nodiscard]] Patterns prepared(const Patterns& patterns) const {
    const std::size_t count = patterns.targets.size() / shape_.outputs;
    Patterns ready{std::vector<float>(count * layers_[0].width), patterns.targets};
    for (std::size_t i = 0; i < count; ++i) {
      whitening_.whiten(&patterns.inputs[i * shape_.inputs], &ready.inputs[i * layers_[0].width]);
    }
    for (float& target : ready.targets) target /= static_cast<float>(scale_);
    return ready;
  }

  [[nodiscard]] std::vector<float> random_weights(Random& random) const {
    constexpr double kFirstSize = 0.7;
    std::vector<float> weights(size_);
    for (const Link& link : links_) {
      if (is_output(link.to)) continue;
      const Layer& from = layers_[link.from];
      const Layer& to = layers_[link.to];
      for (int unit = 0; unit < to.units; ++unit) {
        weights[to.biases + unit] = static_cast<float>(random.normal(0, 0.5));
        for (int i = 0; i < from.units; ++i) {
          weights[link.weights + i * to.width + unit] =
              static_cast<float>(random.normal(0, kFirstSize / std::sqrt(from.units)));
        }
      }
    }
    return weights;
  }

  [[nodiscard]] std::vector<float> weights_of(const Network& network) const {
    std::vector<float> weights(size_);
    for_each_weight([&](int ours, int theirs, bool output) {
      weights[ours] = network.weights[theirs] / static_cast<float>(output ? scale_ : 1);
    });
    refold(weights, &Whitening::to_white);
    return weights;
  }

  [[nodiscard]] Network network_of(std::vector<float> weights) const {
    Network network{shape_, std::vector<float>(shape_.weight_count())};
    refold(weights, &Whitening::to_raw);
    for_each_weight([&](int ours, int theirs, bool output) {
      network.weights[theirs] = weights[ours] * static_cast<float>(output ? scale_ : 1);
    });
    return network;
  }

  /// The error summed over some prepared patterns. Its slopes are added to any `gradient`.
  double run(std::span<const float> weights, const Patterns& patterns, std::span<const int> chosen,
             bool by_squares, std::span<float> gradient = {}) {
    double sum = 0;
    for (std::size_t first = 0; first < chosen.size(); first += kBatch) {
      const auto batch =
          chosen.subspan(first, std::min<std::size_t>(kBatch, chosen.size() - first));
      const int width = layers_[0].width;
      for (std::size_t i = 0; i < batch.size(); ++i) {
        std::copy_n(&patterns.inputs[std::size_t{1} * batch[i] * width], width,
                    &layers_[0].values[i * width]);
      }
      forward(weights);
      sum += compare(patterns, batch, by_squares);
      if (!gradient.empty()) backward(weights, gradient);
    }
    return sum;
  }

 private:
  static constexpr double kSoftWhitening = 0.1;

  struct Layer {
    int units = 0;
    int biases = 0;  // Where they are among the weights.
    int width = padded(units);
    std::vector<float> values = std::vector<float>(kBatch * width);
    std::vector<float> slopes = values;
  };
  struct Link {
    int from = 0;
    int to = 0;
    int weights = 0;
  };

  [[nodiscard]] bool is_output(int layer) const { return layer + 1 == std::ssize(layers_); }

  /// To the newest layer.
  void link(int from) {
    links_.push_back({from, static_cast<int>(layers_.size()) - 1, size_});
    size_ += layers_[from].width * layers_.back().width;
  }

  /// Calls `pair(index here, index in a Network, whether it leads to an output)`.
  template <class Pair>
  void for_each_weight(const Pair& pair) const {
    int theirs = 0;
    int layer = 0;
    for (const Link& link : links_) {
      const Layer& to = layers_[link.to];
      const auto row = [&](int ours) {
        for (int i = 0; i < to.units; ++i) pair(ours + i, theirs + i, is_output(link.to));
        theirs += in_whole_quads(to.units);
      };
      if (std::exchange(layer, link.to) != link.to) row(to.biases);
      for (int i = 0; i < layers_[link.from].units; ++i) row(link.weights + i * to.width);
    }
  }

  void refold(std::vector<float>& weights,
              void (Whitening::*change)(float*, int, float&) const) const {
    for (const Link& link : links_) {
      const Layer& to = layers_[link.to];
      for (int unit = 0; link.from == 0 && unit < to.units; ++unit) {
        (whitening_.*change)(&weights[link.weights + unit], to.width, weights[to.biases + unit]);
      }
    }
  }

  void forward(std::span<const float> weights) {
    int layer = 0;
    for (const Link& link : links_) {
      const Layer& from = layers_[link.from];
      Layer& to = layers_[link.to];
      multiply_add({from.values.data(), from.width}, &weights[link.weights], to.values.data(),
                   kBatch, from.units, to.width, std::exchange(layer, link.to) != link.to);
      if (!is_output(link.to) || &link == &links_.back()) {
        activate(to.values, weights.subspan(to.biases, to.width), !is_output(link.to));
      }
    }
  }

  /// Returns the batch's error, and leaves its slopes with the outputs.
  double compare(const Patterns& patterns, std::span<const int> batch, bool by_squares) {
    // Within this of none, a distance's slope is smooth.
    constexpr float kSoftness = 0.03F;
    Layer& out = layers_.back();
    const std::span misses(out.slopes);
    std::ranges::fill(misses, 0.0F);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const float* const targets = &patterns.targets[std::size_t{1} * batch[i] * out.units];
      for (int j = 0; j < out.units; ++j) {
        misses[i * out.width + j] = out.values[i * out.width + j] - targets[j];
      }
    }
    if (by_squares)
      return std::inner_product(misses.begin(), misses.end(), misses.begin(), 0.0) / 2;

    std::vector<float>& squares = out.values;
    std::ranges::transform(misses, squares.begin(),
                           [](float miss) { return miss * miss + kSoftness * kSoftness; });
    for (std::size_t row = 0; row < misses.size(); row += out.width) {
      for (std::size_t at = row; at + 1 < row + paired_; at += 2) {
        squares[at] = squares[at + 1] = squares[at] + squared(misses[at + 1]);
      }
    }
    const std::size_t unused = misses.size() - batch.size() * out.units;
    return divide_by_roots(misses, squares.data()) - kSoftness * static_cast<float>(unused);
  }

  void backward(std::span<const float> weights, std::span<float> gradient) {
    constexpr int kHalfBlock = kDenseBlock / 2;
    int layer = 0;
    for (std::size_t at = links_.size(); at-- > 0;) {
      const Link& link = links_[at];
      Layer& from = layers_[link.from];
      Layer& to = layers_[link.to];
      if (std::exchange(layer, link.to) != link.to) {
        pass_back(to.slopes, is_output(link.to) ? nullptr : to.values.data(),
                  gradient.subspan(to.biases, to.width));
      }
      multiply_add({from.values.data(), 1, from.width}, to.slopes.data(), &gradient[link.weights],
                   (from.units + kHalfBlock - 1) / kHalfBlock * kHalfBlock, kBatch, to.width,
                   false);
      if (link.from == 0) continue;
      transposed_.resize(std::max<std::size_t>(transposed_.size(), from.width * to.width));
      for (int j = 0; j < to.units; ++j) {
        for (int i = 0; i < from.width; ++i) {
          transposed_[j * from.width + i] = weights[link.weights + i * to.width + j];
        }
      }
      multiply_add({to.slopes.data(), to.width}, transposed_.data(), from.slopes.data(), kBatch,
                   to.units, from.width, true);
    }
  }

  NetworkShape shape_;
  int paired_;
  Whitening whitening_;
  double scale_ = 0;
  int size_ = 0;
  std::vector<Layer> layers_;
  std::vector<Link> links_;
  std::vector<float> transposed_;
};

std::vector<int> all_of(const Patterns& patterns, const NetworkShape& shape) {
  std::vector<int> indices(patterns.targets.size() / shape.outputs);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// What both methods work with. `offer` takes an epoch's weights, and says whether to go on.
template <class Offer>
struct Course {
  Workshop& workshop;
  const Patterns& patterns;
  std::vector<int> order;
  int epochs = 0;
  Offer offer;

  void by_adam(std::vector<float> weights, const TrainingOptions& options, Random& random) {
    constexpr double kWarmUp = 100;  // Steps.
    constexpr double kAveragedShare = 0.05;
    std::vector<float> gradient(weights.size());
    std::vector<float> momentum = gradient;
    std::vector<float> squares = gradient;
    std::vector<float> average = weights;
    const double steps = epochs * std::ceil(static_cast<double>(order.size()) / kBatch);
    double step = 0;
    for (int epoch = 0; epoch < epochs; ++epoch) {
      random.shuffle(std::span(order));
      for (std::size_t first = 0; first < order.size(); first += kBatch) {
        const std::size_t count = std::min<std::size_t>(kBatch, order.size() - first);
        std::ranges::fill(gradient, 0.0F);
        workshop.run(weights, patterns, std::span(order).subspan(first, count), false, gradient);
        ++step;
        const double rate = options.rate * std::min(1.0, step / kWarmUp) * (1 - step / steps);
        adam_step({static_cast<float>(rate), static_cast<float>(1 - rate * options.weight_decay),
                   static_cast<float>(1 / (1 + kAveragedShare * step))},
                  gradient.data(), {momentum.data(), squares.data(), average.data()}, weights);
      }
      if (!offer(average)) return;
    }
  }

  /// The error is the whole set's, since a single pattern's would drive the rate to nothing.
  void as_published(std::vector<float> weights) {
    const auto count = static_cast<float>(order.size());
    float rate = 0.1F;
    std::vector<float> gradient(weights.size());
    std::vector<float> tried = gradient;
    std::vector<float> next_gradient = gradient;
    double error = workshop.run(weights, patterns, order, true, gradient);
    for (int epoch = 0; epoch < epochs; ++epoch) {
      for (std::size_t i = 0; i < tried.size(); ++i) {
        tried[i] = weights[i] - rate * gradient[i] / count;
      }
      std::ranges::fill(next_gradient, 0.0F);
      const double next = workshop.run(tried, patterns, order, true, next_gradient);
      rate *= next < error ? 1.02F : 0.5F;
      if (next < error) {
        error = next;
        weights.swap(tried);
        gradient.swap(next_gradient);
      }
      if (!offer(weights)) return;
    }
  }
};

}  // namespace

void Network::run(std::span<const float> inputs, std::span<float> units) const {
  embedded::run_network(shape, weights.data(), inputs.data(), units.data());
}

bool operator==(const Network& a, const Network& b) {
  const auto parts = [](const Network& n) {
    return std::tie(n.shape.inputs, n.shape.hidden, n.shape.second_hidden, n.shape.outputs,
                    n.shape.shortcut, n.weights);
  };
  return parts(a) == parts(b);
}

double network_error(const Network& network, const Patterns& patterns, int paired_outputs) {
  const NetworkShape& shape = network.shape;
  const std::size_t count = patterns.targets.size() / shape.outputs;
  std::vector<float> units(shape.unit_count());
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (network.weights.empty()) {
      std::ranges::fill(units, 0.0F);
    } else {
      network.run(std::span(patterns.inputs).subspan(i * shape.inputs), units);
    }
    for (int j = 0; j < shape.outputs; ++j) units[j] -= patterns.targets[i * shape.outputs + j];
    for (int j = 0; j < shape.outputs; ++j) {
      const bool paired = j + 1 < std::min(paired_outputs, shape.outputs);
      sum += std::hypot(units[j], paired ? units[j + 1] : 0.0F);
      j += paired;
    }
  }
  return count > 0 ? sum / static_cast<double>(count) : 0;
}

TrainedNetwork train_network(const Network& start, const Patterns& training,
                             const Patterns& validation, const TrainingOptions& options) {
  constexpr int kPatience = 100;  // Epochs without a gain.
  const double first_error = network_error(start, validation, options.paired_outputs);
  if (training.targets.empty() || validation.targets.empty()) return {start, first_error};

  Workshop workshop(start.shape, training, options);
  Random random(options.seed);
  const std::vector<float> first =
      start.weights.empty() ? workshop.random_weights(random) : workshop.weights_of(start);
  const Patterns lessons = workshop.prepared(training);
  const Patterns exam = workshop.prepared(validation);
  const std::vector<int> questions = all_of(exam, start.shape);

  // Few patterns judge only roughly, and as Adam's rate falls its later weights are the calmer.
  const double leeway = options.method == TrainingMethod::kAdam ? 0.05 : 0;
  std::vector<float> best = first;
  double least = workshop.run(best, exam, questions, false);
  int epochs = 0;
  int best_epoch = 0;
  const auto offer = [&](const std::vector<float>& weights) {
    ++epochs;
    const double error = workshop.run(weights, exam, questions, false);
    if (error < least * (1 + leeway)) best = weights;
    if (error < least) {
      least = error;
      best_epoch = epochs;
    }
    return epochs - best_epoch < kPatience;
  };
  Course<decltype(offer)> course{workshop, lessons, all_of(lessons, start.shape), 0, offer};
  course.epochs = static_cast<int>(std::clamp<std::int64_t>(
      options.most_patterns / std::ssize(course.order), 1, std::max(1, options.most_epochs)));
  if (options.method == TrainingMethod::kAdam) {
    course.by_adam(first, options, random);
  } else {
    course.as_published(first);
  }

  Network network = workshop.network_of(std::move(best));
  const double error = network_error(network, validation, options.paired_outputs);
  if (!start.weights.empty() && !(error < first_error)) return {start, first_error, epochs};
  return {std::move(network), error, epochs};
}

}  // namespace ocellus
