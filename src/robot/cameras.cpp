#include "ocellus/robot/cameras.hpp"

#include <algorithm>
#include <utility>

namespace ocellus {
namespace {

constexpr std::string_view kUnnamed = "main";

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

std::string_view name_of(const CameraSetup& camera) {
  return camera.name.empty() ? kUnnamed : camera.name;
}

std::string camera_names(const Profile& profile) {
  std::string names(name_of(profile.camera));
  for (const Profile& other : profile.other_cameras) {
    names.append(", ").append(name_of(other.camera));
  }
  return names;
}

Result<> check_camera_name(std::string_view name) {
  constexpr std::size_t kLongest = 32;
  const auto fits = [](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '-' || c == '_';
  };
  if (!name.empty() && name.size() <= kLongest && is_letter(name.front()) &&
      std::ranges::all_of(name, fits)) {
    return {};
  }
  return fail("bad_name",
              "a camera's name is a letter and then letters, digits, - or _, {} at most, as in "
              "'front'",
              kLongest);
}

Result<int> camera_index(const Profile& profile, std::string_view name) {
  if (name.empty() && profile.camera_count() == 1) return 0;
  for (int index = 0; index < profile.camera_count(); ++index) {
    if (name_of(profile.camera_at(index).camera) == (name.empty() ? kUnnamed : name)) return index;
  }
  if (name.empty()) {
    return fail("which_camera", "the profile has several cameras ({}); name one with --camera",
                camera_names(profile));
  }
  return fail("no_camera", "the profile has no camera '{}', only {}", name, camera_names(profile));
}

Profile camera_alone(const Profile& profile, int index) {
  Profile alone = profile.camera_at(index);
  alone.other_cameras.clear();
  alone.serial = profile.serial;
  alone.drive = profile.drive;
  return alone;
}

Result<Profile> camera_named(const Profile& profile, std::string_view name) {
  return camera_index(profile, name).map([&](int index) { return camera_alone(profile, index); });
}

Result<Profile> with_camera(std::optional<Profile> profile, Profile one, std::string_view name) {
  if (!name.empty()) {
    if (const Result<> sound = check_camera_name(name); !sound) return fail(sound.error());
    one.camera.name = name;
  }
  one.other_cameras.clear();
  if (!profile) return one;
  if (one.drive) profile->drive = std::exchange(one.drive, std::nullopt);
  if (profile->drive && !profile->has_camera()) {
    one.drive = std::move(profile->drive);
    if (!one.serial) one.serial = profile->serial;
    return one;
  }

  const Result<int> index = camera_index(*profile, name);
  if (!index && name.empty()) return fail(index.error());
  if (!index && profile->camera_count() == kMostCameras) {
    return fail("too_many_cameras", "a profile holds at most {} cameras", kMostCameras);
  }
  if (index) one.camera.name = profile->camera_at(*index).camera.name;
  if (one.serial) profile->serial = std::exchange(one.serial, std::nullopt);
  if (index == 0) {
    one.serial = profile->serial;
    one.drive = std::move(profile->drive);
    one.other_cameras = std::move(profile->other_cameras);
    return one;
  }
  (index ? profile->other_cameras[*index - 1] : profile->other_cameras.emplace_back()) =
      std::move(one);
  return *std::move(profile);
}

void keep_setup(const Profile& before, Profile& calibrated) {
  CameraSetup& camera = calibrated.camera;
  camera.name = before.camera.name;
  camera.mount = before.camera.mount;
  if (camera.size == before.camera.size) camera.sensor = before.camera.sensor;
  calibrated.serial = before.serial;
  calibrated.drive = before.drive;
  calibrated.other_cameras = before.other_cameras;
}

CameraSetup in_robot_frame(CameraSetup camera) {
  if (!camera.placement || camera.mount == Mount{}) return camera;
  const Mount mount = std::exchange(camera.mount, {});
  const Mat3 turn = rotation({0, 0, mount.heading});
  Mounting& mounting = camera.placement->mounting;
  mounting = {turn * mounting.position + Vec3{mount.position.x, mount.position.y, 0},
              turn * mounting.axes};
  return camera;
}

}  // namespace ocellus
