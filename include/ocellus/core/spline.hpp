#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace ocellus {

/// The share of each control point in a uniform cubic B-spline, at one place along it.
struct SplineWeights {
  std::size_t first = 0;  ///< Only this control point and the next three count.
  std::array<double, 4> shares{};

  /// `along` runs from 0 to 1. There are at least four control points.
  SplineWeights(double along, std::size_t points) {
    const double spans = static_cast<double>(points - 3);
    first = static_cast<std::size_t>(std::clamp(along * spans, 0.0, spans - 1));
    const double t = along * spans - static_cast<double>(first);
    const double s = 1 - t;
    shares = {s * s * s / 6, (3 * t * t * t - 6 * t * t + 4) / 6,
              (3 * s * s * s - 6 * s * s + 4) / 6, t * t * t / 6};
  }

  [[nodiscard]] double of(std::span<const double> points) const {
    return shares[0] * points[first] + shares[1] * points[first + 1] +
           shares[2] * points[first + 2] + shares[3] * points[first + 3];
  }
};

[[nodiscard]] inline double spline_at(std::span<const double> points, double along) {
  return SplineWeights(along, points.size()).of(points);
}

}  // namespace ocellus
