#include "ocellus/io/drive_log_file.hpp"

#include "ocellus/io/files.hpp"
#include "ocellus/io/recording.hpp"
#include "ocellus/io/ssl_log_file.hpp"

namespace ocellus {
namespace {

using OnNote = std::function<void(const Problem&)>;

Result<> add_ssl_log(const std::filesystem::path& path, const OnNote& on_note,
                     DriveLogBuilder& builder) {
  const auto add = [&](const SslPacket& packet, double at) { return builder.add(packet, at); };
  return read_ssl_log_file(path, add).map([&](const SslLogTally& tally) {
    if (tally.cut_short) on_note({"cut_short", path.string() + " ends inside a record"});
    if (tally.damaged > 0) {
      on_note({"damaged_log", fmt::format("{}: {} records are damaged, and were left out",
                                          path.string(), tally.damaged)});
    }
  });
}

Result<> add_recording(const std::filesystem::path& path, const OnNote& on_note,
                       DriveLogBuilder& builder) {
  Result<Recording> recording = Recording::open(path, on_note);
  if (!recording) return fail(recording.error());
  while (true) {
    const Result<std::optional<Recorded>> message = recording->next();
    if (!message) return fail(message.error());
    if (!*message) return {};
    if (Result<> added = builder.add(**message); !added) return added;
  }
}

}  // namespace

Result<std::vector<LoggedRobot>> load_drive_log(const std::filesystem::path& path,
                                                const OnNote& on_note) {
  constexpr std::size_t kLargestTable = 128 << 20;
  constexpr std::string_view kSslStart = "SSL_LOG_FILE";
  constexpr std::string_view kGzipStart = "\x1f\x8b";
  // A pipe can be read only once, and is taken for a table.
  std::error_code ignored;
  const std::string start = std::filesystem::is_regular_file(path, ignored)
                                ? read_head(path, kSslStart.size()).value_or("")
                                : "";
  const bool is_ssl = start == kSslStart || start.starts_with(kGzipStart);
  if (is_ssl || is_recording(path)) {
    DriveLogBuilder builder(path.string());
    return (is_ssl ? add_ssl_log : add_recording)(path, on_note, builder).and_then([&] {
      return std::move(builder).finish();
    });
  }
  return read_file(path, kLargestTable).and_then([&](const std::string& text) {
    return parse_drive_csv(text, path.string());
  });
}

}  // namespace ocellus
