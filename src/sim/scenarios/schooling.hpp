#pragma once

#include "ocellus/drive/model.hpp"
#include "ocellus/robot/pilot.hpp"
#include "ocellus/robot/test_drive.hpp"
#include "ocellus/sim/simulator.hpp"

// What the scenarios of driving share: a robot that learns to drive before it is tried.
namespace ocellus::sim {

/// Counts control cycles, one a frame.
class CycleClock {
 public:
  [[nodiscard]] double now() const { return cycles_ / kFrameRate; }

  /// The time of the next cycle.
  double tick() { return ++cycles_ / kFrameRate; }

 private:
  int cycles_ = 0;
};

/// For a test drive: a floor of 2.8 by 2.3 m, less a robot's radius.
inline constexpr Zone kSchoolBounds{{-1.31, -1.06}, {1.31, 1.06}};
inline constexpr Zone kAnywhere{{-500, -500}, {500, 500}};

/// Lets the robot make its test drive, and learns from that. Its predictor has no network, which
/// would take most of a trial's time. `after_cycle` may watch.
[[nodiscard]] Result<DriveModel> learn_by_test_drive(
    Body& body, CycleClock& clock, const TestDriveOptions& options = {.bounds = kSchoolBounds},
    FunctionRef<void()> after_cycle = [] {});

/// Cycles until the pilot has arrived. It fails if that takes more than `seconds`.
[[nodiscard]] Result<> drive_until_arrival(
    Pilot& pilot, CycleClock& clock, double seconds, FunctionRef<void()> after_cycle = [] {});

}  // namespace ocellus::sim
