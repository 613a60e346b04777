#pragma once

#include <filesystem>

#include "ocellus/formats/color_export.hpp"

namespace ocellus::cli {

/// Writes the module for an OpenMV or Maix camera and a main script beside it, and loses no code of
/// the team's own. Adds to the export's files and problems.
[[nodiscard]] Result<> write_camera_files(const std::filesystem::path& path, ColorFormat board,
                                          const Field& field, Export& made);

}  // namespace ocellus::cli
