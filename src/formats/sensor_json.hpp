#pragma once

#include "json_entry.hpp"
#include "ocellus/robot/sensor_settings.hpp"

// The `camera.sensor` part of a profile.

namespace ocellus {

[[nodiscard]] SensorSettings read_sensor(const JsonEntry& entry);
[[nodiscard]] Json sensor_json(const SensorSettings& sensor);

}  // namespace ocellus
