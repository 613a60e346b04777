#pragma once

#include "json_entry.hpp"
#include "ocellus/robot/serial_setup.hpp"

// The `serial` part of a profile.

namespace ocellus {

[[nodiscard]] SerialSetup read_serial(const JsonEntry& entry);
[[nodiscard]] Json serial_json(const SerialSetup& serial);

}  // namespace ocellus
