#include "bands.hpp"

#include <algorithm>
#include <cmath>

#include "ocellus/vision/floor_outline.hpp"

namespace ocellus::flicker {
namespace {

using Slopes = Bands::Slopes;
constexpr int kSteps = Bands::kSteps;
constexpr int kColumns = 20;
using ByStep = std::array<float, kSteps>;

constexpr float kLeastDepth = 0.04F;
// In cycles down the frame. Fewer pass for a lamp's pool of light.
constexpr float kFewestCycles = 1.5F;
constexpr float kCycleStep = 0.125F;
constexpr int kFrequencies = 29;

float cycles_of(int frequency) {
  return kFewestCycles + kCycleStep * static_cast<float>(frequency);
}

float dot(const ByStep& a, const ByStep& b) {
  // A sum for each lane lets the compiler use vectors.
  std::array<float, 4> sums{};
  for (int i = 0; i < kSteps; i += 4) {
    for (int lane = 0; lane < 4; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  return sums[0] + sums[1] + sums[2] + sums[3];
}

// Takes out the mean and the trend, which are what vignetting and uneven lamps put into slopes.
ByStep detrended(ByStep values) {
  const auto offset = [](int i) { return static_cast<float>(i) - (kSteps - 1) / 2.0F; };
  float mean = 0;
  float trend = 0;
  for (int i = 0; i < kSteps; ++i) {
    mean += values[i] / kSteps;
    trend += values[i] * offset(i) * (12.0F / (kSteps * (kSteps * kSteps - 1)));
  }
  for (int i = 0; i < kSteps; ++i) values[i] -= mean + trend * offset(i);
  return values;
}

// The cosine and the sine of each frequency, detrended.
const auto kWaves = [] {
  std::array<std::array<ByStep, 2>, kFrequencies> waves{};
  for (int frequency = 0; auto& [cosine, sine] : waves) {
    for (int i = 0; i < kSteps; ++i) {
      cosine[i] = std::cos(kTurn * cycles_of(frequency) * (i - (kSteps - 1) / 2.0F) / kSteps);
      sine[i] = std::sin(kTurn * cycles_of(frequency) * (i - (kSteps - 1) / 2.0F) / kSteps);
    }
    // One is even and the other odd, so they stay at right angles.
    cosine = detrended(cosine);
    sine = detrended(sine);
    ++frequency;
  }
  return waves;
}();

struct Fit {
  int frequency = 0;
  float share = 0;  // Of the variance.
  float cosine = 0;
  float sine = 0;

  [[nodiscard]] ByStep slopes() const {
    ByStep model;
    for (int i = 0; i < kSteps; ++i) {
      model[i] = cosine * kWaves[frequency][0][i] + sine * kWaves[frequency][1][i];
    }
    return model;
  }
};

ByStep means_of(const Slopes& a, const Slopes& b) {
  // A row with hardly a usable pixel counts as flat.
  constexpr float kDoubt = 0.5F;
  ByStep means;
  for (int i = 0; i < kSteps; ++i) {
    means[i] = (a.sums[i] + b.sums[i]) / (a.weights[i] + b.weights[i] + kDoubt);
  }
  return detrended(means);
}

Fit best_fit(const ByStep& slopes) {
  const float energy = dot(slopes, slopes) + 1e-9F;
  Fit best;
  for (int frequency = 0; frequency < kFrequencies; ++frequency) {
    const auto& [cosine, sine] = kWaves[frequency];
    const float even = dot(slopes, cosine);
    const float odd = dot(slopes, sine);
    Fit fit{frequency, 0, even / dot(cosine, cosine), odd / dot(sine, sine)};
    fit.share = (fit.cosine * even + fit.sine * odd) / energy;
    if (fit.share > best.share) best = fit;
  }
  return best;
}

// The horizon and level lines leave spikes in a few rows, so residuals are cut down to the usual
// size. The edges of stripes are such spikes too, and nothing is left of them.
Fit robust_fit(const ByStep& slopes, int rounds) {
  constexpr float kUsualMedians = 2;
  Fit fit;
  for (int round = 0; round < rounds; ++round) {
    ByStep model = fit.slopes();
    ByStep sizes;
    for (int i = 0; i < kSteps; ++i) sizes[i] = std::abs(slopes[i] - model[i]);
    std::ranges::nth_element(sizes, sizes.begin() + kSteps / 2);
    const float limit = kUsualMedians * sizes[kSteps / 2];
    for (int i = 0; i < kSteps; ++i) model[i] += std::clamp(slopes[i] - model[i], -limit, limit);
    fit = best_fit(detrended(model));
  }
  return fit;
}

float depth_of(const Fit& fit) {
  return std::hypot(fit.cosine, fit.sine) /
         (2 * std::sin(kTurn / 2 * cycles_of(fit.frequency) / kSteps));
}

// Whether a part of the frame has the wave too, if there is enough of it to tell.
bool agrees(const Slopes& part, const Fit& fit, float least_weight) {
  const ByStep model = fit.slopes();
  const float amplitude = std::hypot(fit.cosine, fit.sine);
  float along = 0;
  float length = 0;
  float weight = 0;
  for (int i = 0; i < kSteps; ++i) {
    const float expected = part.weights[i] * model[i];
    const float limit = part.weights[i] * amplitude;
    along += std::clamp(part.sums[i], expected - limit, expected + limit) * model[i];
    length += expected * model[i];
    weight += part.weights[i];
  }
  return weight < least_weight || along > 0.5F * length;
}

}  // namespace

void Bands::add(const ImageView& frame, const LabelImage& grid, Label floor) {
  if (hopeless_) return;
  const auto [width, height] = frame.size;
  const auto x_of = [=](int column) { return (2 * column + 1) * width / (2 * kColumns); };
  const auto y_of = [=](int i) { return (i * (height - 1) + kSteps / 2) / kSteps; };
  std::array<std::array<float, kSteps + 1>, kColumns> levels;
  rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
    for (int i = 0; i <= kSteps; ++i) {
      const Row row(frame, y_of(i));
      for (int c = 0; c < kColumns; ++c) levels[c][i] = level_at(row, x_of(c), frame.range);
    }
  });
  ByStep stretch;  // The rows are not quite evenly spaced.
  for (int i = 0; i < kSteps; ++i) {
    stretch[i] = (height - 1.0F) / kSteps / static_cast<float>(std::max(y_of(i + 1) - y_of(i), 1));
  }

  const int step = FloorOutline::step_for(frame.size);
  for (int c = 0; c < kColumns; ++c) {
    constexpr float kEdge = 0.3F;
    ByStep slopes;
    ByStep weights;
    Slopes& side = c < kColumns / 2 ? left_ : right_;
    for (int i = 0; i < kSteps; ++i) {
      slopes[i] = stretch[i] * change(levels[c][i], levels[c][i + 1]);
      const float off = (slopes[i] - expected_[i]) / kEdge;
      const float smooth = std::max(1 - off * off, 0.0F);
      weights[i] = follows_light(0.5F * (levels[c][i] + levels[c][i + 1])) ? smooth * smooth : 0;
      side.sums[i] += weights[i] * slopes[i];
      side.weights[i] += weights[i];
    }
    for (int i = 0; count_ > 0 && !grid.empty() && i < kSteps; ++i) {
      if (grid(std::min(x_of(c) / step, grid.width() - 1),
               std::min(y_of(i) / step, grid.height() - 1)) == floor)
        continue;
      off_floor_.sums[i] += weights[i] * slopes[i];
      off_floor_.weights[i] += weights[i];
    }
  }
  if (count_++ > 0) return;
  // The first frame only says whether to go on, and where the slopes of the others should lie.
  const Fit fit = robust_fit(means_of(left_, right_), 1);
  expected_ = fit.slopes();
  left_ = right_ = {};
  hopeless_ = fit.share < 0.3F || depth_of(fit) < 0.6F * kLeastDepth;
}

std::optional<Wave> Bands::wave() const {
  if (hopeless_) return std::nullopt;
  const Fit fit = robust_fit(means_of(left_, right_), 4);
  const float enough = 0.05F * kSteps * kColumns * (kFrames - 1);
  // A ceiling, a wall and a floor can make two cycles by themselves.
  const float least_share = cycles_of(fit.frequency) > 2.1F ? 0.75F : 0.9F;
  if (fit.share < least_share || depth_of(fit) < kLeastDepth || !agrees(left_, fit, 0) ||
      !agrees(right_, fit, 0) || !agrees(off_floor_, fit, enough)) {
    return std::nullopt;
  }
  return Wave{.depth = depth_of(fit), .per_height = cycles_of(fit.frequency)};
}

}  // namespace ocellus::flicker
