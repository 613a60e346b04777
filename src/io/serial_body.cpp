#include "ocellus/io/serial_body.hpp"

#include <algorithm>
#include <array>

#include "ocellus/embedded/link.hpp"

namespace ocellus {
namespace {

static_assert(embedded::kLifeMs == 1000 * Body::kCommandLife);

/// How much slower the far clock may run. Many Arduinos have a resonator that is good to 0.5%.
constexpr double kMostDrift = 0.01;

}  // namespace

Result<Senses> SerialBody::sense(double now) {
  readings_.clear();
  std::array<std::uint8_t, 4096> room;  // As much as a terminal holds.
  const auto bytes = port_.receive(room, now);
  if (!bytes) {
    last_report_.reset();
    return fail(bytes.error());
  }
  for (const std::uint8_t byte : *bytes) {
    if (!reader_.push(byte)) continue;
    embedded::Cursor content = reader_.content();
    const embedded::Kind kind = take_kind(content);
    if (kind == embedded::Kind::kOtherVersion) {
      return fail("other_version",
                  "the robot sends packets of another version; build its sketch with the Arduino "
                  "library of this release");
    }
    if (kind != embedded::Kind::kWheels) {
      if (listener_) listener_(kind, content);
      continue;
    }
    const embedded::WheelReport report = take_wheels(content);
    if (content.ended_exactly()) take(report);
  }
  date_readings(now);

  const auto frame = eyes_ ? eyes_(now) : std::nullopt;
  if (!frame) return fail(frame.error());
  return Senses{.frame = *frame, .wheels = readings_};
}

void SerialBody::take(const embedded::WheelReport& report) {
  const auto elapsed_ms =
      last_report_ ? static_cast<std::int32_t>(report.time_ms - last_report_->time_ms) : -1;
  if (elapsed_ms < 0) {
    // It has started afresh, so its counts say nothing of how far it has come.
    last_report_ = report;
    clock_offset_.reset();
    readings_.clear();
  }
  total_.time += std::max(elapsed_ms, 0) / 1000.0;
  for (int i = 0; i < embedded::kMaxWheels; ++i) {
    total_.ticks[i] += report.ticks[i] - last_report_->ticks[i];
  }
  if (report.has_gyro) {
    const double turn = last_report_->has_gyro ? report.gyro - last_report_->gyro : 0;
    total_.gyro = total_.gyro ? wrapped(*total_.gyro + turn) : report.gyro;
  }
  last_report_ = report;
  readings_.push_back({total_.time, total_.ticks, report.has_gyro ? total_.gyro : std::nullopt});
}

// A reading is never early, so the one that came quickest tells the offset between the clocks.
void SerialBody::date_readings(double now) {
  if (readings_.empty()) return;
  const double offset = now - readings_.back().time;
  clock_offset_ =
      clock_offset_ ? std::min(offset, *clock_offset_ + kMostDrift * (now - dated_at_)) : offset;
  dated_at_ = now;
  for (WheelReading& reading : readings_) {
    reading.time = latest_time_ = std::max(reading.time + *clock_offset_, latest_time_);
  }
}

Result<> SerialBody::drive(const Twist& command, double now) {
  const Twist possible = chassis_.kinematics.within(chassis_.top_wheel_speed, command);
  const auto packet = embedded::command_packet({static_cast<float>(possible.forward),
                                                static_cast<float>(possible.left),
                                                static_cast<float>(possible.spin)});
  return port_.send({packet.data(), packet.size()}, now);
}

}  // namespace ocellus
