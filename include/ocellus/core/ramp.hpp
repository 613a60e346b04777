#pragma once

#include <algorithm>

namespace ocellus {

/// A soft test: 0 at `fails`, 1 at `passes`, and a straight line between. Either may be the larger.
[[nodiscard]] constexpr double ramp(double value, double fails, double passes) {
  return std::clamp((value - fails) / (passes - fails), 0.0, 1.0);
}

}  // namespace ocellus
