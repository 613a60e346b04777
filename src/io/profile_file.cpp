#include "ocellus/io/profile_file.hpp"

#include "ocellus/drive/learn.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/robot/cameras.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxProfileFile = 16 << 20;

struct Existing {
  std::string json;
  std::optional<Profile> profile;
};

Result<Existing> read_existing(const fs::path& path) {
  if (const auto writable = check_writable(path); !writable) return fail(writable.error());
  std::error_code ignored;
  if (!fs::exists(path, ignored) || fs::is_empty(path, ignored)) return Existing{};
  return read_file(path, kMaxProfileFile)
      .and_then([&](const std::string& json) {
        return parse_profile(json, path.string()).map([&](Profile profile) {
          return Existing{json, std::move(profile)};
        });
      })
      .map_error([](const Problem& problem) {
        return Problem{"would_overwrite", problem.message +
                                              ". It was left as it is: move it away, or save under "
                                              "another name"};
      });
}

}  // namespace

Result<Profile> load_profile(const fs::path& path) {
  return read_file(path, kMaxProfileFile).and_then([&](const std::string& json) {
    return parse_profile(json, path.string());
  });
}

Result<std::optional<Profile>> profile_to_replace(const fs::path& path) {
  return read_existing(path).map([](Existing existing) { return std::move(existing.profile); });
}

fs::path backup_path(const fs::path& path) { return fs::path(path) += ".bak"; }

Result<> save_profile(const Profile& profile, const fs::path& path) {
  const auto existing = read_existing(path);
  if (!existing) return fail(existing.error());
  const std::string json = to_json(profile, existing->json);
  // Saving the same again must not push the version before out of the backup.
  if (json == existing->json) return {};
  if (const auto loads = parse_profile(json, "the new profile"); !loads) return fail(loads.error());
  if (existing->profile) {
    auto kept = write_file(backup_path(path), existing->json, Durability::kSynced);
    if (!kept) return kept;
  }
  return write_file(path, json, Durability::kSynced);
}

Result<Profile> load_camera(const fs::path& path, std::string_view name) {
  const Result<Profile> profile = load_profile(path);
  if (!profile) return fail(profile.error());
  return camera_named(*profile, name).map_error([&](const Problem& problem) {
    return about(path.string(), problem);
  });
}

Result<std::optional<Profile>> camera_to_replace(const fs::path& path, std::string_view name) {
  auto profile = profile_to_replace(path);
  if (!profile || !*profile) return profile;
  if (!(*profile)->has_camera()) return std::nullopt;
  if (const auto room = with_camera(*profile, {}, name); !room) {
    return fail(about(path.string(), room.error()));
  }
  Result<Profile> alone = camera_named(**profile, name);
  return alone ? std::optional(*std::move(alone)) : std::nullopt;
}

Result<> save_camera(const Profile& camera, const fs::path& path, std::string_view name) {
  return profile_to_replace(path)
      .and_then(
          [&](std::optional<Profile> rest) { return with_camera(std::move(rest), camera, name); })
      .and_then([&](const Profile& whole) { return save_profile(whole, path); });
}

Result<DriveModel> load_drive(const fs::path& path) {
  return load_profile(path).and_then([&](const Profile& profile) {
    return drive_of(profile).map_error(
        [&](const Problem& problem) { return about(path.string(), problem); });
  });
}

Result<> save_drive(const DriveModel& learned, const fs::path& path) {
  return profile_to_replace(path).and_then([&](std::optional<Profile> rest) {
    Profile whole = std::move(rest).value_or(Profile{});
    whole.drive = merged(whole.drive, learned);
    return save_profile(whole, path);
  });
}

Result<std::optional<SensorSettings>> load_sensor(const fs::path& folder) {
  constexpr std::size_t kMaxSensorFile = 1 << 16;
  const fs::path path = folder / "sensor.json";
  if (std::error_code ignored; !fs::exists(path, ignored)) return std::nullopt;
  return read_file(path, kMaxSensorFile)
      .and_then([&](const std::string& json) { return parse_sensor(json, path.string()); })
      .map([](SensorSettings sensor) { return std::optional(std::move(sensor)); });
}

}  // namespace ocellus
