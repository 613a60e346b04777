// The short texts that a source reads: a raw layout, a line of ffmpeg's log, and files' names.

#include "fuzzer.hpp"
#include "io/ffmpeg_log.hpp"
#include "ocellus/io/frame_source.hpp"

void ocellus::fuzz(std::string_view input) {
  if (const auto layout = parse_raw_layout(input)) {
    require(frame_bytes(layout->format, layout->size, layout->stride) > 0);
  }
  require(!ffmpeg::parse_log_line(input) || input.starts_with('['));

  const std::string_view a = input.substr(0, input.size() / 2);
  const std::string_view b = input.substr(a.size());
  require(natural_less(a, b) + natural_less(b, a) + (a == b) == 1);
}
