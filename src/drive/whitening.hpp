#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace ocellus {

/// A change of inputs to ones with no mean, unit variance and little correlation: z, where
/// x = mean + L z and L is lower triangular. Being linear, it folds into a layer's weights.
class Whitening {
 public:
  /// `softness` is added to each variance, as a share of it. Without some, the noise in the
  /// difference of two inputs that are nearly alike would count as much as any signal.
  Whitening(std::span<const float> rows, int size, double softness)
      : size_(size), mean_(size), lower_(size * size) {
    const std::size_t count = rows.size() / size;
    for (std::size_t at = 0; at < rows.size(); at += size) {
      for (int i = 0; i < size; ++i) mean_[i] += rows[at + i] / static_cast<double>(count);
    }
    constexpr std::size_t kEnough = 8000;
    const std::size_t stride = 1 + count / kEnough;
    std::vector<double> centred(size);
    double used = 0;
    for (std::size_t row = 0; row < count; row += stride, ++used) {
      for (int i = 0; i < size; ++i) {
        centred[i] = rows[row * size + i] - mean_[i];
        for (int j = 0; j <= i; ++j) lower(i, j) += centred[i] * centred[j];
      }
    }
    for (double& sum : lower_) sum /= used;
    for (int i = 0; i < size; ++i) {
      const bool constant = lower(i, i) <= 1e-10 * mean_[i] * mean_[i] + 1e-18;
      lower(i, i) = constant ? 1 + mean_[i] * mean_[i] : (1 + softness) * lower(i, i);
    }
    factorise();
  }

  void whiten(const float* raw, float* white) const {
    for (int i = 0; i < size_; ++i) white[i] = static_cast<float>(raw[i] - mean_[i]);
    for (int j = 0; j < size_; ++j) {
      const float z = white[j] /= static_cast<float>(lower(j, j));
      for (int i = j + 1; i < size_; ++i) white[i] -= static_cast<float>(lower(i, j)) * z;
    }
  }

  /// Changes one unit's weights, `step` apart, from reading raw inputs to reading white ones.
  void to_white(float* weights, int step, float& bias) const {
    for (int j = 0; j < size_; ++j) {
      bias += static_cast<float>(mean_[j] * weights[j * step]);
      double sum = 0;
      for (int i = j; i < size_; ++i) sum += lower(i, j) * weights[i * step];
      weights[j * step] = static_cast<float>(sum);
    }
  }

  void to_raw(float* weights, int step, float& bias) const {
    for (int j = size_ - 1; j >= 0; --j) {
      double rest = weights[j * step];
      for (int i = j + 1; i < size_; ++i) rest -= lower(i, j) * weights[i * step];
      weights[j * step] = static_cast<float>(rest / lower(j, j));
      bias -= static_cast<float>(mean_[j] * weights[j * step]);
    }
  }

 private:
  double& lower(int row, int column) { return lower_[column * size_ + row]; }
  [[nodiscard]] double lower(int row, int column) const { return lower_[column * size_ + row]; }

  /// Cholesky's, in place.
  void factorise() {
    for (int j = 0; j < size_; ++j) {
      for (int i = j; i < size_; ++i) {
        double rest = lower(i, j);
        for (int k = 0; k < j; ++k) rest -= lower(i, k) * lower(j, k);
        lower(i, j) = i == j ? std::sqrt(std::max(rest, 1e-20)) : rest / lower(j, j);
      }
    }
  }

  int size_;
  std::vector<double> mean_;
  std::vector<double> lower_;
};

}  // namespace ocellus
