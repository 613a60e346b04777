#include "saddles.hpp"

#include <functional>
#include <numeric>
#include <optional>

namespace ocellus::board {
namespace {

using Smooth = Plane<std::uint16_t>;  // In 256ths of a grey level.

constexpr int kMargin = 4;
constexpr std::size_t kMostSaddles = 2000;

/// The response of a sharp corner whose squares differ by about four grey levels.
constexpr float kFaintest = 200.F * 200.F;

constexpr int kRingPoints = 24;
constexpr double kRingRadius = 2.8;

/// How much of a ring's variance may differ between its opposite sides.
constexpr double kMostLopsided = 0.25;

/// A binomial filter, which is nearly a Gaussian of one pixel.
Smooth smoothed(const Gray& image) {
  const int width = image.width();
  Smooth smooth(image.size());
  std::vector<std::uint16_t> padded(width + 4);
  std::uint16_t* const sums = padded.data() + 2;
  for (int y = 0; y < image.height(); ++y) {
    const auto row = [&](int dy) { return image.row(std::clamp(y + dy, 0, image.height() - 1)); };
    const std::array rows{row(-2), row(-1), row(0), row(1), row(2)};
    for (int x = 0; x < width; ++x) {
      sums[x] = rows[0][x] + rows[4][x] + 4 * (rows[1][x] + rows[3][x]) + 6 * rows[2][x];
    }
    sums[-2] = sums[-1] = sums[0];
    sums[width + 1] = sums[width] = sums[width - 1];
    std::uint16_t* const out = smooth.row(y);
    for (int x = 0; x < width; ++x) {
      out[x] = sums[x - 2] + sums[x + 2] + 4 * (sums[x - 1] + sums[x + 1]) + 6 * sums[x];
    }
  }
  return smooth;
}

/// Minus the Hessian's determinant, which peaks at saddles.
Plane<float> response_of(const Smooth& image) {
  Plane<float> response(image.size());
  for (int y = 1; y + 1 < image.height(); ++y) {
    const std::uint16_t* const above = image.row(y - 1);
    const std::uint16_t* const here = image.row(y);
    const std::uint16_t* const below = image.row(y + 1);
    float* const out = response.row(y);
    for (int x = 1, end = image.width() - 1; x < end; ++x) {
      const float xx = here[x - 1] + here[x + 1] - 2 * here[x];
      const float yy = above[x] + below[x] - 2 * here[x];
      const float xy = 0.25F * (above[x - 1] + below[x + 1] - above[x + 1] - below[x - 1]);
      out[x] = xy * xy - xx * yy;
    }
  }
  return response;
}

std::optional<Vec2> peak_at(const Plane<float>& response, int x, int y) {
  const float peak = response(x, y);
  for (int dy = -1; dy <= 1; ++dy) {
    const float* const row = response.row(y + dy) + x;
    if (std::max({row[-1], row[0], row[1]}) > peak) return std::nullopt;
  }
  const auto offset = [&](float before, float after) {
    return 0.5 * (after - before) / std::max(2 * peak - before - after, 1.F);
  };
  return Vec2{x + offset(response(x - 1, y), response(x + 1, y)),
              y + offset(response(x, y - 1), response(x, y + 1))};
}

/// Around a crossing, opposite sides are alike, and each half turn has one light stretch.
std::optional<std::array<Vec2, 2>> edges_at(const Smooth& image, Vec2 centre) {
  constexpr int kHalf = kRingPoints / 2;
  constexpr double kStep = std::numbers::pi / kHalf;
  static const auto ring = [] {
    std::array<Vec2, kHalf> points;
    for (int i = 0; i < kHalf; ++i) points[i] = kRingRadius * towards(i * kStep);
    return points;
  }();

  std::array<double, kHalf> levels{};
  double lopsided = 0;
  for (int i = 0; i < kHalf; ++i) {
    const double near = sample(image, centre + ring[i]);
    const double far = sample(image, centre - ring[i]);
    levels[i] = near + far;
    lopsided += (near - far) * (near - far);
  }
  const auto [darkest, lightest] = std::ranges::minmax(levels);
  for (double& level : levels) level -= (darkest + lightest) / 2;
  const double even = std::inner_product(levels.begin(), levels.end(), levels.begin(), 0.0);
  if (lopsided >= kMostLopsided * (even + lopsided)) return std::nullopt;

  std::array<double, 2> angles{};  // Into the light, and out of it.
  int crossings = 0;
  for (int i = 0; i < kHalf; ++i) {
    const double next = levels[(i + 1) % kHalf];
    if ((levels[i] > 0) == (next > 0)) continue;
    angles[next > 0 ? 0 : 1] = (i + levels[i] / (levels[i] - next)) * kStep;
    ++crossings;
  }
  if (crossings != 2) return std::nullopt;
  if (angles[1] < angles[0]) angles[1] += std::numbers::pi;
  return std::array{towards(angles[0]), towards(angles[1])};
}

}  // namespace

std::vector<Saddle> find_saddles(const Pyramid& pyramid, int level) {
  const Smooth image = smoothed(pyramid[level]);
  const Plane<float> response = response_of(image);
  std::vector<Saddle> saddles;
  for (int y = kMargin; y < image.height() - kMargin; ++y) {
    for (int x = kMargin; x < image.width() - kMargin; ++x) {
      if (response(x, y) < kFaintest) continue;
      const auto peak = peak_at(response, x, y);
      const auto edges = peak ? edges_at(image, *peak) : std::nullopt;
      if (edges) saddles.push_back({from_level(*peak, level), *edges, std::sqrt(response(x, y))});
    }
  }
  std::ranges::stable_sort(saddles, std::greater{}, &Saddle::strength);
  saddles.resize(std::min(saddles.size(), kMostSaddles));
  return saddles;
}

}  // namespace ocellus::board
