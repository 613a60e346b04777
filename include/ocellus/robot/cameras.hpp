#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ocellus/robot/profile.hpp"

// The several cameras of one profile. Each is calibrated on its own, as if it were the only one.

namespace ocellus {

inline constexpr int kMostCameras = 8;

/// A camera that was given no name answers to `main`.
[[nodiscard]] std::string_view name_of(const CameraSetup& camera);

/// `front, rear`
[[nodiscard]] std::string camera_names(const Profile& profile);

/// Refuses all but a letter followed by at most 31 letters, digits, `-` and `_`.
[[nodiscard]] Result<> check_camera_name(std::string_view name);

/// As `Profile::camera_at` counts. An empty name means the only camera, or else `main`.
[[nodiscard]] Result<int> camera_index(const Profile& profile, std::string_view name);

/// The profile of one camera alone, with the robot's serial line.
[[nodiscard]] Profile camera_alone(const Profile& profile, int index);
[[nodiscard]] Result<Profile> camera_named(const Profile& profile, std::string_view name);

/// Puts the first camera of `one` in the place of the camera called `name`, or after the others.
[[nodiscard]] Result<Profile> with_camera(std::optional<Profile> profile, Profile one,
                                          std::string_view name);

/// Hands on to a new calibration what no frame can teach: the camera's name and mount, its sensor's
/// settings if the size is the same, the serial line and the other cameras.
void keep_setup(const Profile& before, Profile& calibrated);

/// The same camera with its mount worked into its placement, so that pixels map to the robot frame.
[[nodiscard]] CameraSetup in_robot_frame(CameraSetup camera);

}  // namespace ocellus
