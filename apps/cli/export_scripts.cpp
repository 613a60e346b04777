#include "export_scripts.hpp"

#include "ocellus/formats/camera_scripts.hpp"
#include "ocellus/formats/scene_packet.hpp"
#include "ocellus/formats/text.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestScript = 8 << 20;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

Result<> spare_own_code(const fs::path& path, std::vector<Problem>& notes) {
  std::error_code ignored;
  if (!exists(path, ignored)) return {};
  const Result<std::string> old = read_file(path, kLargestScript);
  if (!old) return fail(old.error());
  const ModuleOrigin origin = origin_of_module(*old);
  if (origin == ModuleOrigin::kExported || old->empty()) return {};
  if (origin == ModuleOrigin::kForeign) {
    return fail("would_overwrite",
                "{} was not written by 'ocellus export', so it is left alone. Choose another name, "
                "such as colors.py",
                path.string());
  }
  fs::path kept = path.string() + ".bak";
  for (int number = 2; is_there(kept); ++number)
    kept.replace_extension(fmt::format("bak{}", number));
  notes.push_back({"module_edited", fmt::format("{} may have been edited, so it is kept as {}",
                                                path.string(), kept.string())});
  return write_file(kept, *old, Durability::kSynced);
}

/// Where the main script should go, or nothing if it has no place or is there already.
std::optional<fs::path> place_for_main(const fs::path& module, const std::string& script,
                                       std::vector<Problem>& notes) {
  fs::path main = module.parent_path() / "main.py";
  const fs::path second = module.parent_path() / "ocellus_main.py";
  if (!is_there(main)) return main;
  if (read_head(main, script.size() + 1).value_or("") == script) return std::nullopt;
  notes.push_back({"main_kept", fmt::format("{} is your own, and is left alone. For one that sends "
                                            "packets, see {}",
                                            main.string(), second.string())});
  return is_there(second) ? std::nullopt : std::optional(second);
}

}  // namespace

Result<> write_camera_files(const fs::path& path, ColorFormat board, const Field& field,
                            Export& made) {
  const bool is_python = ascii_lower(path.extension().string()) == ".py";
  Result<> written = (is_python ? spare_own_code(path, made.problems) : Result<>{}).and_then([&] {
    return write_file(path, made.text, Durability::kSynced);
  });
  if (!written) return written;
  made.files = {path.string()};

  const std::string name = path.stem().string();
  const auto names = packet_names(field);
  std::string obstacle = names ? "" : names.error().message;
  if (!is_python || ascii_lower(name) == "main" || name.find('.') != std::string::npos) {
    obstacle = fmt::format("it could not import {}; name the module colors.py, say", path.string());
  }
  if (!obstacle.empty()) {
    made.problems.push_back({"no_main_script", "there is no main script, as " + obstacle});
    return {};
  }
  const std::string script = main_script(board, name);
  const std::optional<fs::path> main = place_for_main(path, script, made.problems);
  if (!main) return {};
  made.files.push_back(main->string());
  return write_file(*main, script, Durability::kSynced);
}

}  // namespace ocellus::cli
