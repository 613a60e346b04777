#pragma once

#include <complex>
#include <functional>

#include "ocellus/core/numbers.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/drive/log.hpp"

namespace ocellus::test {

/// A robot that shares no code with what learns it.
struct MadeRobot {
  double delay = 0.15;
  double lag = 0.05;
  double grip = 3;
  double drift = 0.15;
  double speed = 0.85;
  double scrub =
      0;  ///< Speed that is lost while spinning, which the fitted physics knows nothing of.

  [[nodiscard]] Twist settled(const Twist& command) const {
    const std::complex asked(command.forward, command.left);
    const double a = std::arg(asked);
    const std::complex got =
        asked * std::polar((speed + 0.1 * std::cos(2 * a)) / (1 + scrub * squared(command.spin)),
                           drift * (std::sin(a + 1) + 0.3 * std::cos(3 * a)));
    return {got.real(), got.imag(), 0.8 * command.spin + 0.2 * std::sin(a) * std::abs(got)};
  }
};

struct MadeDrive {
  double seconds = 40;
  double speed = 0.8;
  double spread = kPi;  ///< Of directions, either side of forward.
  double hold = 0.9;    ///< Seconds for each command.
  std::uint64_t seed = 1;
};

/// Commands and noisy poses, each 30 times a second.
inline DriveLog made_log(const MadeRobot& robot, const MadeDrive& drive = {}) {
  constexpr int kStepsAFrame = 30;
  constexpr double kTick = 1.0 / (30 * kStepsAFrame);
  Random random(drive.seed);
  DriveLog log{"made.csv"};
  std::complex<double> position;
  std::complex<double> velocity;
  double heading = 0;
  Twist command{};
  Twist wheels{};
  int changes = 0;
  for (int step = 0; step * kTick < drive.seconds; ++step) {
    const double time = step * kTick;
    if (step % kStepsAFrame == 0) {
      if (time >= changes * drive.hold) {
        const double share = 2 * std::fmod(0.382 * ++changes, 1) - 1;
        command = twist_of(drive.speed * random.uniform(0.6, 1) * towards(share * drive.spread),
                           random.uniform(-2, 2));
      }
      log.commands.push_back({time, command});
      log.poses.push_back(
          {time,
           {{random.normal(position.real(), 0.001), random.normal(position.imag(), 0.001)},
            wrapped(random.normal(heading, 0.01))}});
    }
    const double sent = time + kTick / 2 - robot.delay;
    const Twist heard = sent < 0 ? Twist{} : log.commands[static_cast<int>(sent * 30)].twist;
    wheels = wheels + (kTick / robot.lag) * (heard - wheels);
    const Twist rolling = robot.settled(wheels);
    const auto change =
        std::complex(rolling.forward, rolling.left) * std::polar(1.0, heading) - velocity;
    velocity += change / std::max(1.0, std::abs(change) / (robot.grip * kTick));
    position += kTick * velocity;
    heading += kTick * rolling.spin;
  }
  return log;
}

}  // namespace ocellus::test
