#pragma once

#include <cstdint>
#include <memory>

#include "ocellus/drive/log.hpp"
#include "ocellus/robot/body.hpp"
#include "ocellus/robot/drive_limits.hpp"

namespace ocellus {

struct TestDriveOptions {
  static constexpr double kLeastSeconds = 10;
  static constexpr double kMostSeconds = 60;
  static constexpr double kLeastSide = 0.5;

  Zone bounds;  ///< Of the robot's centre.
  /// Of the commands. Small bounds lower the speed. Spin changes in steps, and so do a few of the
  /// velocities, which shows how much grip there is.
  DriveLimits limits;
  double seconds = kMostSeconds;
  std::uint64_t seed = 0;
};

/// A robot that knows nothing of its slip or its latency drives about, to give `learn_drive` a log.
/// It first turns to and fro on the spot. Then it drives legs in all directions, each with a fixed
/// command, and keeps inside its bounds and clear of robots that stand there.
///
///     Result<TestDrive> drive = TestDrive::start(body, {.bounds = bounds});
///     while (drive && !drive->is_over() && drive->cycle(clock())) wait_for_next_cycle();
class TestDrive {
 public:
  /// Refuses options that make no sense. The body must give poses, and outlive the drive.
  [[nodiscard]] static Result<TestDrive> start(Body& body, const TestDriveOptions& options);
  TestDrive(TestDrive&&) noexcept;
  TestDrive& operator=(TestDrive&&) noexcept;
  ~TestDrive();

  /// Senses, and sends one command. Call it 20 to 100 times a second. It stops the robot and fails
  /// if that is not seen for seconds, is outside the bounds, or does not turn as it is told.
  [[nodiscard]] Result<> cycle(double now);

  /// The time is up, and the robot has been told to stop.
  [[nodiscard]] bool is_over() const;

  /// All so far.
  [[nodiscard]] const DriveLog& log() const;

 private:
  class Course;
  explicit TestDrive(std::unique_ptr<Course> course);

  std::unique_ptr<Course> course_;
};

}  // namespace ocellus
