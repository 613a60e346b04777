#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "ocellus/io/ssl_body.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

/// Where a robot is. It needs one of `simulator` and `serial`, to take its commands, and one of
/// `vision` and `camera`, to see it. No address has a default, so nothing is sent unasked.
struct BodyLinks {
  std::optional<UdpAddress> simulator;  ///< A team's port of an SSL simulator.
  std::optional<std::filesystem::path> serial;
  std::optional<int> baud;  ///< By default the profile's.
  Chassis chassis;          ///< Of the serial robot.

  std::optional<UdpAddress> vision;  ///< Where SSL vision packets arrive.
  SslRobot robot;
  std::optional<std::string> camera;  ///< The serial robot's own, which the profile describes.
};

/// Omni wheels at `bearings` from forward, square to their spokes, or with none a differential
/// drive. `distance` is from the robot's centre to each wheel. Refuses what could not be a robot.
[[nodiscard]] Result<Chassis> round_chassis(std::span<const double> bearings, double distance,
                                            double radius, double top_wheel_speed,
                                            double metres_per_tick);

/// A robot at the end of its links, in real time. It is told to stop when this goes.
class LinkedBody final : public Body {
 public:
  [[nodiscard]] static Result<std::unique_ptr<LinkedBody>> open(const BodyLinks& links,
                                                                const Profile& profile = {});
  ~LinkedBody() override;

  /// Waits for the camera's next frame, or without one for the next sixtieth of a second, and
  /// returns the time on `camera_clock`. A camera gives frames only through this call.
  [[nodiscard]] Result<double> next_cycle();

  /// From now on a serial robot is sent its poses, and its network is trained and replaced.
  [[nodiscard]] Result<> start_split_training(double delay, std::span<const float> weights);

  /// The best of split training so far, or none.
  [[nodiscard]] std::vector<float> trained_weights() const;

  [[nodiscard]] const Chassis& chassis() const override;
  [[nodiscard]] Result<Senses> sense(double now) override;
  [[nodiscard]] Result<> drive(const Twist& command, double now) override;

 private:
  struct Parts;
  explicit LinkedBody(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace ocellus
