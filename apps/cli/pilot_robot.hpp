#pragma once

#include <memory>

#include "command.hpp"
#include "ocellus/io/linked_body.hpp"
#include "ocellus/robot/drive_limits.hpp"
#include "ocellus/sim/physique.hpp"

namespace ocellus::cli {

/// The options that say which robot `ocellus pilot` drives, where and how hard.
struct RobotArguments {
  std::optional<std::uint64_t> simulated;
  std::optional<std::string> simulator;
  std::optional<std::string> vision;
  std::string interface;
  BodyLinks links;

  std::vector<double> wheel_degrees;
  double wheel_distance = 0.08;
  double radius = 0.09;
  double top_wheel_speed = 1.2;
  double metres_per_tick = 0.001;

  std::array<double, 4> bounds{};
  DriveLimits limits;
};

void add_robot_options(CLI::App& command, RobotArguments& arguments);

[[nodiscard]] inline Zone zone_of(const std::array<double, 4>& corners) {
  return {{corners[0], corners[1]}, {corners[2], corners[3]}};
}

/// A body with the clock that it runs on.
class DrivenRobot {
 public:
  virtual ~DrivenRobot() = default;

  [[nodiscard]] virtual Body& body() = 0;

  /// Null for the built-in simulator.
  [[nodiscard]] virtual LinkedBody* linked() = 0;

  /// Waits for the next cycle, and gives its time. It fails once the user has interrupted.
  [[nodiscard]] virtual Result<double> next_cycle() = 0;
};

[[nodiscard]] Result<std::unique_ptr<DrivenRobot>> open_robot(const RobotArguments& arguments,
                                                              const Profile& profile);

}  // namespace ocellus::cli
