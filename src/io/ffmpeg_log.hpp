#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "ocellus/core/geometry.hpp"

namespace ocellus::ffmpeg {

/// The `showinfo` filter's announcement of the next frame.
struct Stamp {
  Size size;
  std::optional<double> time;
};

/// An error, or a warning of corrupt data. ffmpeg goes on after either, and still exits with 0.
struct Complaint {
  std::string text;
};

/// The file asks for its frames to be turned, which ffmpeg does.
struct Rotation {
  int degrees = 0;  ///< Counter-clockwise.
};

using Event = std::variant<Stamp, Complaint, Rotation>;

/// What one line of a log with levels (`-loglevel level+info`) tells, if it matters.
[[nodiscard]] std::optional<Event> parse_log_line(std::string_view line);

}  // namespace ocellus::ffmpeg
