#include "ffmpeg_log.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace ocellus::ffmpeg {
namespace {

/// The number that follows `key`. `text` goes on from there.
template <class T>
std::optional<T> take_after(std::string_view& text, std::string_view key) {
  const std::size_t at = text.find(key);
  if (at == text.npos) return std::nullopt;
  text.remove_prefix(std::min(text.find_first_not_of(' ', at + key.size()), text.size()));
  T number{};
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) {
    return std::nullopt;
  }
  return number;
}

/// `n:   1 pts:  40000 pts_time:0.04 ... s:320x240 ...`, with `pts` in microseconds.
std::optional<Event> parse_stamp(std::string_view text) {
  const auto microseconds = take_after<std::int64_t>(text, " pts:");
  const auto width = take_after<int>(text, " s:");
  const auto height = take_after<int>(text, "x");
  if (!width || !height) return std::nullopt;
  Stamp stamp{{*width, *height}};
  if (microseconds) stamp.time = static_cast<double>(*microseconds) / 1e6;
  return stamp;
}

bool is_complaint(std::string_view level, std::string_view text) {
  if (level == "warning") {
    return text.starts_with("Packet corrupt") || text.find("corrupt decoded frame") != text.npos;
  }
  // Many webcams put notes of their own in each frame, which do the picture no harm.
  if (text.starts_with("unable to decode APP fields")) return false;
  return level == "error" || level == "fatal" || level == "panic";
}

}  // namespace

std::optional<Event> parse_log_line(std::string_view line) {
  // `[context @ address] [level] text`, with any number of contexts.
  const bool from_showinfo = line.starts_with("[Parsed_showinfo");
  std::string_view level;
  do {
    const std::size_t end = line.find("] ");
    if (!line.starts_with('[') || end == line.npos) return std::nullopt;
    level = line.substr(1, end - 1);
    line.remove_prefix(end + 2);
  } while (level.find(" @ ") != level.npos);

  if (from_showinfo && line.starts_with("n:")) return parse_stamp(line);
  if (is_complaint(level, line)) {
    if (line.starts_with("Format not on whitelist")) return Complaint{"not a kind of video file"};
    return Complaint{std::string(line.substr(0, line.find_last_not_of(". \r") + 1))};
  }
  const int degrees = take_after<int>(line, "  displaymatrix: rotation of").value_or(0);
  if (degrees != 0) return Rotation{degrees};
  return std::nullopt;
}

}  // namespace ocellus::ffmpeg
