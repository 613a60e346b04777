#pragma once

#include <optional>

namespace ocellus {

/// The line to the robot's microcontroller.
struct SerialSetup {
  std::optional<int> uart;  ///< The port's number on an OpenMV or Maix camera.
  int baud = 115200;

  friend bool operator==(const SerialSetup&, const SerialSetup&) = default;
};

}  // namespace ocellus
