#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "ocellus/core/result.hpp"

namespace ocellus::cli {

/// Writes results to standard output at once, for whatever is waiting on them.
[[nodiscard]] Result<> print(std::string_view text);

/// Writes `kind: message` to standard error.
void tell(std::string_view kind, std::string_view message) noexcept;

/// From now on, a message for which standard error has no room is dropped.
void never_wait_to_tell();

/// From now on, the first interrupt only asks the program to end. A second ends it at once.
void end_on_signals();
[[nodiscard]] bool is_told_to_end();

/// Whether standard output is a terminal that shows colours.
[[nodiscard]] bool prints_in_color();

/// A progress bar on standard error, if that is a terminal. It leaves nothing behind.
class Progress {
 public:
  /// With no `total` it just counts.
  Progress(std::string activity, std::optional<std::size_t> total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance();

 private:
  std::string activity_;
  std::optional<std::size_t> total_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace ocellus::cli
