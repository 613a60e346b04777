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

// The same three for one of a profile's cameras, as `camera_index` takes its name.

[[nodiscard]] Result<Profile> load_camera(const std::filesystem::path& path, std::string_view name);

/// Nothing if the profile has no such camera yet.
[[nodiscard]] Result<std::optional<Profile>> camera_to_replace(const std::filesystem::path& path,
                                                               std::string_view name);

/// The file's other cameras stay as they are.
[[nodiscard]] Result<> save_camera(const Profile& camera, const std::filesystem::path& path,
                                   std::string_view name);

[[nodiscard]] Result<DriveModel> load_drive(const std::filesystem::path& path);

/// All else in the file stays as it is, and so do the parts of its driving that `learned` lacks.
[[nodiscard]] Result<> save_drive(const DriveModel& learned, const std::filesystem::path& path);

/// The settings in the `sensor.json` of a folder of frames, if it has one.
[[nodiscard]] Result<std::optional<SensorSettings>> load_sensor(
    const std::filesystem::path& folder);

}  // namespace ocellus
