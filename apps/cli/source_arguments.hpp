#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "ocellus/io/live_camera.hpp"
#include "ocellus/io/outputs.hpp"
#include "ocellus/robot/profile.hpp"

namespace CLI {
class App;
}

namespace ocellus::cli {

/// What makes a camera give the frames that it was calibrated on.
[[nodiscard]] inline CameraOptions as_calibrated(const CameraSetup& camera) {
  return {.mode = {.size = camera.size}, .settings = camera.sensor, .needed_size = camera.size};
}

/// The arguments of every command that works on frames.
class SourceArguments {
 public:
  int threads = 0;
  std::uint64_t seed = 0;
  std::optional<double> seconds;  ///< For which a camera is used.

  void add_to(CLI::App& command);

  [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }
  [[nodiscard]] bool has_camera() const;
  [[nodiscard]] bool keeps_going() const { return options_.keep_going; }

  /// Refuses options that contradict each other.
  [[nodiscard]] Result<> check() const;

  /// Notes go to standard error, and are kept. One that every frame would repeat is given once.
  /// A camera gives a few dozen frames, gathered now.
  [[nodiscard]] Result<FrameSource> open(CameraOptions usual = {});

  /// The same for some of the paths, which are files.
  [[nodiscard]] Result<FrameSource> open_files(std::span<const std::filesystem::path> paths);

  /// Lays what the command line asks of a camera over `usual`.
  [[nodiscard]] Result<CameraOptions> camera_options(CameraOptions usual) const;

  /// The two steps of `open` for a camera. Settings that are not restored get a note if they
  /// matter.
  [[nodiscard]] Result<LiveCamera> open_camera(CameraOptions usual, bool settings_matter);
  [[nodiscard]] Result<FrameSource> gather(LiveCamera& camera);

  /// The same frames for another pass, with no notes.
  [[nodiscard]] Result<FrameSource> reopen() const;

  /// Whether some frames come through a pipe, and so only once.
  [[nodiscard]] bool has_pipe() const;

  /// Knows the source's files and folders.
  [[nodiscard]] InputGuard guard_for(const FrameSource& source) const;

  [[nodiscard]] const std::vector<Problem>& notes() const { return notes_; }

 private:
  [[nodiscard]] Result<SourceOptions> options() const;
  [[nodiscard]] Result<FrameSource> open_with(std::span<const std::filesystem::path> paths,
                                              SourceOptions options) const;
  void note(const Problem& problem);

  std::vector<std::filesystem::path> paths_;
  SourceOptions options_;
  std::optional<YuvRange> range_;
  CameraMode mode_;
  std::shared_ptr<const std::vector<Frame>> gathered_;
  std::vector<Problem> notes_;
};

}  // namespace ocellus::cli
