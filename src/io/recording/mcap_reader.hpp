#pragma once

#include <istream>
#include <memory>
#include <optional>

#include "mcap.hpp"
#include "ocellus/core/result.hpp"

namespace ocellus::mcap {

struct Record {
  Op op{};
  std::string_view content;
};

/// Takes fields off a record. Past its end it gives zeros, and is no longer `sound`.
class Fields {
 public:
  explicit Fields(std::string_view bytes = {}) : rest_(bytes) {}

  std::string_view bytes(std::uint64_t count) {
    sound_ = sound_ && count <= rest_.size();
    const std::string_view taken = rest_.substr(0, sound_ ? count : 0);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class Number>
  Number number() {
    std::uint64_t value = 0;
    for (int shift = -8; const char byte : bytes(sizeof(Number))) {
      value |= std::uint64_t{static_cast<std::uint8_t>(byte)} << (shift += 8);
    }
    return static_cast<Number>(value);
  }

  std::string_view text() { return bytes(number<std::uint32_t>()); }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool sound() const { return sound_; }

 private:
  std::string_view rest_;
  bool sound_ = true;
};

/// Gives the records of an MCAP file's data section in order, those within chunks among them. It
/// uses no index, so it needs no footer.
class Reader {
 public:
  [[nodiscard]] static Result<Reader> open(std::unique_ptr<std::istream> file);

  /// The record lasts until the next call. After a problem it goes on with what it can.
  [[nodiscard]] Result<std::optional<Record>> next();

  /// Whether the file has its end. If not, a last record that is broken is no problem.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

  /// How many bytes it has read, and how many its chunks have unpacked to.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] std::uint64_t unpacked() const { return unpacked_; }

 private:
  /// Memory that starts unset, so that a false length costs nothing.
  class Buffer {
   public:
    char* with_room(std::size_t size);

   private:
    std::unique_ptr<char[]> bytes_;
    std::size_t size_ = 0;
  };

  Reader() = default;
  [[nodiscard]] std::optional<Record> read_record();
  [[nodiscard]] Result<Record> take_from_chunk();
  [[nodiscard]] Result<> unpack(std::string_view chunk);

  std::unique_ptr<std::istream> file_;
  std::uint64_t size_ = 0;
  std::uint64_t offset_ = 0;
  std::uint64_t unpacked_ = 0;
  bool is_whole_ = false;
  bool has_ended_ = false;
  Buffer stored_;
  Buffer expanded_;
  Fields chunk_;
};

}  // namespace ocellus::mcap
