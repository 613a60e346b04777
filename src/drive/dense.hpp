#pragma once

// The arithmetic that training spends its time in, for whichever vector unit there is.

#include <span>

namespace ocellus {

/// Every side of every matrix is a multiple of this.
inline constexpr int kDenseBlock = 16;

/// A matrix, or with its steps exchanged, its transpose.
struct Strided {
  const float* values = nullptr;
  int row_step = 0;
  int column_step = 1;
};

/// Adds `left` (rows by depth) times `right` (depth by columns) to `sums` (rows by columns), or
/// else replaces them. The rows need only be a multiple of half a block.
void multiply_add(Strided left, const float* right, float* sums, int rows, int depth, int columns,
                  bool afresh);

/// Adds each row's bias, and for hidden units takes the tanh as `embedded::squash` does.
void activate(std::span<float> sums, std::span<const float> biases, bool hidden);

/// Takes slopes back through the tanh that gave `values`, if any, and adds their rows to `sums`.
void pass_back(std::span<float> slopes, const float* values, std::span<float> sums);

/// Divides each miss by the root of its entry in `squares`, and returns the sum of those roots.
float divide_by_roots(std::span<float> misses, const float* squares);

struct AdamStep {
  float rate = 0;
  float kept = 1;       ///< The share of each weight that its decay leaves.
  float averaging = 1;  ///< The new weights' share in the running average.
};

struct AdamState {
  float* momentum = nullptr;
  float* squares = nullptr;
  float* average = nullptr;
};

/// Kingma and Ba's step, with Loshchilov and Hutter's decay.
void adam_step(const AdamStep& step, const float* gradient, const AdamState& state,
               std::span<float> weights);

}  // namespace ocellus
