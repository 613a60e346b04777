#include "ocellus/io/recording.hpp"

#include <fstream>
#include <map>

#include "../descriptor.hpp"
#include "mcap_reader.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus {

class Recording::State {
 public:
  State(mcap::Reader reader, std::string name, OnNote on_note)
      : reader_(std::move(reader)), name_(std::move(name)), on_note_(std::move(on_note)) {}

  Result<std::optional<Recorded>> next() {
    auto message = find_message();
    if (message) return message;
    return fail(message.error().code, "{}: {}{}", name_, message.error().message,
                channels_.empty() ? "" : fmt::format(" (after {:.2f} s)", elapsed_));
  }

 private:
  Result<std::optional<Recorded>> find_message() {
    while (!has_ended_) {
      const auto record = reader_.next();
      if (record && !*record) return end();
      if (!record || (*record)->op == mcap::Op::kChunk) {
        if (auto modest = check_growth(); !modest) return fail(modest.error());
        if (!record) return fail(record.error());
      } else if ((*record)->op == mcap::Op::kChannel) {
        if (auto known = take_channel(mcap::Fields((*record)->content)); !known) {
          return fail(known.error());
        }
      } else if ((*record)->op == mcap::Op::kMessage) {
        auto message = take_message(mcap::Fields((*record)->content));
        if (!message || *message) return message;
      }
    }
    return std::nullopt;
  }

  // A black frame packs to next to nothing, but nothing else in a recording does. The chunk that
  // has just been unpacked counts once it is known what it holds.
  Result<> check_growth() {
    constexpr std::uint64_t kFree = 8 << 20;
    constexpr std::uint64_t kMostRatio = 200;
    const std::uint64_t other = std::exchange(unpacked_, reader_.unpacked()) - pixel_bytes_;
    has_ended_ = other > kFree + kMostRatio * reader_.offset();
    if (!has_ended_) return {};
    return fail("too_large", "it unpacks to far more than any recording of its size");
  }

  Result<> take_channel(mcap::Fields fields) {
    const auto id = fields.number<std::uint16_t>();
    fields.number<std::uint16_t>();  // Its schema.
    const auto topic = std::ranges::find(kTopics, fields.text(), &Topic::name);
    if (topic == kTopics.end()) return {};
    const std::string_view encoding = fields.text();
    if (encoding.empty() || encoding.back() == 0) return {};  // It was cut off here.
    has_ended_ = encoding != topic->encoding;
    if (has_ended_) {
      return fail("newer_format", "{} is in an encoding that is not known; update Ocellus",
                  topic->name);
    }
    channels_.emplace(id, Channel{static_cast<std::size_t>(topic - kTopics.begin())});
    return {};
  }

  // Nothing for a topic of some other program, or of a later release.
  Result<std::optional<Recorded>> take_message(mcap::Fields fields) {
    const auto found = channels_.find(fields.number<std::uint16_t>());
    const auto sequence = fields.number<std::uint32_t>();
    fields.bytes(2 * sizeof(std::uint64_t));  // Its times, which the data has more exactly.
    if (!fields.sound()) return fail("damaged_recording", "a message is too short");
    if (found == channels_.end()) return std::nullopt;
    Channel& channel = found->second;
    if (std::exchange(channel.due, sequence + 1) != sequence && !std::exchange(has_gap_, true)) {
      note("recording_gap",
           fmt::format("{} lacks some of {} after {:.2f} s, so a replay may differ from there on",
                       name_, kTopics[channel.topic].name, elapsed_));
    }
    auto message = decode_recorded(channel.topic, fields.rest());
    if (!message) return fail(message.error());
    if (const double time = time_of(*message); time > 0) {
      first_time_ = first_time_.value_or(time);
      elapsed_ = std::max(elapsed_, time - *first_time_);
    }
    if (const auto* const frame = std::get_if<RecordedFrame>(&*message); frame && unpacked_ > 0) {
      pixel_bytes_ = std::min(unpacked_, pixel_bytes_ + bytes_in_use(frame->image));
    }
    return std::move(*message);
  }

  Result<std::optional<Recorded>> end() {
    has_ended_ = true;
    if (channels_.empty() && reader_.is_whole()) {
      return fail("not_a_recording", "it is an MCAP file, but not one that Ocellus recorded");
    }
    if (!reader_.is_whole()) {
      note("cut_off", fmt::format("{} was cut off, and holds {:.2f} s", name_, elapsed_));
    }
    return std::nullopt;
  }

  void note(std::string code, std::string message) const {
    if (on_note_) on_note_({std::move(code), std::move(message)});
  }

  struct Channel {
    std::size_t topic = 0;
    std::uint32_t due = 0;  // The sequence number of its next message.
  };

  mcap::Reader reader_;
  std::string name_;
  OnNote on_note_;
  std::map<std::uint16_t, Channel> channels_;
  std::uint64_t unpacked_ = 0;
  std::uint64_t pixel_bytes_ = 0;
  std::optional<double> first_time_;  // A camera's clock starts anywhere.
  double elapsed_ = 0;
  bool has_gap_ = false;
  bool has_ended_ = false;
};

bool is_recording(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) &&
         read_head(path, mcap::kMagic.size()).value_or("") == mcap::kMagic;
}

Result<Recording> Recording::open(const std::filesystem::path& path, OnNote on_note) {
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*file) return cannot_read(path);
  return open(std::move(file), path.string(), std::move(on_note));
}

Result<Recording> Recording::open(std::unique_ptr<std::istream> file, std::string name,
                                  OnNote on_note) {
  auto reader = mcap::Reader::open(std::move(file));
  if (!reader) return fail(about(name, reader.error()));
  return Recording(
      std::make_unique<State>(std::move(*reader), std::move(name), std::move(on_note)));
}

Recording::Recording(std::unique_ptr<State> state) : state_(std::move(state)) {}
Recording::Recording(Recording&&) noexcept = default;
Recording::~Recording() = default;

Result<std::optional<Recorded>> Recording::next() { return state_->next(); }

}  // namespace ocellus
