#pragma once

#include <algorithm>
#include <ctime>
#include <functional>
#include <vector>

namespace ocellus::bench {

/// Processor time, which leaves out the time that other programs had the core.
inline double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

struct Runner {
  /// Works on one frame. The number only ever rises, so that no frame comes twice in a row.
  std::function<void(int)> step;
  /// Called before each turn, off the clock.
  std::function<void()> prepare = [] {};
};

/// The median microseconds that a step of each runner takes. They take turns, so that a busy or
/// throttled machine slows all alike.
inline std::vector<double> race(const std::vector<Runner>& runners) {
  constexpr int kRounds = 9;
  constexpr double kTurnSeconds = 0.01;
  int frame = 0;
  const auto turn = [&](const Runner& runner, int steps) {
    runner.prepare();
    const double start = thread_seconds();
    for (int i = 0; i < steps; ++i) runner.step(frame++);
    return (thread_seconds() - start) / steps;
  };

  std::vector<int> steps;
  for (const Runner& runner : runners) {
    turn(runner, 1);
    steps.push_back(1 + static_cast<int>(kTurnSeconds / turn(runner, 1)));
  }
  std::vector<std::vector<double>> times(runners.size());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < runners.size(); ++i) times[i].push_back(turn(runners[i], steps[i]));
  }
  std::vector<double> medians;
  for (std::vector<double>& each : times) {
    std::ranges::sort(each);
    medians.push_back(1e6 * each[kRounds / 2]);
  }
  return medians;
}

}  // namespace ocellus::bench
