#pragma once

#include <concepts>
#include <numbers>

namespace ocellus {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kDegree = kPi / 180;

template <std::floating_point Real>
[[nodiscard]] constexpr Real squared(Real value) {
  return value * value;
}

}  // namespace ocellus
