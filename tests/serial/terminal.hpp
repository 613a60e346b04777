#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <string>

namespace ocellus {

/// Bytes in memory, with the face of Arduino's `Serial`.
struct Wire {
  std::deque<std::uint8_t> bytes;

  [[nodiscard]] int available() const { return static_cast<int>(bytes.size()); }
  int read() {
    const int byte = bytes.front();
    bytes.pop_front();
    return byte;
  }
  void write(const std::uint8_t* data, std::size_t size) {
    bytes.insert(bytes.end(), data, data + size);
  }
  void send(const auto& packet) { write(packet.data(), packet.size()); }
};

/// The microcontroller's end of a pseudo-terminal.
class Terminal {
 public:
  Terminal() : end_(::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
    if (::grantpt(end_) != 0 || ::unlockpt(end_) != 0) std::abort();
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { ::close(end_); }

  [[nodiscard]] std::string device() const { return ::ptsname(end_); }
  [[nodiscard]] int number() const { return end_; }

  /// All that has come. It waits a while for the first `awaited` bytes.
  Wire& arrived(std::size_t awaited = 0) {
    std::array<std::uint8_t, 4096> room{};
    for (pollfd watch{end_, POLLIN};;) {
      const ssize_t count = ::read(end_, room.data(), room.size());
      if (count > 0) {
        wire_.write(room.data(), count);
      } else if (wire_.bytes.size() >= awaited || ::poll(&watch, 1, 5000) < 1 ||
                 (watch.revents & POLLIN) == 0) {
        return wire_;
      }
    }
  }

  void write(const std::uint8_t* data, std::size_t size) const {
    if (::write(end_, data, size) != static_cast<ssize_t>(size)) std::abort();
  }

 private:
  int end_;
  Wire wire_;
};

}  // namespace ocellus
