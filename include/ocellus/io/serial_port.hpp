#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "ocellus/core/result.hpp"

namespace ocellus {

/// Refuses a rate that Linux has no name for, with a list of those that it has.
[[nodiscard]] Result<> check_baud(int baud);

/// A serial line of eight bits with no parity, which never waits and builds no backlog. A problem
/// means that the device is not there. It is then sought again twice a second, by whichever call
/// comes next. Times are seconds on the caller's clock.
class SerialPort {
 public:
  /// The longest that a packet may wait behind others.
  static constexpr double kLongestWait = 0.025;

  /// Opens nothing yet.
  SerialPort(std::filesystem::path device, int baud);
  SerialPort(SerialPort&&) noexcept;
  ~SerialPort();

  /// Opens the device, unless it is open. `no_port` is a problem that may pass, and `not_a_port`
  /// and `bad_baud` are ones that will not.
  [[nodiscard]] Result<> connect(double now);

  /// Sends a packet now or never. If the line is still busy this one is dropped, and if the device
  /// has stopped taking bytes, those before it are.
  [[nodiscard]] Result<> send(std::span<const std::uint8_t> packet, double now);

  /// The part of `room` that it has filled with what has arrived.
  [[nodiscard]] Result<std::span<std::uint8_t>> receive(std::span<std::uint8_t> room, double now);

  /// How long so many bytes would take to arrive, if they were sent now.
  [[nodiscard]] double delay_of(std::size_t bytes, double now) const;

  /// How many times `send` has had to drop something.
  [[nodiscard]] std::int64_t dropped() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
