#pragma once

#include "json_entry.hpp"

// The `camera` part of a profile.

namespace ocellus {

[[nodiscard]] CameraSetup read_camera(const JsonEntry& entry, int format);

/// Keeps the keys of `json` that this version does not know.
void write_camera(const CameraSetup& camera, Json& json);

}  // namespace ocellus
