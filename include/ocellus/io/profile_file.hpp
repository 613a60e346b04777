#pragma once

#include <filesystem>
#include <optional>

#include "ocellus/core/result.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

[[nodiscard]] Result<Profile> load_profile(const std::filesystem::path& path);

/// The profile that saving to `path` would replace, if there is one. It fails where saving would,
/// so that a caller can find that out before doing the work.
[[nodiscard]] Result<std::optional<Profile>> profile_to_replace(const std::filesystem::path& path);

/// Where the version before is kept: `robot.json.bak`.
[[nodiscard]] std::filesystem::path backup_path(const std::filesystem::path& path);

/// Saves atomically and durably. A profile that is there already becomes the backup, and hands on
/// the keys that this version does not know. Any other file with something in it is left alone, and
/// saving fails.
[[nodiscard]] Result<> save_profile(const Profile& profile, const std::filesystem::path& path);

}  // namespace ocellus
