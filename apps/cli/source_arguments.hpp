#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "ocellus/io/frame_source.hpp"
#include "ocellus/io/outputs.hpp"

namespace CLI {
class App;
}

namespace ocellus::cli {

/// The arguments of every command that works on frames.
class SourceArguments {
 public:
  int threads = 0;
  std::uint64_t seed = 0;

  void add_to(CLI::App& command);

  /// Notes go to standard error, and are kept. One that every frame would repeat is given once.
  [[nodiscard]] Result<FrameSource> open();

  /// The same frames for another pass, with no notes.
  [[nodiscard]] Result<FrameSource> reopen() const;

  /// Whether some frames come through a pipe, and so only once.
  [[nodiscard]] bool has_pipe() const;

  /// Knows the source's files and folders.
  [[nodiscard]] InputGuard guard_for(const FrameSource& source) const;

  [[nodiscard]] const std::vector<Problem>& notes() const { return notes_; }

 private:
  [[nodiscard]] Result<SourceOptions> options() const;
  void note(const Problem& problem);

  std::vector<std::filesystem::path> paths_;
  SourceOptions options_;
  std::optional<YuvRange> range_;
  std::vector<Problem> notes_;
};

}  // namespace ocellus::cli
