#pragma once

#include <filesystem>
#include <functional>

#include "ocellus/formats/drive_files.hpp"

namespace ocellus {

/// Reads a CSV file, an SSL log or a recording, which it tells by their content. `on_note` is told
/// of parts that were damaged or cut off.
[[nodiscard]] Result<std::vector<LoggedRobot>> load_drive_log(
    const std::filesystem::path& path, const std::function<void(const Problem&)>& on_note);

}  // namespace ocellus
