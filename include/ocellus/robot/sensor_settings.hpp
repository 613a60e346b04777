#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace ocellus {

/// A number, a word such as a pixel format, or a list such as a window. A switch is 0 or 1.
using SensorValue = std::variant<double, std::string, std::vector<double>>;

/// How the sensor was set while the colours were learned. They hold under no other settings.
struct SensorSettings {
  std::string driver;  ///< `v4l2`, `gstreamer`, `picamera2`, `openmv` or `maix`.
  std::map<std::string, SensorValue> values;  ///< In the driver's own names and units.

  friend bool operator==(const SensorSettings&, const SensorSettings&) = default;
};

}  // namespace ocellus
