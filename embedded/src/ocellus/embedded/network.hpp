#pragma once

// The forward pass of a small feed-forward network: tanh hidden units and linear outputs.

#include "ocellus/embedded/standard.hpp"

namespace ocellus {
namespace embedded {

/// Four units are worked at once: by one instruction where the processor can, or else by four.
using Quad = float __attribute__((vector_size(16)));

constexpr int in_whole_quads(int units) { return (units + 3) / 4 * 4; }

/// The weights are one array, layer after layer. A layer is a row of biases and then a row for each
/// value that it reads. Rows are padded with zeros to whole quads.
struct NetworkShape {
  int inputs;
  int hidden;
  int second_hidden;  ///< 0 for one hidden layer.
  int outputs;
  bool shortcut;  ///< The outputs read the inputs too, after the last hidden layer.

  constexpr int last_hidden() const { return second_hidden > 0 ? second_hidden : hidden; }
  constexpr int weight_count() const {
    return (1 + inputs) * in_whole_quads(hidden) + (1 + hidden) * in_whole_quads(second_hidden) +
           (1 + last_hidden() + (shortcut ? inputs : 0)) * in_whole_quads(outputs);
  }
  /// How many floats `run_network` works in.
  constexpr int unit_count() const {
    return in_whole_quads(outputs) + in_whole_quads(second_hidden) + in_whole_quads(hidden);
  }
};

constexpr float kTanhReach = 3.6467F;

/// Pade's approximation of tanh, which is within 0.0014 of it, up to `kTanhReach` either way.
template <class Lanes>
Lanes near_tanh(Lanes x) {
  const Lanes square = x * x;
  return x * (945.0F + square * (105.0F + square)) / (945.0F + square * (420.0F + 15.0F * square));
}

inline Quad squash(Quad x) {
  const Quad most = Quad{} + kTanhReach;
#ifdef __SSE__
  // GCC would spend four instructions on each comparison.
  x = __builtin_ia32_maxps(__builtin_ia32_minps(x, most), -most);
#else
  x = x < most ? x : most;
  x = x > -most ? x : -most;
#endif
  return near_tanh(x);
}

// Float by float, since they need not be aligned as a quad is. Compilers join the four.
inline Quad quad_at(const float* values) {
  return Quad{values[0], values[1], values[2], values[3]};
}
inline void put_quad(Quad quad, float* values) {
  for (int i = 0; i < 4; ++i) values[i] = quad[i];
}

/// `sum`, plus `count` values, each times the quad at the start of its row.
__attribute__((always_inline)) inline Quad weighted_sum(Quad sum, const float* values, int count,
                                                        const float* rows, int width) {
  // Two sums, so that one addition need not wait for the last.
  Quad odd = values[0] * quad_at(rows);
  for (int i = 1; i + 1 < count; i += 2) {
    sum += values[i] * quad_at(rows + i * width);
    odd += values[i + 1] * quad_at(rows + (i + 1) * width);
  }
  if (count % 2 == 0) sum += values[count - 1] * quad_at(rows + (count - 1) * width);
  return sum + odd;
}

/// Returns the weights of the next layer.
__attribute__((always_inline)) inline const float* run_hidden_layer(const float* weights,
                                                                    const float* values, int count,
                                                                    float* __restrict units,
                                                                    int width) {
#ifdef __SSE__
#pragma GCC unroll 6
#endif
  for (int i = 0; i < width; i += 4) {
    const Quad sum = weighted_sum(quad_at(weights + i), values, count, weights + width + i, width);
    put_quad(squash(sum), units + i);
  }
  return weights + (1 + count) * width;
}

/// Fills `units` with the outputs, then the last hidden layer, then the one before: each padded to
/// whole quads. It is inlined so that a constant shape unrolls.
__attribute__((always_inline)) inline void run_network(const NetworkShape& shape,
                                                       const float* weights, const float* inputs,
                                                       float* __restrict units) {
  const int width = in_whole_quads(shape.outputs);
  const int second_width = in_whole_quads(shape.second_hidden);
  float* const last = units + width;
  float* const first = last + second_width;
  weights = run_hidden_layer(weights, inputs, shape.inputs, first, in_whole_quads(shape.hidden));
  weights = run_hidden_layer(weights, first, shape.hidden, last, second_width);
  for (int i = 0; i < width; i += 4) {
    const float* const rows = weights + width + i;
    Quad sum = weighted_sum(quad_at(weights + i), last, shape.last_hidden(), rows, width);
    if (shape.shortcut) {
      sum = weighted_sum(sum, inputs, shape.inputs, rows + shape.last_hidden() * width, width);
    }
    put_quad(sum, units + i);
  }
}

/// A network whose size is known when compiling. Training folds the scaling of inputs and outputs
/// into the weights, so they are all that there is to send. With zero weights it answers zero.
template <int Inputs, int Hidden, int Outputs, bool Shortcut = false>
struct Network {
  static constexpr NetworkShape shape() { return {Inputs, Hidden, 0, Outputs, Shortcut}; }

  Array<float, NetworkShape{Inputs, Hidden, 0, Outputs, Shortcut}.weight_count()> weights;

  Array<float, Outputs> run(const Array<float, Inputs>& inputs) const {
    Array<float, shape().unit_count()> units;
    run_network(shape(), weights.data(), inputs.data(), &units[0]);
    Array<float, Outputs> outputs;
    for (int i = 0; i < Outputs; ++i) outputs[i] = units[i];
    return outputs;
  }
};

}  // namespace embedded
}  // namespace ocellus
