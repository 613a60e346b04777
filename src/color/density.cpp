#include "ocellus/color/density.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ocellus {

Gaussian::Gaussian(std::span<const ColorPoint> samples, Channels channels, float blur) {
  const auto count = static_cast<double>(samples.size());
  for (int i = 0; i < 3; ++i) {
    double sum = 0;
    for (const ColorPoint& sample : samples) sum += sample[i];
    mean_[i] = sum / count;
  }
  const auto covariance = [&](int i, int j) {
    if (i != j && channels == Channels::kIndependent) return 0.0;
    double sum = 0;
    for (const ColorPoint& sample : samples) sum += (sample[i] - mean_[i]) * (sample[j] - mean_[j]);
    return sum / count + (i == j ? blur * blur : 0);
  };
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j <= i; ++j) {
      double rest = covariance(i, j);
      for (int k = 0; k < j; ++k) rest -= root_[i][k] * root_[j][k];
      root_[i][j] = i == j ? std::sqrt(rest) : rest / root_[j][j];
    }
  }
  peak_ = 1 / (std::pow(2 * std::numbers::pi, 1.5) * root_[0][0] * root_[1][1] * root_[2][2]);
}

ColorPoint Gaussian::standardise(const ColorPoint& point) const {
  ColorPoint standard{};
  for (int i = 0; i < 3; ++i) {
    float rest = point[i] - mean_[i];
    for (int k = 0; k < i; ++k) rest -= root_[i][k] * standard[k];
    standard[i] = rest / root_[i][i];
  }
  return standard;
}

float Gaussian::density(const ColorPoint& point) const {
  constexpr float kNegligible = 60;  // Most of the colour cube is this far out; spare it the exp.
  const auto [x, y, z] = standardise(point);
  const float squared = x * x + y * y + z * z;
  return squared > kNegligible ? 0 : peak_ * std::exp(-squared / 2);
}

ColorPoint Gaussian::draw(Random& random) const {
  ColorPoint point = mean_;
  for (int k = 0; k < 3; ++k) {
    const double standard = random.normal();
    for (int i = k; i < 3; ++i) point[i] += root_[i][k] * standard;
  }
  return point;
}

// Calls `visit(bin, share)` for the eight bins that share a point between them.
template <class Visit>
void Histogram::for_each_corner(const ColorPoint& point, Visit visit) const {
  std::array<int, 3> low{};
  ColorPoint beyond{};
  for (int i = 0; i < 3; ++i) {
    const float offset = point[i] - first_[i];
    if (offset < 0 || offset >= count_[i] - 1) return;
    low[i] = static_cast<int>(offset);
    beyond[i] = offset - low[i];
  }
  const auto share = [&](int axis, int step) {
    return step == 0 ? 1 - beyond[axis] : beyond[axis];
  };
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      const int row = ((low[0] + i) * count_[1] + low[1] + j) * count_[2] + low[2];
      for (int k = 0; k < 2; ++k) visit(row + k, share(0, i) * share(1, j) * share(2, k));
    }
  }
}

Histogram::Histogram(std::span<const ColorPoint> samples, float blur) {
  const int reach = static_cast<int>(std::ceil(3 * blur)) + 1;
  for (int i = 0; i < 3; ++i) {
    const auto [low, high] =
        std::ranges::minmax(samples, {}, [i](const ColorPoint& sample) { return sample[i]; });
    first_[i] = static_cast<int>(std::floor(low[i])) - reach;
    count_[i] = static_cast<int>(std::ceil(high[i])) + reach + 1 - first_[i];
  }
  mass_.resize(static_cast<std::size_t>(count_[0]) * count_[1] * count_[2]);
  const float each = 1.0F / samples.size();
  for (const ColorPoint& sample : samples) {
    for_each_corner(sample, [&](int bin, float share) { mass_[bin] += each * share; });
  }
  for (const int stride : {1, count_[2], count_[1] * count_[2]}) smooth(stride, blur);
}

// The empty margin is wider than the kernel, so no mass crosses from one row into the next.
void Histogram::smooth(int stride, float blur) {
  const int reach = static_cast<int>(std::ceil(3 * blur));
  const auto weight = [blur](int step) { return std::exp(-step * step / (2 * blur * blur)); };
  float total = 0;
  for (int step = -reach; step <= reach; ++step) total += weight(step);

  const int size = static_cast<int>(mass_.size());
  std::vector<float> smoothed(size);
  for (int step = -reach; step <= reach; ++step) {
    const int shift = step * stride;
    const float share = weight(step) / total;
    for (int bin = std::max(0, -shift); bin < std::min(size, size - shift); ++bin) {
      smoothed[bin] += share * mass_[bin + shift];
    }
  }
  mass_ = std::move(smoothed);
}

float Histogram::density(const ColorPoint& point) const {
  float sum = 0;
  for_each_corner(point, [&](int bin, float share) { sum += share * mass_[bin]; });
  return sum;
}

namespace {

// A few hundred samples would be lost in a 3D histogram with bins fine enough to show two modes. So
// the distance is summed over 1D histograms, along the axes and the diagonals between them.
constexpr int kProjections = 6;
constexpr int kBins = 16;
constexpr float kBinWidth = 0.4F;  // In standard deviations.
using Bins = std::array<std::uint8_t, kProjections>;

Bins bins_of(const ColorPoint& standard) {
  const auto bin = [](float value) {
    return static_cast<std::uint8_t>(
        std::clamp(value / kBinWidth + kBins / 2.0F, 0.0F, kBins - 1.0F));
  };
  const auto [x, y, z] = standard;
  constexpr float kSlant = std::numbers::sqrt2_v<float> / 2;
  return {
      bin(x), bin(y), bin(z), bin(kSlant * (x + y)), bin(kSlant * (x + z)), bin(kSlant * (y + z))};
}

double kl_between_halves(std::span<const Bins> pool) {
  constexpr double kPseudoCount = 0.5;
  std::array<std::array<int, kProjections * kBins>, 2> counts{};
  for (std::size_t i = 0; i < pool.size(); ++i) {
    auto& half = counts[2 * i < pool.size() ? 0 : 1];
    for (int projection = 0; projection < kProjections; ++projection) {
      ++half[projection * kBins + pool[i][projection]];
    }
  }
  double sum = 0;
  for (int bin = 0; bin < kProjections * kBins; ++bin) {
    const double first = counts[0][bin] + kPseudoCount;
    sum += first * std::log(first / (counts[1][bin] + kPseudoCount));
  }
  return sum / (pool.size() / 2.0 + kPseudoCount * kBins);
}

}  // namespace

double gaussian_fit_p_value(const Gaussian& fit, std::span<const ColorPoint> samples,
                            Random& random) {
  constexpr std::size_t kMostSamples = 400;
  constexpr int kResamples = 99;
  const std::size_t count = std::min(samples.size(), kMostSamples);
  std::vector<Bins> pool(2 * count);
  for (std::size_t i = 0; i < count; ++i) {
    pool[i] = bins_of(fit.standardise(samples[i * samples.size() / count]));
    pool[count + i] = bins_of(fit.standardise(fit.draw(random)));
  }
  const double observed = kl_between_halves(pool);
  int as_far = 0;
  for (int trial = 0; trial < kResamples; ++trial) {
    random.shuffle(std::span(pool));
    as_far += kl_between_halves(pool) >= observed ? 1 : 0;
  }
  return (1.0 + as_far) / (kResamples + 1);
}

}  // namespace ocellus
