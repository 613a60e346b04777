#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "ocellus/embedded/messages.hpp"
#include "ocellus/io/serial_port.hpp"
#include "ocellus/robot/body.hpp"

namespace ocellus {

/// A robot whose wheels are at the end of a serial line, as in the sketch `DrivenRobot`. While the
/// device is unplugged both calls fail, and they work again once it is back.
class SerialBody final : public Body {
 public:
  /// Gives the camera's newest frame if there is a new one, without waiting.
  using Eyes = std::function<Result<std::optional<TimedFrame>>(double now)>;

  SerialBody(SerialPort port, const Chassis& chassis, Eyes eyes = {})
      : port_(std::move(port)), chassis_(chassis), eyes_(std::move(eyes)) {}

  [[nodiscard]] const Chassis& chassis() const override { return chassis_; }

  /// Wheel readings are put on the caller's clock. Their totals and headings carry on smoothly if
  /// the microcontroller restarts.
  [[nodiscard]] Result<Senses> sense(double now) override;

  [[nodiscard]] Result<> drive(const Twist& command, double now) override;

  /// For packets of further kinds, such as those of split training.
  using Listener = std::function<void(embedded::Kind kind, embedded::Cursor content)>;
  void pass_other_packets_to(Listener listener) { listener_ = std::move(listener); }
  [[nodiscard]] Result<> send(std::span<const std::uint8_t> packet, double now) {
    return port_.send(packet, now);
  }

 private:
  void take(const embedded::WheelReport& report);
  void date_readings(double now);

  SerialPort port_;
  Chassis chassis_;
  Eyes eyes_;
  Listener listener_;
  embedded::PacketReader reader_;
  std::vector<WheelReading> readings_;

  std::optional<embedded::WheelReport> last_report_;
  WheelReading total_;  // Its time is the microcontroller's, with no wrap and no restart.
  std::optional<double> clock_offset_;
  double dated_at_ = 0;
  double latest_time_ = std::numeric_limits<double>::lowest();
};

}  // namespace ocellus
