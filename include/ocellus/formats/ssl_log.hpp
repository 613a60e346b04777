#pragma once

#include <cstdint>
#include <span>

#include "ocellus/core/function_ref.hpp"
#include "ocellus/formats/ssl_packets.hpp"

namespace ocellus {

/// What a log held besides the packets that were read.
struct SslLogTally {
  std::int64_t damaged = 0;  ///< Vision records that hold no packet.
  std::int64_t others = 0;   ///< Records of the referee, of trackers and of the index.
  bool cut_short = false;    ///< It ends inside a record.
};

/// Fills a buffer, stopping short only at the end of the input, and returns how many bytes came.
using ByteReader = FunctionRef<Result<std::size_t>(std::span<char>)>;

/// Reads a log in the league's `SSL_LOG_FILE` format, of any length in bounded memory. Each vision
/// packet is visited with the Unix seconds at which it was received, until `visit` meets a problem.
[[nodiscard]] Result<SslLogTally> read_ssl_log(
    ByteReader read, FunctionRef<Result<>(const SslPacket& packet, double received)> visit);

}  // namespace ocellus
