#include "schooling.hpp"

#include "ocellus/drive/learn.hpp"

namespace ocellus::sim {

Result<DriveModel> learn_by_test_drive(Body& body, CycleClock& clock,
                                       const TestDriveOptions& options,
                                       FunctionRef<void()> after_cycle) {
  Result<TestDrive> drive = TestDrive::start(body, options);
  if (!drive) return fail(drive.error());
  while (!drive->is_over()) {
    if (Result<> cycled = drive->cycle(clock.tick()); !cycled) return fail(cycled.error());
    after_cycle();
  }
  return learn_drive({&drive->log(), 1}, {.network = false}).map([](DriveLesson lesson) {
    return std::move(lesson.model);
  });
}

Result<> drive_until_arrival(Pilot& pilot, CycleClock& clock, double seconds,
                             FunctionRef<void()> after_cycle) {
  for (const double end = clock.now() + seconds; clock.now() < end;) {
    if (Result<> cycled = pilot.cycle(clock.tick()); !cycled) return cycled;
    after_cycle();
    if (pilot.status() == PilotStatus::kArrived) return {};
  }
  return fail("too_slow", "not at its goal after {} s, but {}", seconds, name_of(pilot.status()));
}

}  // namespace ocellus::sim
