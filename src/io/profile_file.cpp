#include "ocellus/io/profile_file.hpp"

#include "ocellus/formats/profile_json.hpp"
#include "ocellus/io/files.hpp"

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

}  // namespace ocellus
