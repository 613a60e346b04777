#pragma once

#include <filesystem>

#include "ocellus/formats/ssl_log.hpp"

namespace ocellus {

/// `read_ssl_log` on a file, which may be gzipped. What is wrong with it is told under its name.
[[nodiscard]] Result<SslLogTally> read_ssl_log_file(
    const std::filesystem::path& path,
    FunctionRef<Result<>(const SslPacket& packet, double received)> visit);

}  // namespace ocellus
