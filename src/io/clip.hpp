#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "ocellus/io/frame_source.hpp"

namespace ocellus {

/// The frames of one file that holds many.
class Clip {
 public:
  virtual ~Clip() = default;

  /// The next frame, timed from the clip's own start, or nothing after the last. After a problem it
  /// may be called again, to go on with whatever is left.
  [[nodiscard]] virtual Result<std::optional<Frame>> next() = 0;
};

// The options must outlive the clip.

[[nodiscard]] Result<std::unique_ptr<Clip>> open_raw(const std::filesystem::path& path,
                                                     const SourceOptions& options);

[[nodiscard]] Result<std::unique_ptr<Clip>> open_recording(const std::filesystem::path& path,
                                                           const SourceOptions& options);

[[nodiscard]] Result<std::unique_ptr<Clip>> open_video(const std::filesystem::path& path,
                                                       const SourceOptions& options);

}  // namespace ocellus
