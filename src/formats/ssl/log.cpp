#include <algorithm>
#include <vector>

#include "ocellus/formats/ssl_log.hpp"

namespace ocellus {
namespace {

constexpr std::string_view kMagic = "SSL_LOG_FILE";
constexpr std::size_t kHeaderBytes = 16;  // Of the file, and of each record.
constexpr std::size_t kLongestRecord = 65535;

enum RecordType : std::int32_t { kVision2010 = 2, kVision2014 = 4 };

template <class Integer>
Integer big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes.substr(0, sizeof(Integer))) {
    value = value << 8U | static_cast<unsigned char>(byte);
  }
  return static_cast<Integer>(value);
}

class Input {
 public:
  explicit Input(ByteReader read) : read_(read), buffer_(kLongestRecord) {}

  // Fewer bytes come only at the end. They last until the next call.
  Result<std::string_view> take(std::size_t count) {
    return read_(std::span(buffer_).first(count)).map([&](std::size_t came) {
      offset_ += came;
      return std::string_view(buffer_.data(), came);
    });
  }

  // False if the input ends first.
  Result<bool> skip(std::size_t count) {
    while (count > 0) {
      const Result<std::string_view> bytes = take(std::min(count, buffer_.size()));
      if (!bytes) return fail(bytes.error());
      if (bytes->empty()) return false;
      count -= bytes->size();
    }
    return true;
  }

  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  ByteReader read_;
  std::vector<char> buffer_;
  std::uint64_t offset_ = 0;
};

Result<> check_header(std::string_view header) {
  if (header.size() < kHeaderBytes || !header.starts_with(kMagic)) {
    return fail("bad_log", "not an SSL log, which starts with '{}'", kMagic);
  }
  if (const auto version = big_endian<std::int32_t>(header.substr(kMagic.size())); version != 1) {
    return fail("bad_log", "the log is of version {}, and only version 1 is known", version);
  }
  return {};
}

}  // namespace

Result<SslLogTally> read_ssl_log(ByteReader read,
                                 FunctionRef<Result<>(const SslPacket&, double)> visit) {
  Input input(read);
  if (const Result<> sound = input.take(kHeaderBytes).and_then(check_header); !sound) {
    return fail(sound.error());
  }
  SslLogTally tally;
  while (!tally.cut_short) {
    const Result<std::string_view> header = input.take(kHeaderBytes);
    if (!header) return fail(header.error());
    if (header->size() < kHeaderBytes) {
      tally.cut_short = !header->empty();
      break;
    }
    const double received = 1e-9 * static_cast<double>(big_endian<std::int64_t>(*header));
    const auto type = big_endian<std::int32_t>(header->substr(8));
    const auto length = big_endian<std::int32_t>(header->substr(12));
    const bool is_vision = type == kVision2010 || type == kVision2014;
    if (length < 0 || (is_vision && std::cmp_greater(length, kLongestRecord))) {
      return fail("bad_log", "the log is damaged: the record at byte {} claims {} bytes",
                  input.offset() - kHeaderBytes, length);
    }
    if (!is_vision) {
      const Result<bool> whole = input.skip(length);
      if (!whole) return fail(whole.error());
      tally.cut_short = !*whole;
      tally.others += *whole ? 1 : 0;
      continue;
    }
    const Result<std::string_view> bytes = input.take(length);
    if (!bytes) return fail(bytes.error());
    if (std::ssize(*bytes) < length) {
      tally.cut_short = true;
    } else if (const Result<SslPacket> packet = parse_ssl_packet(*bytes, type == kVision2010)) {
      if (const Result<> visited = visit(*packet, received); !visited) return fail(visited.error());
    } else {
      ++tally.damaged;
    }
  }
  return tally;
}

}  // namespace ocellus
