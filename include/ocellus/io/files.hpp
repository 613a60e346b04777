#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "ocellus/core/result.hpp"

namespace ocellus {

/// A problem with the name of the file, or frame, that it concerns put first.
[[nodiscard]] inline Problem about(std::string_view name, const Problem& problem) {
  return {problem.code, fmt::format("{}: {}", name, problem.message)};
}

/// All of a file's bytes. A file of more than `limit` bytes is refused.
[[nodiscard]] Result<std::string> read_file(const std::filesystem::path& path, std::size_t limit);

/// A file's first `count` bytes, or all of them if it is shorter.
[[nodiscard]] Result<std::string> read_head(const std::filesystem::path& path, std::size_t count);

/// Where a path leads once links are followed, whether or not anything is there yet.
[[nodiscard]] std::filesystem::path destination_of(const std::filesystem::path& path);

enum class Durability {
  kCached,  ///< Quick, for what can be made again.
  kSynced,  ///< On the disk before the call returns, so that it outlasts a flat battery.
};

/// Creates or replaces a file in one step: whatever happens, the name holds all of the old bytes or
/// all of the new. A link is followed, and permissions are kept.
[[nodiscard]] Result<> write_file(const std::filesystem::path& path, std::string_view bytes,
                                  Durability durability = Durability::kCached);

/// Says beforehand why `write_file` would fail, so that no work is wasted.
[[nodiscard]] Result<> check_writable(const std::filesystem::path& path);

/// Creates a folder and those above it, unless they exist.
[[nodiscard]] Result<> make_folder(const std::filesystem::path& path);

}  // namespace ocellus
