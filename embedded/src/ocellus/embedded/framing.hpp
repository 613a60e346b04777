#pragma once

#include "ocellus/embedded/standard.hpp"

// A packet is its content and a CRC-32, byte-stuffed so that it holds no zero (Cheshire and Baker's
// COBS), between two zeros. Whatever came before, the first zero starts a reader afresh.

namespace ocellus {
namespace embedded {

/// The most content. It keeps a packet to one block of COBS, which can be stuffed in place.
constexpr size_t kMaxContent = 240;
constexpr size_t kChecksumBytes = 4;

/// The CRC-32 of zlib and Ethernet. `so_far` is that of the bytes before these.
inline uint32_t checksum(const uint8_t* bytes, size_t count, uint32_t so_far = 0) {
  uint32_t crc = ~so_far;
  for (size_t i = 0; i < count; ++i) {
    crc ^= bytes[i];
    for (uint8_t shifts = 0; shifts < 8; ++shifts) {
      crc = (crc & 1) != 0 ? (crc >> 1) ^ 0xEDB88320 : crc >> 1;
    }
  }
  return ~crc;
}

/// Takes little-endian numbers off some bytes. Past their end it gives zeros, and remembers that.
class Cursor {
 public:
  Cursor(const uint8_t* bytes, size_t count) : bytes_(bytes), left_(count) {}

  uint8_t u8() {
    overrun_ = overrun_ || left_ == 0;
    if (overrun_) return 0;
    --left_;
    return *bytes_++;
  }
  uint16_t u16() {
    const uint16_t low = u8();
    return static_cast<uint16_t>(low | static_cast<uint16_t>(u8()) << 8);
  }
  int16_t i16() { return static_cast<int16_t>(u16()); }
  uint32_t u32() {
    const uint32_t low = u16();
    return low | static_cast<uint32_t>(u16()) << 16;
  }

  const uint8_t* rest() const { return bytes_; }
  size_t left() const { return left_; }

  /// Whether it has given all of the bytes, and no more.
  bool ended_exactly() const { return left_ == 0 && !overrun_; }

 private:
  const uint8_t* bytes_;
  size_t left_;
  bool overrun_ = false;
};

/// A packet on its way out, of at most `Content` bytes before it is sealed.
template <size_t Content>
class Packet {
  static_assert(Content <= kMaxContent, "no reader would take it");

 public:
  void u8(uint8_t value) { bytes_[size_++] = value; }
  void u16(uint16_t value) {
    u8(static_cast<uint8_t>(value));
    u8(static_cast<uint8_t>(value >> 8));
  }
  void i16(int16_t value) { u16(static_cast<uint16_t>(value)); }
  void u32(uint32_t value) {
    u16(static_cast<uint16_t>(value));
    u16(static_cast<uint16_t>(value >> 16));
  }

  /// Ends the content. Each zero, and the byte before the first, becomes the way to the next zero.
  void seal() {
    u32(checksum(bytes_ + 2, size_ - 2));
    size_t next_zero = size_;
    for (size_t at = size_ - 1; at > 0; --at) {
      if (bytes_[at] != 0) continue;
      bytes_[at] = static_cast<uint8_t>(next_zero - at);
      next_zero = at;
    }
    u8(0);
  }

  /// What to send, once it is sealed.
  const uint8_t* data() const { return bytes_; }
  size_t size() const { return size_; }

 private:
  uint8_t bytes_[Content + kChecksumBytes + 3] = {};
  size_t size_ = 2;
};

/// Finds the sound packets in a stream of bytes.
class PacketReader {
 public:
  /// True if this byte ends one.
  bool push(uint8_t byte) {
    if (byte != 0) {
      if (count_ < sizeof bytes_) bytes_[count_] = byte;
      if (count_ <= sizeof bytes_) ++count_;
      return false;
    }
    const size_t count = count_;
    count_ = 0;
    if (count == 0) return false;
    if (unpack(count)) return true;
    ++damaged_;
    return false;
  }

  /// Forgets the packet that it is in the middle of.
  void restart() { count_ = 0; }

  /// Of the packet that has just ended. It lasts until the next byte.
  Cursor content() const { return {bytes_ + 1, content_}; }

  /// How many stretches of bytes were no packet.
  uint32_t damaged() const { return damaged_; }

 private:
  bool unpack(size_t count) {
    if (count <= 1 + kChecksumBytes || count > sizeof bytes_) return false;
    size_t at = 0;
    while (at < count) {
      const uint8_t step = bytes_[at];
      bytes_[at] = 0;
      at += step;
    }
    content_ = count - 1 - kChecksumBytes;
    return at == count &&
           Cursor(bytes_ + 1 + content_, kChecksumBytes).u32() == checksum(bytes_ + 1, content_);
  }

  uint8_t bytes_[1 + kMaxContent + kChecksumBytes] = {};
  size_t count_ = 0;
  size_t content_ = 0;
  uint32_t damaged_ = 0;
};

}  // namespace embedded
}  // namespace ocellus
