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

/// Adds `left` (rows by depth) times `right` (depth by columns) to `sums` (rows by columns).
void multiply_add(Strided left, const float* right, float* sums, int rows, int depth, int columns);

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
