#pragma once

#include <string>
#include <string_view>

#include "ocellus/core/result.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

/// Goes up only when older programs would misread a profile. A new key does not need it.
inline constexpr int kProfileFormat = 4;

/// A profile as the JSON file of docs/files.md. If it replaces the profile `earlier`, it keeps the
/// keys of that file that this version does not know, and its driving if `profile` has none.
[[nodiscard]] std::string to_json(const Profile& profile, std::string_view earlier = {});

/// Refuses, by `file_name` and key, a profile that is damaged, inconsistent or of a newer format.
[[nodiscard]] Result<Profile> parse_profile(std::string_view json, std::string_view file_name);

/// A `sensor.json`, which is the same as a profile's `camera.sensor`.
[[nodiscard]] std::string to_json(const SensorSettings& sensor);
[[nodiscard]] Result<SensorSettings> parse_sensor(std::string_view json,
                                                  std::string_view file_name);

}  // namespace ocellus
