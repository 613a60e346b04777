#pragma once

#include <string>
#include <string_view>

#include "ocellus/formats/color_export.hpp"

// The scripts that go with the module for OpenMV and Maix cameras. `board` is one of those two.

namespace ocellus {

/// Sends a packet for each frame. It holds nothing from the profile, so it outlasts recalibration.
[[nodiscard]] std::string main_script(ColorFormat board, std::string_view module_name);

/// Locks the sensor, and then prints frames for a `CaptureReader`, or saves them on the camera.
[[nodiscard]] std::string capture_script(ColorFormat board, bool to_drive);

enum class ModuleOrigin { kExported, kEdited, kForeign };

/// Whether a file is an exported module, and as it was written. Line ends do not count.
[[nodiscard]] ModuleOrigin origin_of_module(std::string_view text);

}  // namespace ocellus
