#include "ocellus/io/udp.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <charconv>
#include <vector>

#include "descriptor.hpp"

namespace ocellus {
namespace {

constexpr int kLastPort = 65535;

const sockaddr_in& as_ipv4(const sockaddr* address) {
  return *reinterpret_cast<const sockaddr_in*>(address);
}

Result<sockaddr_in> resolve(const UdpAddress& address) {
  const addrinfo wanted{.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(address.host.c_str(), nullptr, &wanted, &found); error != 0) {
    return fail("bad_address", "cannot find an IPv4 address for '{}': {}", address.host,
                gai_strerror(error));
  }
  sockaddr_in resolved = as_ipv4(found->ai_addr);
  freeaddrinfo(found);
  resolved.sin_port = htons(address.port);
  return resolved;
}

// All 0 for no interface in particular.
Result<ip_mreqn> find_interface(const std::string& wanted) {
  if (wanted.empty()) return ip_mreqn{};
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) {
    return fail("bad_interface", "cannot list the network interfaces: {}", last_system_error());
  }
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list(first, freeifaddrs);
  std::vector<std::string> known;
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    if (each->ifa_addr == nullptr || each->ifa_addr->sa_family != AF_INET) continue;
    const in_addr address = as_ipv4(each->ifa_addr).sin_addr;
    std::array<char, INET_ADDRSTRLEN> text{};
    inet_ntop(AF_INET, &address, text.data(), text.size());
    if (wanted == each->ifa_name || wanted == text.data()) {
      return ip_mreqn{{}, address, static_cast<int>(if_nametoindex(each->ifa_name))};
    }
    known.push_back(fmt::format("{} ({})", each->ifa_name, text.data()));
  }
  return fail("bad_interface", "no network interface with an IPv4 address is '{}'; there are: {}",
              wanted, fmt::join(known, ", "));
}

}  // namespace

Result<UdpAddress> parse_udp_address(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon != 0 && colon != text.npos) {
    const char* const end = text.data() + text.size();
    int port = 0;
    const bool whole = std::from_chars(&text[colon] + 1, end, port).ptr == end;
    if (whole && port > 0 && port <= kLastPort) {
      return UdpAddress{std::string(text.substr(0, colon)), port};
    }
  }
  return fail("usage", "'{}' should be HOST:PORT, such as 224.5.23.2:10006, with a port up to {}",
              text, kLastPort);
}

struct UdpSocket::State {
  Descriptor socket;
  sockaddr_in address;
  ip_mreqn interface;
  std::string name;
  std::vector<char> buffer;

  [[nodiscard]] bool is_group() const { return IN_MULTICAST(ntohl(address.sin_addr.s_addr)); }
  [[nodiscard]] sockaddr* generic() { return reinterpret_cast<sockaddr*>(&address); }

  template <class Value>
  [[nodiscard]] bool set(int level, int option, const Value& value) const {
    return setsockopt(socket.number(), level, option, &value, sizeof value) == 0;
  }

  [[nodiscard]] tl::unexpected<Problem> cannot(std::string_view verb) const {
    return fail("network", "cannot {} {}: {}", verb, name, last_system_error());
  }
};

UdpSocket::UdpSocket(std::unique_ptr<State> state) : state_(std::move(state)) {}
UdpSocket::UdpSocket(UdpSocket&&) noexcept = default;
UdpSocket& UdpSocket::operator=(UdpSocket&&) noexcept = default;
UdpSocket::~UdpSocket() = default;

Result<UdpSocket> UdpSocket::open(const UdpAddress& address) {
  const Result<ip_mreqn> interface = find_interface(address.interface);
  if (!interface) return fail(interface.error());
  const Result<sockaddr_in> resolved = resolve(address);
  if (!resolved) return fail(resolved.error());
  auto state = std::make_unique<State>(
      State{{}, *resolved, *interface, fmt::format("{}:{}", address.host, address.port)});
  state->socket = Descriptor(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!state->socket.is_open()) return state->cannot("open a socket for");
  return UdpSocket(std::move(state));
}

Result<UdpSocket> UdpSocket::sending_to(const UdpAddress& address) {
  Result<UdpSocket> opened = open(address);
  if (!opened || address.interface.empty()) return opened;
  const State& s = *opened->state_;
  const bool chosen = s.is_group()
                          ? s.set(IPPROTO_IP, IP_MULTICAST_IF, s.interface)
                          : s.set(IPPROTO_IP, IP_UNICAST_IF, htonl(s.interface.imr_ifindex));
  if (!chosen) return s.cannot("choose the interface for");
  return opened;
}

Result<UdpSocket> UdpSocket::listening_at(const UdpAddress& address) {
  Result<UdpSocket> opened = open(address);
  if (!opened) return opened;
  State& s = *opened->state_;
  s.interface.imr_multiaddr = s.address.sin_addr;
  socklen_t length = sizeof s.address;
  // A team's other programs listen to the same group.
  if ((s.is_group() && !(s.set(SOL_SOCKET, SO_REUSEADDR, 1) &&
                         s.set(IPPROTO_IP, IP_ADD_MEMBERSHIP, s.interface))) ||
      bind(s.socket.number(), s.generic(), length) != 0 ||
      getsockname(s.socket.number(), s.generic(), &length) != 0) {
    return s.cannot("listen at");
  }
  return opened;
}

Result<> UdpSocket::send(std::string_view bytes) const {
  State& s = *state_;
  if (sendto(s.socket.number(), bytes.data(), bytes.size(), 0, s.generic(), sizeof s.address) < 0) {
    return s.cannot("send to");
  }
  return {};
}

Result<std::optional<std::string_view>> UdpSocket::receive(double seconds) {
  State& s = *state_;
  s.buffer.resize(kLastPort + 1);
  pollfd wanted{s.socket.number(), POLLIN, 0};
  poll(&wanted, 1, static_cast<int>(1000 * seconds));
  const ssize_t count = recv(s.socket.number(), s.buffer.data(), s.buffer.size(), 0);
  if (count >= 0) return std::string_view(s.buffer.data(), count);
  if (errno == EAGAIN) return std::nullopt;
  return s.cannot("receive at");
}

int UdpSocket::port() const { return ntohs(state_->address.sin_port); }

}  // namespace ocellus
