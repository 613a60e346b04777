#include "ocellus/io/serial_port.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <map>
#include <ranges>

#include "descriptor.hpp"

namespace ocellus {
namespace {

constexpr double kRetry = 0.5;
constexpr double kBitsPerByte = 10;  // With the start and stop bits.
constexpr double kLongAgo = std::numeric_limits<double>::lowest();

const std::map<int, speed_t> kSpeeds{{1200, B1200},       {2400, B2400},       {4800, B4800},
                                     {9600, B9600},       {19200, B19200},     {38400, B38400},
                                     {57600, B57600},     {115200, B115200},   {230400, B230400},
                                     {460800, B460800},   {500000, B500000},   {921600, B921600},
                                     {1000000, B1000000}, {1500000, B1500000}, {2000000, B2000000},
                                     {3000000, B3000000}, {4000000, B4000000}};

Result<Descriptor> open_raw(const std::filesystem::path& device, int baud) {
  if (auto known = check_baud(baud); !known) return fail(known.error());
  std::error_code ignored;
  const auto not_a_port = [&] {
    return fail("not_a_port", "{} is not a serial port, such as /dev/ttyACM0", device.string());
  };
  if (exists(device, ignored) && !is_character_file(device, ignored)) return not_a_port();
  Descriptor line(::open(device.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (!line.is_open()) {
    const char* const advice =
        errno == EACCES ? "; join the group 'dialout', and log in again" : "";
    const std::string cause = last_system_error();
    return fail("no_port", "cannot open {}: {}{}", device.string(), cause, advice);
  }
  termios mode{};
  if (::tcgetattr(line.number(), &mode) != 0) return not_a_port();
  ::cfmakeraw(&mode);
  mode.c_iflag &= ~(IXOFF | IXANY);
  mode.c_cflag = (mode.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB);
  ::cfsetspeed(&mode, kSpeeds.at(baud));
  if (::tcsetattr(line.number(), TCSANOW, &mode) != 0) {
    const std::string cause = last_system_error();
    return fail("no_port", "cannot set {} to {} baud: {}", device.string(), baud, cause);
  }
  ::tcflush(line.number(), TCIFLUSH);
  return line;
}

}  // namespace

Result<> check_baud(int baud) {
  if (kSpeeds.contains(baud)) return {};
  return fail("bad_baud", "{} is not a baud rate that can be set here. These are: {}", baud,
              fmt::join(std::views::keys(kSpeeds), ", "));
}

struct SerialPort::State {
  std::filesystem::path device;
  int baud = 0;
  Descriptor line;
  Problem absence;
  double retry_at = kLongAgo;
  // Adapters hide what they have yet to send, so the line's load is reckoned from its rate.
  double free_at = kLongAgo;
  std::size_t last_size = 0;
  std::int64_t dropped = 0;

  [[nodiscard]] int unsent() const {
    int bytes = 0;
    return ::ioctl(line.number(), TIOCOUTQ, &bytes) == 0 ? bytes : 0;
  }

  void discard_unsent() {
    ::tcflush(line.number(), TCOFLUSH);
    free_at = kLongAgo;
    ++dropped;
  }

  tl::unexpected<Problem> lose(std::string_view cause, double now) {
    absence = {"no_port", fmt::format("{} was lost: {}", device.string(), cause)};
    line = {};
    retry_at = now + kRetry;
    return fail(absence);
  }
};

SerialPort::SerialPort(std::filesystem::path device, int baud)
    : state_(std::make_unique<State>(std::move(device), baud)) {}
SerialPort::SerialPort(SerialPort&&) noexcept = default;

// Closing would wait half a minute for a device that takes nothing.
SerialPort::~SerialPort() {
  if (!state_) return;
  for (int waits = 0; waits < 10 && state_->unsent() > 0; ++waits) ::usleep(10'000);
  if (state_->unsent() > 0) state_->discard_unsent();
}

Result<> SerialPort::connect(double now) {
  State& s = *state_;
  if (s.line.is_open()) return {};
  if (now < s.retry_at) return fail(s.absence);
  s.retry_at = now + kRetry;
  auto line = open_raw(s.device, s.baud);
  if (!line) return fail(s.absence = line.error());
  s.line = std::move(*line);
  return {};
}

Result<> SerialPort::send(std::span<const std::uint8_t> packet, double now) {
  if (auto connected = connect(now); !connected) return connected;
  State& s = *state_;
  const double wait = delay_of(0, now);
  if (wait > kLongestWait) {
    ++s.dropped;
    return {};
  }
  if (s.unsent() > wait * s.baud / kBitsPerByte + static_cast<double>(s.last_size)) {
    s.discard_unsent();
  }
  const std::ptrdiff_t written = ::write(s.line.number(), packet.data(), packet.size());
  if (written < 0 && errno != EAGAIN && errno != EINTR) return s.lose(last_system_error(), now);
  if (written < std::ssize(packet)) {
    s.discard_unsent();
    return {};
  }
  s.free_at = now + delay_of(packet.size(), now);
  s.last_size = packet.size();
  return {};
}

Result<std::span<std::uint8_t>> SerialPort::receive(std::span<std::uint8_t> room, double now) {
  if (auto connected = connect(now); !connected) return fail(connected.error());
  const std::ptrdiff_t count = state_->line.read_some(std::as_writable_bytes(room));
  if (count == 0) return state_->lose("it hung up", now);
  if (count < 0 && errno != EAGAIN) return state_->lose(last_system_error(), now);
  return room.first(std::max<std::ptrdiff_t>(count, 0));
}

double SerialPort::delay_of(std::size_t bytes, double now) const {
  return std::max(state_->free_at, now) - now +
         kBitsPerByte * static_cast<double>(bytes) / state_->baud;
}

std::int64_t SerialPort::dropped() const { return state_->dropped; }

}  // namespace ocellus
