#include <sstream>

#include "fuzzer.hpp"
#include "ocellus/formats/capture_reader.hpp"
#include "ocellus/io/recording.hpp"

namespace ocellus {
namespace {

void touch(const Recorded& message) {
  std::string bytes;
  encode(message, bytes);
  require(decode_recorded(message.index(), bytes).has_value());
}

}  // namespace

void fuzz(std::string_view input) {
  // A chunk's checksum would keep chance from the messages, so they are also tried alone.
  for (std::size_t topic = 0; topic < kTopics.size(); ++topic) {
    if (const auto message = decode_recorded(topic, input)) touch(*message);
  }
  std::ignore = CaptureReader().feed(input);

  auto recording = Recording::open(std::make_unique<std::istringstream>(std::string(input)), "");
  while (recording) {
    const auto message = recording->next();
    if (message && !*message) break;
    if (message) touch(**message);
  }
}

}  // namespace ocellus
