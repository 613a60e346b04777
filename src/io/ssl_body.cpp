#include "ocellus/io/ssl_body.hpp"

#include <algorithm>
#include <utility>

#include "ocellus/core/numbers.hpp"
#include "ocellus/field/teams.hpp"

namespace ocellus {
namespace {

constexpr double kRobotRadius = 0.09;

Chassis usual_chassis() {
  const auto at = [](double degrees) {
    return embedded::wheel_at(degrees * kDegree, kRobotRadius);
  };
  return {.kinematics = Kinematics::omni({at(60), at(135), at(-135), at(-60)}),
          .radius = kRobotRadius,
          .top_wheel_speed = 4};
}

/// Calls `take` with the datagrams that are waiting, but not for ever if they keep coming.
template <class Take>
Result<> drain(UdpSocket& socket, const Take& take) {
  constexpr int kMost = 1000;
  for (int count = 0; count < kMost; ++count) {
    const Result<std::optional<std::string_view>> received = socket.receive(0);
    if (!received) return fail(received.error());
    const std::optional<std::string_view>& bytes = *received;
    if (!bytes) break;
    if (Result<> taken = take(*bytes); !taken) return taken;
  }
  return {};
}

}  // namespace

SslSimulatorBody::SslSimulatorBody(UdpSocket control, int id)
    : control_(std::move(control)), id_(id), chassis_(usual_chassis()) {}

Result<Senses> SslSimulatorBody::sense(double /*now*/) {
  return drain(control_, check_ssl_reply).map([] { return Senses{}; });
}

Result<> SslSimulatorBody::drive(const Twist& command, double /*now*/) {
  const bool is_finite = std::isfinite(command.forward + command.left + command.spin);
  const Twist possible =
      chassis_.kinematics.within(chassis_.top_wheel_speed, is_finite ? command : Twist{});
  return control_.send(ssl_drive_packet(id_, velocity_of(possible), possible.spin));
}

Result<Senses> SslWatchedBody::sense(double now) {
  Result<Senses> senses = body_.sense(now);
  if (!senses) return senses;
  poses_.clear();
  others_.clear();
  ball_.reset();
  ball_confidence_ = 0;
  const Result<> drained = drain(vision_, [&](std::string_view bytes) {
    SslPacket packet = parse_ssl_packet(bytes).value_or(SslPacket{});
    if (packet.geometry) geometry_ = std::move(packet.geometry);
    if (!packet.detection) return Result<>{};
    if (const auto time = date(packet.detection->stamp, now)) take(*packet.detection, *time);
    return Result<>{};
  });
  if (!drained) return fail(drained.error());
  sensed_at_ = now;
  std::ranges::sort(others_, {}, &OtherRobot::time);
  senses->poses = poses_;
  senses->others = others_;
  senses->ball = ball_;
  return senses;
}

// A camera's clock spaces its frames better than our looks at the socket do. It may start anywhere
// and run at any rate, as a simulator's does, so it is held to when the packet must have arrived.
std::optional<double> SslWatchedBody::date(const SslStamp& stamp, double now) {
  if (stamp.camera >= clocks_.size() || !std::isfinite(stamp.captured)) return std::nullopt;
  Clock& clock = clocks_[stamp.camera];
  const std::optional<double> before = std::exchange(clock.captured, stamp.captured);
  if (before == stamp.captured) return std::nullopt;
  const double time =
      before ? std::clamp(stamp.captured + clock.offset, sensed_at_.value_or(now), now) : now;
  clock.offset = time - stamp.captured;
  return time;
}

void SslWatchedBody::take(const SslDetection& detection, double time) {
  constexpr double kLostFor = 0.06;
  for (const SeenObject& object : detection.objects) {
    if (!object.position || !std::isfinite(norm(*object.position))) continue;
    if (!is_robot(object.kind)) {
      if (object.confidence < ball_confidence_) continue;
      ball_ = object.position;
      ball_confidence_ = object.confidence;
      continue;
    }
    if (!object.id || *object.id < 0 || *object.id >= SslRobot::kIds) continue;
    const int team = object.kind == kRobotKinds[0] ? 0 : 1;
    Witness& witness = witnesses_[team][*object.id];
    const double least_gap = witness.camera == detection.stamp.camera ? 0 : kLostFor;
    if (witness.time && time - *witness.time < least_gap) continue;
    witness = {detection.stamp.camera, time};
    if (team != robot_.team || *object.id != robot_.id) {
      others_.push_back({*object.position, kRobotRadius, time});
    } else if (object.heading && std::isfinite(*object.heading)) {
      const TimedPose seen{{*object.position, *object.heading}, time};
      // Of poses that could not be told apart in time, the last is the newest.
      if (!poses_.empty() && poses_.back().time >= time) poses_.pop_back();
      poses_.push_back(seen);
    }
  }
}

}  // namespace ocellus
