#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "ocellus/io/frame_source.hpp"

namespace ocellus {

/// A file that frames come from.
struct Input {
  enum class Kind { kPicture, kVideo, kRaw };
  std::filesystem::path path;
  Kind kind = Kind::kPicture;
};

/// Tells what each path is, and puts a folder's pictures in its place.
[[nodiscard]] Result<std::vector<Input>> list_inputs(std::span<const std::filesystem::path> paths,
                                                     const SourceOptions& options);

}  // namespace ocellus
