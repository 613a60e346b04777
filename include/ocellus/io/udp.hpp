#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ocellus/core/result.hpp"

namespace ocellus {

/// Where datagrams go, over IPv4.
struct UdpAddress {
  std::string host;  ///< A name, an address or a multicast group.
  int port = 0;
  /// The network interface, by its name or its address. If empty, the system's routes choose.
  std::string interface;
};

/// Reads `HOST:PORT`.
[[nodiscard]] Result<UdpAddress> parse_udp_address(std::string_view text);

class UdpSocket {
 public:
  /// Multicast stays on the local network, and reaches this machine's own listeners too.
  [[nodiscard]] static Result<UdpSocket> sending_to(const UdpAddress& address);
  /// The host is one of this machine's addresses, or a group to join. Port 0 takes any free one.
  [[nodiscard]] static Result<UdpSocket> listening_at(const UdpAddress& address);

  UdpSocket(UdpSocket&&) noexcept;
  UdpSocket& operator=(UdpSocket&&) noexcept;
  ~UdpSocket();

  /// It never waits: a datagram that finds no room is a problem, and is lost.
  [[nodiscard]] Result<> send(std::string_view bytes) const;

  /// The next datagram, which lasts until the next call; nothing if none comes in time. A socket
  /// that sends gets the replies.
  [[nodiscard]] Result<std::optional<std::string_view>> receive(double seconds);

  /// The one that it sends to, or listens at.
  [[nodiscard]] int port() const;

 private:
  struct State;
  explicit UdpSocket(std::unique_ptr<State> state);
  [[nodiscard]] static Result<UdpSocket> open(const UdpAddress& address);
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
