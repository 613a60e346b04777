#pragma once

#include <optional>
#include <span>

#include "ocellus/color/light.hpp"

// How the light moved from one frame to the next, from the same probes in both. Most of them show
// the same paint twice even while the robot turns, so it needs no knowledge of what they show.
namespace ocellus {

/// Probes are given in whole blocks, up to a limit.
inline constexpr std::size_t kProbeBlock = 16;
inline constexpr std::size_t kMostPairedProbes = 192;

struct RoughChange {
  LogColor shift;     ///< It understates a large one.
  float turmoil = 0;  ///< How far the probes have moved either way, against their levels.
};

/// Quick enough for every frame.
[[nodiscard]] RoughChange rough_change(std::span<const Rgb> before, std::span<const Rgb> now);

/// The shift that most of the frame agrees on, if there is one. A shadow or a shirt moves only a
/// part, and what covers the lens moves each paint another way.
[[nodiscard]] std::optional<LogColor> agreed_shift(std::span<const Rgb> before,
                                                   std::span<const Rgb> now);

}  // namespace ocellus
