#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace ocellus {

/// The value that a `share` of the values, from 0 to 1, lie below. It is 0 if there are none.
[[nodiscard]] inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const auto count = static_cast<double>(values.size());
  const auto rank =
      values.begin() + static_cast<std::ptrdiff_t>(std::min(count - 1, share * count));
  std::ranges::nth_element(values, rank);
  return *rank;
}

[[nodiscard]] inline double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

}  // namespace ocellus
