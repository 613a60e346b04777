#pragma once

#include "ocellus/drive/learn.hpp"

namespace ocellus {

struct Correlation {
  std::vector<LagCorrelation> curve;  ///< Over the lags that a latency can have.
  double peak = 0;                    ///< Its lag.
};

/// Correlates the input with the velocity that is seen. A position would trail by a quarter of a
/// period more. Its refusals are those of `fit_response`.
[[nodiscard]] Result<Correlation> correlate(std::span<const DriveLog> logs, DriveInput input);

/// Refuses a log whose poses and inputs, which it must have, are too far apart for any latency.
[[nodiscard]] Result<> check_clocks(const DriveLog& log, DriveInput input);

/// The first log's name, and how many more there are.
[[nodiscard]] std::string names_of(std::span<const DriveLog> logs);

}  // namespace ocellus
