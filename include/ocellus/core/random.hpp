#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace ocellus {

/// Seeded random numbers (SplitMix64). The standard distributions differ between libraries, and a
/// seed must give the same result everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

  /// In [low, high).
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(bits() >> 11U) * 0x1p-53;
  }

  /// In [0, count).
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits() % count); }

  double normal(double mean = 0, double sigma = 1) {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return mean + sigma * radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class T>
  void shuffle(std::span<T> items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace ocellus
