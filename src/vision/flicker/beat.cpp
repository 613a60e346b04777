#include "beat.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include "ocellus/vision/floor_outline.hpp"

namespace ocellus::flicker {
namespace {

using ByRow = Burst::ByRow;
using Complex = std::complex<float>;
constexpr int kFrameSteps = Burst::kFrames - 1;

constexpr float kLeastBeatDepth = 0.025F;
constexpr int kMostCycles = 5;  // Down a frame: 120 Hz, read out in 40 ms.

float median_of(float a, float b, float c, float d, float e) {
  const float low = std::max(std::min(a, b), std::min(c, d));
  const float high = std::min(std::max(a, b), std::max(c, d));
  return std::max(std::min(low, high), std::min(std::max(low, high), e));
}

float sum_of(const ByRow& values) { return std::accumulate(values.begin(), values.end(), 0.0F); }

// What a wave of known frequencies and phase explains.
struct BeatFit {
  float amplitude = 0;
  float steadiness = 0;  // How nearly every frame has that amplitude, up to 1.
  float share = 0;       // Of all the variance.
};

}  // namespace

// How each row's level changes from frame to frame. Texture and slow drift drop out of these, and
// a step of the light is one spike, which no wave fits.
struct Burst::Changes {
  std::array<ByRow, kFrameSteps> values{};
  std::array<int, kFrameSteps> tick{};
  int count = 0;
  ByRow place{};  // Of each row, as a share of the height.
  float energy = 0;

  // Each row's Fourier coefficient, as real and imaginary parts.
  [[nodiscard]] std::array<ByRow, 2> spectrum(float per_frame) const {
    const Complex turn = std::polar(1.0F, -kTurn * per_frame);
    std::array<ByRow, 2> sums{};
    Complex phase = 1;
    for (int t = 0, now = 0; t < count; ++t) {
      for (; now < tick[t]; ++now) phase *= turn;
      for (int r = 0; r < kRows; ++r) {
        sums[0][r] += values[t][r] * phase.real();
        sums[1][r] += values[t][r] * phase.imag();
      }
    }
    return sums;
  }

  // The strongest frequency in time, and about the share of the variance that it has.
  [[nodiscard]] std::pair<float, float> strongest() const {
    constexpr int kDivisions = 48;
    std::pair<float, float> best;
    for (auto i = static_cast<int>(kSlowest * kDivisions); i <= kDivisions / 2; ++i) {
      const float per_frame = static_cast<float>(i) / kDivisions;
      const auto [real, imaginary] = spectrum(per_frame);
      ByRow power;
      for (int r = 0; r < kRows; ++r) power[r] = real[r] * real[r] + imaginary[r] * imaginary[r];
      const float share = 2 * sum_of(power) / (energy * static_cast<float>(count));
      if (share > best.second) best = {per_frame, share};
    }
    return best;
  }

  // Fills in the wave's slope down the frame, and returns its phase.
  float align(Wave& wave) const {
    constexpr int kFineness = 10;
    const auto [real, imaginary] = spectrum(wave.per_frame);
    std::array<Complex, 2 * kMostCycles * kFineness + 1> sums{};
    for (int r = 0; r < kRows; ++r) {
      const Complex turn = std::polar(1.0F, -kTurn * place[r] / kFineness);
      Complex term =
          Complex(real[r], imaginary[r]) * std::polar(1.0F, kTurn * place[r] * kMostCycles);
      for (Complex& sum : sums) sum += std::exchange(term, term * turn);
    }
    const auto best =
        std::ranges::max_element(sums, {}, [](Complex sum) { return std::norm(sum); });
    wave.per_height = static_cast<float>(best - sums.begin()) / kFineness - kMostCycles;
    return std::arg(*best);
  }

  [[nodiscard]] BeatFit fit(const Wave& wave, float phase) const {
    std::array<Complex, kRows> down;
    for (int r = 0; r < kRows; ++r) down[r] = std::polar(1.0F, kTurn * wave.per_height * place[r]);
    constexpr float kTiny = 1e-9F;
    float along = 0;
    float length = kTiny;
    float by_frame = kTiny;
    for (int t = 0; t < count; ++t) {
      const Complex now =
          std::polar(1.0F, phase + kTurn * wave.per_frame * static_cast<float>(tick[t]));
      float frame_along = 0;
      float frame_length = kTiny;
      for (int r = 0; r < kRows; ++r) {
        const float model = (now * down[r]).real();
        frame_along += model * values[t][r];
        frame_length += model * model;
      }
      along += frame_along;
      length += frame_length;
      by_frame += frame_along * frame_along / frame_length;
    }
    const float explained = along * along / length;
    return {along / length, explained / by_frame, explained / (energy + kTiny)};
  }
};

void Burst::choose(const ImageView& frame, const LabelImage& grid, Label floor,
                   Probes& probes) const {
  const int step = FloorOutline::step_for(frame.size);
  const bool on_floor = &probes == &on_floor_;
  int found = 0;
  rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
    for (int r = 0; r < kRows; ++r) {
      const int j = (2 * r + 1) * grid.height() / (2 * kRows);
      const Row row(frame, j * step + step / 2);
      constexpr int kMostTried = 20;
      const int tried = std::min(grid.width(), kMostTried);
      std::array<int, kMostTried> columns;
      int count = 0;
      for (int k = 0; k < tried; ++k) {
        const int i = (2 * k + 1) * grid.width() / (2 * tried);
        columns[count] = i * step + step / 2;
        count += on_floor ? grid(i, j) == floor
                          : grid(i, j) != floor &&
                                follows_light(level_at(row, columns[count], frame.range));
      }
      if (count < kInRow) continue;
      probes.y[found] = j * step + step / 2;
      for (int k = 0; k < kInRow; ++k)
        probes.x[found][k] = columns[(2 * k + 1) * count / (2 * kInRow)];
      ++found;
    }
  });
  probes.usable = found >= kRows / 4;
  // Rows that have too few pixels give way to other pixels of those that have enough.
  for (int r = found; probes.usable && r < kRows; ++r) {
    probes.y[r] = std::min(probes.y[r - found] + 1, frame.size.height - 1);
    probes.x[r] = probes.x[r - found];
  }
}

void Burst::begin(const ImageView& frame, const LabelImage& grid, Label floor) {
  count_ = 0;
  height_ = frame.size.height;
  on_floor_.usable = elsewhere_.usable = false;
  if (grid.empty()) return;
  choose(frame, grid, floor, on_floor_);
  choose(frame, grid, floor, elsewhere_);
}

void Burst::add(const ImageView& frame, double time) {
  rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
    for (Probes* probes : {&on_floor_, &elsewhere_}) {
      for (int r = 0; probes->usable && r < kRows; ++r) {
        const Row row(frame, probes->y[r]);
        for (int k = 0; k < kInRow; ++k) {
          probes->levels[count_][k][r] = level_at(row, probes->x[r][k], frame.range);
        }
      }
    }
  });
  times_[count_++] = time;
}

std::array<int, Burst::kFrames> Burst::ticks() const {
  constexpr double kLongestGap = 8;
  std::array<double, kFrameSteps> gaps;
  for (int t = 0; t < kFrameSteps; ++t) gaps[t] = times_[t + 1] - times_[t];
  std::array<double, kFrameSteps> sorted = gaps;
  std::ranges::nth_element(sorted, sorted.begin() + kFrameSteps / 2);
  const double usual = sorted[kFrameSteps / 2];
  std::array<int, kFrames> ticks{};
  for (int t = 0; t < kFrameSteps; ++t) {
    const double frames = usual > 0 && gaps[t] > usual ? std::min(gaps[t] / usual, kLongestGap) : 1;
    ticks[t + 1] = ticks[t] + static_cast<int>(std::lrint(frames));
  }
  return ticks;
}

double Burst::period() const {
  return std::max(0.0, times_.back() - times_.front()) / ticks().back();
}

Burst::Changes Burst::changes_of(const Probes& probes) const {
  const std::array<int, kFrames> all = ticks();
  Changes changes;
  ByRow energy{};
  for (int t = 0; t < kFrameSteps; ++t) {
    if (all[t + 1] - all[t] > 1) continue;
    for (int r = 0; r < kRows; ++r) {
      const auto of = [&](int k) {
        return change(probes.levels[t][k][r], probes.levels[t + 1][k][r]);
      };
      // The median passes over a line or a robot that crosses some of the pixels.
      const float value = median_of(of(0), of(1), of(2), of(3), of(4));
      changes.values[changes.count][r] = value;
      energy[r] += value * value;
    }
    changes.tick[changes.count++] = all[t];
  }
  changes.energy = sum_of(energy);
  for (int r = 0; r < kRows; ++r) changes.place[r] = static_cast<float>(probes.y[r]) / height_;
  return changes;
}

std::optional<Wave> Burst::wave() const {
  constexpr float kLeastShare = 0.3F;
  constexpr float kSteady = 0.7F;
  constexpr float kPlain = 0.9F;
  // Deep flicker can take the floor out of its class.
  const Probes& probes = on_floor_.usable ? on_floor_ : elsewhere_;
  if (!probes.usable) return std::nullopt;
  const Changes changes = changes_of(probes);
  if (changes.count < 2 * kFrameSteps / 3 ||
      changes.energy < 0.4F * kLeastBeatDepth * kLeastBeatDepth * kRows * changes.count) {
    return std::nullopt;
  }
  const auto [per_frame, share] = changes.strongest();
  if (share < kLeastShare) return std::nullopt;

  Wave wave{.per_frame = per_frame};
  const float phase = changes.align(wave);
  const BeatFit fit = changes.fit(wave, phase);
  wave.depth = fit.amplitude / (2 * std::sin(kTurn / 2 * per_frame));
  if (wave.depth < kLeastBeatDepth || fit.share < kLeastShare || fit.steadiness < kSteady) {
    return std::nullopt;
  }
  // Stripes that roll past make a wave too, but only on the floor.
  if (elsewhere_.usable &&
      changes_of(elsewhere_).fit(wave, phase).amplitude < 0.35F * fit.amplitude) {
    return std::nullopt;
  }
  wave.beyond_doubt = fit.steadiness > kPlain && fit.share > 2 * kLeastShare;
  return wave;
}

}  // namespace ocellus::flicker
