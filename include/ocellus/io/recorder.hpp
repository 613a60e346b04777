#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "ocellus/formats/recorded.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

struct RecorderOptions {
  bool stills = false;  ///< Only kept in the file, for whoever replays it.
  /// The frames will not wait, so `add` never does. Otherwise it gives a busy disk two seconds.
  bool live = true;
  /// Told, on the caller's thread, of a file that was moved aside, and of a slow or full disk.
  std::function<void(const Problem&)> on_note = [](const Problem&) {};
};

/// Writes a recording on a thread of its own, and syncs it four times a second. A disk that falls
/// behind loses frames, but not the small messages between them. One that fails ends the recording,
/// and what it holds by then can be read.
class Recorder {
 public:
  /// A recording that is at `path` already is renamed. Any other file with something in it is left
  /// alone, and this fails.
  [[nodiscard]] static Result<Recorder> create(const std::filesystem::path& path,
                                               const Profile& profile,
                                               RecorderOptions options = {});
  Recorder(Recorder&&) noexcept;
  ~Recorder();

  /// Copies the message.
  void add(const Recorded& message);

  /// Waits for the disk, and ends the file. It fails if any writing has. The destructor calls it.
  [[nodiscard]] Result<> close();

 private:
  class State;
  explicit Recorder(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
