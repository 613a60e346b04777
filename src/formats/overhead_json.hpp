#pragma once

#include "json_entry.hpp"
#include "ocellus/vision/overhead_setup.hpp"

// The `camera.overhead` part of a profile.

namespace ocellus {

[[nodiscard]] OverheadSetup read_overhead(const JsonEntry& entry);
[[nodiscard]] Json overhead_json(const OverheadSetup& overhead);

}  // namespace ocellus
