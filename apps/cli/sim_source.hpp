#pragma once

#include <cstdint>
#include <string_view>

#include "ocellus/io/frame_source.hpp"

namespace ocellus::cli {

inline constexpr std::string_view kSimSource = "sim:";

/// The frames that the robot's camera takes in one trial of a scenario, for at most `seconds` of
/// simulated time. `source` is like `sim:waypoints`.
[[nodiscard]] Result<FrameSource> open_sim(std::string_view source, std::uint64_t seed,
                                           double seconds, int threads);

}  // namespace ocellus::cli
