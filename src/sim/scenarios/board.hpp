#pragma once

#include <deque>
#include <vector>

#include "../channel.hpp"
#include "ocellus/robot/split_training.hpp"
#include "ocellus/sim/physique.hpp"

namespace ocellus::sim {

/// A robot's microcontroller with a `Reckoner` in its sketch, and the radio to its computer. The
/// radio loses packets as the robot's link does, and damages a tenth of the rest.
class Board {
 public:
  Board(const Physique& physique, Chance chance)
      : chance_(chance),
        lost_packets_(physique.link.lost_packets),
        down_(physique.link.radio_delay, physique.link.jitter, lost_packets_,
              Chance(chance_.bits(), 0)),
        reckoner_(in_floats(physique.chassis.kinematics),
                  static_cast<float>(physique.chassis.metres_per_tick)) {}

  void hear(std::span<const std::uint8_t> packet, double now) {
    down_.send(maybe_damaged(packet), now);
  }

  /// One turn of the sketch's loop, at the time of a reading. Readings reach the caller a radio's
  /// delay late, and so what the board answers does too. False if it has no pose.
  bool turn(const WheelReading& reading, SplitTrainer& trainer) {
    down_.receive(reading.time, [&](const Bytes& bytes, double) {
      port_.arrived.insert(port_.arrived.end(), bytes.begin(), bytes.end());
    });
    const auto now_ms = static_cast<std::uint32_t>(std::llround(1000 * reading.time));
    link_.poll(port_, now_ms, reckoner_);
    const bool has_pose =
        reckoner_.update(now_ms, reading.ticks, static_cast<float>(reading.gyro.value_or(0)));
    port_.written.clear();
    reckoner_.send_estimate(port_);
    if (port_.written.empty() || chance_.happens(lost_packets_)) return has_pose;
    for (const std::uint8_t byte : maybe_damaged(port_.written)) {
      if (!reader_.push(byte)) continue;
      embedded::Cursor content = reader_.content();
      const embedded::Kind kind = take_kind(content);
      trainer.take(kind, content);
    }
    return has_pose;
  }

  [[nodiscard]] const embedded::Reckoner& reckoner() const { return reckoner_; }

 private:
  using Bytes = std::vector<std::uint8_t>;

  struct Port {
    std::deque<std::uint8_t> arrived;
    Bytes written;

    [[nodiscard]] int available() const { return static_cast<int>(arrived.size()); }
    int read() {
      const int byte = arrived.front();
      arrived.pop_front();
      return byte;
    }
    void write(const std::uint8_t* bytes, std::size_t count) {
      written.assign(bytes, bytes + count);
    }
  };

  /// Each wheel is put on the line along which it pushes.
  static embedded::Kinematics<float> in_floats(const Kinematics& exact) {
    const auto forward = exact.wheel_speeds({1, 0, 0});
    const auto left = exact.wheel_speeds({0, 1, 0});
    const auto lever = exact.wheel_speeds({0, 0, 1});
    if (!exact.moves_sideways()) {
      return embedded::Kinematics<float>::differential(static_cast<float>(lever[1] - lever[0]));
    }
    embedded::PerWheel<embedded::Wheel<float>> wheels{};
    for (int i = 0; i < exact.wheel_count(); ++i) {
      wheels[i] = {static_cast<float>(lever[i] * left[i]),
                   static_cast<float>(-lever[i] * forward[i]),
                   static_cast<float>(std::atan2(left[i], forward[i]))};
    }
    return embedded::Kinematics<float>::omni(wheels.data(), exact.wheel_count());
  }

  Bytes maybe_damaged(std::span<const std::uint8_t> packet) {
    Bytes bytes(packet.begin(), packet.end());
    if (!chance_.happens(0.1)) return bytes;
    const std::size_t bit = chance_.below(8 * bytes.size());
    bytes[bit / 8] ^= 1U << (bit % 8);
    return bytes;
  }

  Chance chance_;
  double lost_packets_;
  Channel<Bytes> down_;
  Port port_;
  embedded::Link link_;
  embedded::Reckoner reckoner_;
  embedded::PacketReader reader_;
};

}  // namespace ocellus::sim
