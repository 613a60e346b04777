#pragma once

#include <filesystem>
#include <string>

#include "ocellus/core/image.hpp"

namespace ocellus {

/// Collects a short film in memory, and has ffmpeg make an MP4 file of it.
class VideoFile {
 public:
  /// Says at once if the file could not be made, so that no work is wasted.
  [[nodiscard]] static Result<VideoFile> create(const std::filesystem::path& path, double rate);

  /// All frames have one size. A problem waits for `save`.
  void add(const RgbImage& frame);

  [[nodiscard]] Result<> save() const;

 private:
  VideoFile(std::filesystem::path path, double rate) : path_(std::move(path)), rate_(rate) {}

  std::filesystem::path path_;
  double rate_;
  Result<std::string> jpegs_;
};

}  // namespace ocellus
