#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>

#include "ocellus/formats/recorded.hpp"
#include "ocellus/io/frame_source.hpp"

namespace ocellus {

/// Whether an ordinary file starts as MCAP does.
[[nodiscard]] bool is_recording(const std::filesystem::path& path);

/// A copy. It goes by the name that it had, within the recording's, so that results read the same.
[[nodiscard]] Frame frame_of(const RecordedFrame& frame, const std::filesystem::path& recording);

/// The messages of a recording, in the order in which they were added.
class Recording {
 public:
  /// Told that the file was cut off, and where messages were left out.
  using OnNote = std::function<void(const Problem&)>;

  [[nodiscard]] static Result<Recording> open(const std::filesystem::path& path,
                                              OnNote on_note = {});
  [[nodiscard]] static Result<Recording> open(std::unique_ptr<std::istream> file, std::string name,
                                              OnNote on_note = {});
  Recording(Recording&&) noexcept;
  ~Recording();

  /// The next message, or nothing after the last. Its text and pixels last until the next call.
  /// After a problem it may be called again, to go on with whatever is left.
  [[nodiscard]] Result<std::optional<Recorded>> next();

 private:
  class State;
  explicit Recording(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
