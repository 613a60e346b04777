#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "ocellus/drive/model.hpp"
#include "ocellus/plan/path_planner.hpp"
#include "ocellus/robot/body.hpp"
#include "ocellus/robot/drive_limits.hpp"

namespace ocellus {

/// Metres, radians and seconds.
struct PilotOptions {
  Zone bounds;  ///< Of the robot's centre.
  std::vector<Zone> keep_out;
  DriveLimits limits;    ///< Over the floor. It also keeps within the grip that was learned.
  double margin = 0.05;  ///< The gap that routes leave to robots and keep-out areas.
  /// The time constant of the last approach. Raise it if the robot hunts about its goal.
  double settling = 0.06;
  /// Once it has come this near, it may stray three times as far before it tries again.
  double position_tolerance = 0.005;
  double heading_tolerance = 0.02;
  PlanOptions plan;
  /// The chance that another robot brakes for ours when ours stands still. At 1 it waits for a gap,
  /// and with less it gets out of their way.
  double trust = 1;
};

enum class PilotStatus {
  kIdle,  ///< It has no goal, and stops.
  kDriving,
  kArrived,  ///< It stands at the goal.
  kBlocked,  ///< The goal is taken or out of bounds, and it stands at the nearest free point.
  kNoRoute,  ///< It stops, and goes on when a way opens.
  kLost,     ///< It has no fresh pose. It stops, and goes on when one comes.
};

[[nodiscard]] constexpr std::string_view name_of(PilotStatus status) {
  constexpr std::array<std::string_view, 6> kNames{"idle",    "driving",  "arrived",
                                                   "blocked", "no_route", "lost"};
  return kNames[static_cast<std::size_t>(status)];
}

/// Drives a `Body` to a goal among other robots. Each cycle it predicts where its next command
/// will find the robot, plans from there, follows the route within its limits and corrects for
/// slip. It allocates nothing once warm.
///
///     Pilot pilot(body, model, {.bounds = bounds});
///     pilot.go_to(goal);
///     while (pilot.cycle(clock()) && pilot.status() != PilotStatus::kArrived) wait_a_cycle();
class Pilot {
 public:
  /// The body must give poses, and outlive the pilot.
  Pilot(Body& body, const DriveModel& model, const PilotOptions& options);
  Pilot(Pilot&&) noexcept;
  Pilot& operator=(Pilot&&) noexcept;
  ~Pilot();

  /// A goal may change in every cycle. Omni wheels turn on the way, and a differential drive turns
  /// when it is there.
  void go_to(const Pose& goal);

  /// With any heading.
  void go_to(Vec2 goal);

  void stop();

  /// Senses, and sends one command. Call it 20 to 100 times a second. It stops the robot and fails
  /// if the link does, if the options or the goal make no sense, or if the model was learned
  /// without commands.
  [[nodiscard]] Result<> cycle(double now);

  // The rest is as of the latest cycle, and lasts until the next.

  [[nodiscard]] PilotStatus status() const;

  /// Where the command will find the robot. Nothing while it is lost.
  [[nodiscard]] std::optional<Pose> pose() const;

  /// Its path is empty while the pilot is idle or lost.
  [[nodiscard]] const Route& route() const;

  [[nodiscard]] const Senses& senses() const;
  [[nodiscard]] Twist command() const;

 private:
  class Helm;
  std::unique_ptr<Helm> helm_;
};

}  // namespace ocellus
