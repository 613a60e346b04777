#pragma once

#include <span>
#include <vector>

#include "ocellus/color/light.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// The light in one frame.
struct FrameLight {
  LogColor level;
  LogColor floor;  ///< The floor's colour, which the level is partly made from.
  /// How much brighter the floor is than the rest. A change of lamps leaves this alone, so its
  /// spread shows how much the view alone moves a reading.
  float floor_excess = 0;
};

/// Parts the readings into the most groups that stand clear of each other, or else leaves them as
/// one. Each group lists places among the readings. A stray reading is in none.
[[nodiscard]] std::vector<std::vector<int>> group_readings(std::span<const FrameLight> readings,
                                                           View view, bool camera_moved);

[[nodiscard]] LogColor mean_level(std::span<const FrameLight> readings, std::span<const int> group,
                                  LogColor FrameLight::* part = &FrameLight::level);

}  // namespace ocellus
