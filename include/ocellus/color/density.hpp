#pragma once

#include <array>
#include <span>
#include <vector>

#include "ocellus/core/random.hpp"

namespace ocellus {

/// A colour in some space, scaled so that one histogram bin is a unit cube. Both models below give
/// probability per unit cube, so their densities can be compared.
using ColorPoint = std::array<float, 3>;

/// A normal distribution. It extrapolates well from few samples.
class Gaussian {
 public:
  enum class Channels { kIndependent, kCorrelated };

  /// `blur` is added to each channel's spread, since a clipped channel has none.
  Gaussian(std::span<const ColorPoint> samples, Channels channels, float blur);

  [[nodiscard]] float density(const ColorPoint& point) const;
  [[nodiscard]] ColorPoint draw(Random& random) const;

  /// The point in coordinates where this distribution has zero mean and unit covariance.
  [[nodiscard]] ColorPoint standardise(const ColorPoint& point) const;

 private:
  ColorPoint mean_{};
  std::array<ColorPoint, 3> root_{};  // The lower Cholesky factor of the covariance.
  float peak_ = 0;
};

/// A smoothed 3D histogram. It follows any shape, but knows nothing far from its samples.
class Histogram {
 public:
  /// `blur` is the standard deviation of the smoothing, in bins.
  Histogram(std::span<const ColorPoint> samples, float blur);

  [[nodiscard]] float density(const ColorPoint& point) const;

 private:
  template <class Visit>
  void for_each_corner(const ColorPoint& point, Visit visit) const;
  void smooth(int stride, float blur);

  // Only the bins that the samples reach are kept.
  std::array<int, 3> first_{};
  std::array<int, 3> count_{};
  std::vector<float> mass_;
};

/// The bootstrap test of Sridharan and Stone, "Color Learning on a Mobile Robot": the p-value of
/// the KL distance between the samples and as many drawn from `fit`. Small where the fit is poor.
///
/// Where it departs from theirs: the pool is shuffled and halved, as the printed split misses plain
/// bimodality. And a fixed number of samples is used, or any harmless flaw would fail a large
/// class.
[[nodiscard]] double gaussian_fit_p_value(const Gaussian& fit, std::span<const ColorPoint> samples,
                                          Random& random);

}  // namespace ocellus
