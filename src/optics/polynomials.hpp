#pragma once

#include <array>
#include <cstddef>
#include <span>

// Polynomials, as their coefficients from the constant term up.

namespace ocellus {

struct ValueAndSlope {
  double value = 0;
  double slope = 0;
};

[[nodiscard]] inline ValueAndSlope evaluate(std::span<const double> terms, double x) {
  ValueAndSlope at;
  for (std::size_t i = terms.size(); i-- > 0;) {
    at = {at.value * x + terms[i], at.slope * x + at.value};
  }
  return at;
}

/// A Bezier curve lies between its control points, so halving it soon settles its sign.
template <std::size_t N>
[[nodiscard]] bool bezier_is_positive(std::array<double, N> points, int halvings_left = 24) {
  if (!(points.front() > 0 && points.back() > 0)) return false;
  bool all_positive = true;
  for (const double point : points) all_positive = all_positive && point > 0;
  if (all_positive || halvings_left == 0) return all_positive;

  std::array<double, N> first_half{};
  for (std::size_t round = 0; round < N; ++round) {
    first_half[round] = points[0];
    for (std::size_t i = 0; i + round + 1 < N; ++i) points[i] = (points[i] + points[i + 1]) / 2;
  }
  return bezier_is_positive(first_half, halvings_left - 1) &&
         bezier_is_positive(points, halvings_left - 1);
}

/// Whether a polynomial is above zero all the way from 0 to `end`.
template <std::size_t N>
[[nodiscard]] bool stays_positive(std::array<double, N> terms, double end) {
  double power = 1;
  double lower_bound = terms[0];
  for (std::size_t i = 1; i < N; ++i) {
    power *= end;
    terms[i] *= power;
    if (!(terms[i] >= 0)) lower_bound += terms[i];
  }
  if (lower_bound > 0) return true;

  // To the control points of the same curve.
  double binomial = 1;
  for (std::size_t i = 1; i < N; ++i) {
    binomial *= static_cast<double>(N - i) / static_cast<double>(i);
    terms[i] /= binomial;
  }
  for (std::size_t round = 1; round < N; ++round) {
    for (std::size_t i = N - 1; i >= round; --i) terms[i] += terms[i - 1];
  }
  return bezier_is_positive(terms);
}

}  // namespace ocellus
