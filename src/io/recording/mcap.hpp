#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "ocellus/embedded/framing.hpp"

// What the writer and the reader share of MCAP, whose specification is at https://mcap.dev/spec.

namespace ocellus::mcap {

inline constexpr std::string_view kMagic{"\x89MCAP0\r\n"};

enum class Op : std::uint8_t {
  kInvalid = 0x00,
  kHeader = 0x01,
  kFooter = 0x02,
  kChannel = 0x04,
  kMessage = 0x05,
  kChunk = 0x06,
  kMessageIndex = 0x07,
  kChunkIndex = 0x08,
  kStatistics = 0x0B,
  kDataEnd = 0x0F,
};

/// A record's opcode and length.
inline constexpr std::size_t kRecordHead = 9;

/// The most that a chunk may hold: the largest frame at four bytes a pixel, and some more.
inline constexpr std::size_t kLargestChunk = 80 << 20;

struct Message {
  std::uint16_t channel = 0;
  std::uint32_t sequence = 0;
  std::uint64_t time = 0;  ///< Nanoseconds.
  std::string_view data;
};

[[nodiscard]] inline std::uint32_t checksum(std::string_view bytes) {
  return embedded::checksum(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

}  // namespace ocellus::mcap
