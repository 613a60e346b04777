#include "fuzzer.hpp"
#include "ocellus/formats/ssl_log.hpp"

void ocellus::fuzz(std::string_view input) {
  const auto read = [&](std::span<char> buffer) -> Result<std::size_t> {
    const std::size_t count = input.copy(buffer.data(), buffer.size());
    input.remove_prefix(count);
    return count;
  };
  const auto visit = [](const SslPacket& packet, double received) -> Result<> {
    require(ssl_packet_json(packet, received).find('\n') == std::string::npos);
    return {};
  };
  const Result<SslLogTally> tally = read_ssl_log(read, visit);
  require(tally ? input.empty() : tally.error().code == "bad_log");
}
