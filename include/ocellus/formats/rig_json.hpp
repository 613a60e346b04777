#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ocellus/robot/rig.hpp"

namespace ocellus {

/// What only live cameras have.
struct LiveState {
  double age = 0;            ///< Seconds since the frame was captured.
  std::int64_t dropped = 0;  ///< Frames so far that were not looked at.
};

/// The line of `scene_json` for a rig's merged scene. With several cameras it says which saw each
/// object, and which are lost.
[[nodiscard]] std::string rig_json(const Scene& scene, std::int64_t frame, std::string_view source,
                                   const Profile& profile, const Rig& rig,
                                   const std::optional<LiveState>& live);

}  // namespace ocellus
