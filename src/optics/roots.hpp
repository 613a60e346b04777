#pragma once

#include <cmath>
#include <optional>

namespace ocellus {

/// Where `miss` rises through zero between `low` and `high`, to within `tolerance` of zero; nothing
/// if it does not, or only jumps over it. This is the Illinois variant of false position.
template <class Miss>
std::optional<double> rising_root(Miss miss, double low, double high, double tolerance = 1e-12) {
  double below = miss(low);
  double above = miss(high);
  if (std::abs(below) <= tolerance) return low;
  if (std::abs(above) <= tolerance) return high;
  if (const bool brackets = below < 0 && above > 0; !brackets) return std::nullopt;

  double last = 0;
  for (int i = 0; i < 100; ++i) {
    const double guess = low + (high - low) * below / (below - above);
    const double value = miss(guess);
    if (std::abs(value) <= tolerance) return guess;
    if (value * last > 0) (value < 0 ? above : below) /= 2;
    (value < 0 ? low : high) = guess;
    (value < 0 ? below : above) = value;
    last = value;
  }
  return std::nullopt;
}

}  // namespace ocellus
