#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ocellus/formats/ssl_packets.hpp"
#include "ocellus/io/udp.hpp"
#include "ocellus/robot/body.hpp"

namespace ocellus {

/// One robot of the Small Size League.
struct SslRobot {
  static constexpr int kIds = 16;

  int team = 0;  ///< As `kTeamColors` counts.
  int id = 0;
};

/// A robot in a simulator that speaks the league's protocol, such as grSim. It senses nothing by
/// itself: put it under an `SslWatchedBody`.
class SslSimulatorBody final : public Body {
 public:
  /// `control` sends to the team's port, which is usually 10301 for blue and 10302 for yellow.
  SslSimulatorBody(UdpSocket control, int id);

  /// The protocol does not tell a robot's wheels, so these are the league's usual ones.
  [[nodiscard]] const Chassis& chassis() const override { return chassis_; }

  /// Fails if the simulator has answered a command with an error.
  [[nodiscard]] Result<Senses> sense(double now) override;
  [[nodiscard]] Result<> drive(const Twist& command, double now) override;

 private:
  UdpSocket control_;
  int id_;
  Chassis chassis_;
};

/// Adds to a body what the league's vision packets say: its poses, the other robots and the ball.
/// Where cameras overlap, each robot is taken from one of them until that one loses it.
class SslWatchedBody final : public Body {
 public:
  /// `vision` listens where the packets arrive. The body must outlive this one.
  SslWatchedBody(Body& body, UdpSocket vision, SslRobot robot)
      : body_(body), vision_(std::move(vision)), robot_(robot) {}

  [[nodiscard]] const Chassis& chassis() const override { return body_.chassis(); }
  [[nodiscard]] Result<Senses> sense(double now) override;
  [[nodiscard]] Result<> drive(const Twist& command, double now) override {
    return body_.drive(command, now);
  }

  /// The latest that has come.
  [[nodiscard]] const std::optional<SslGeometry>& geometry() const { return geometry_; }

 private:
  struct Clock {
    std::optional<double> captured;
    double offset = 0;
  };
  struct Witness {
    std::uint32_t camera = 0;
    std::optional<double> time;
  };

  [[nodiscard]] std::optional<double> date(const SslStamp& stamp, double now);
  void take(const SslDetection& detection, double time);

  Body& body_;
  UdpSocket vision_;
  SslRobot robot_;
  std::optional<SslGeometry> geometry_;
  std::array<Clock, 16> clocks_;  // By camera.
  std::array<std::array<Witness, SslRobot::kIds>, 2> witnesses_;
  std::optional<double> sensed_at_;
  std::vector<TimedPose> poses_;
  std::vector<OtherRobot> others_;
  std::optional<Vec2> ball_;
  double ball_confidence_ = 0;
};

}  // namespace ocellus
