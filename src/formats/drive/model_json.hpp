#pragma once

#include "json_entry.hpp"
#include "ocellus/drive/model.hpp"

// The `drive` part of a profile.

namespace ocellus {

[[nodiscard]] DriveModel read_drive(const JsonEntry& entry);

/// Keys that this version does not know stay in `json`.
void write_drive(const DriveModel& model, Json& json);

}  // namespace ocellus
