#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <utility>

#include "ocellus/io/frame_source.hpp"

namespace ocellus {

/// Remembers a command's inputs, under whatever name or link, so that no output lands on one.
class InputGuard {
 public:
  /// A file, or a folder that frames are listed from.
  void protect(const std::filesystem::path& input);

  [[nodiscard]] Result<> check(const std::filesystem::path& output) const;

 private:
  std::set<std::pair<std::uint64_t, std::uint64_t>> identities_;
};

/// Names the files that are made from frames, no two alike.
class OutputNames {
 public:
  /// `a` for `a.jpg`, and `match_000012` for a video's frame. A second `a` becomes `a~2`.
  [[nodiscard]] std::string stem_for(const Frame& frame);

 private:
  std::set<std::string> taken_;
};

/// Whether two paths lead to the same place, which need not exist yet.
[[nodiscard]] bool same_place(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace ocellus
