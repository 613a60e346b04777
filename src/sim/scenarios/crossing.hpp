#pragma once

#include "ocellus/core/random.hpp"
#include "ocellus/sim/scenario.hpp"
#include "schooling.hpp"

namespace ocellus::sim {

/// A random omni-wheel robot that learns to drive, and is then piloted among others. It sees them
/// as it sees itself: late, with noise, and with frames missing.
class Crosser {
 public:
  static constexpr double kRadius = 0.09;

  /// Our robot as it truly is.
  struct State {
    double time = 0;  ///< Since it was given its goal. It stands and watches before that.
    Vec2 position;
    Vec2 velocity;
  };

  struct Task {
    PilotOptions options;
    Vec2 start;
    Vec2 goal;
    double longest = 20;
    bool is_blind = false;  ///< To the others.
    /// Puts the others where they are at the state's time, which is `kTick` after the last.
    std::function<void(const State&, std::vector<Vec2>&)> move_others;
    std::function<void(const Pilot&)> after_cycle;
    std::function<void(const RgbImage&)> film;
  };

  /// It ends at the goal, at the first contact, or when the time is up.
  struct Crossing {
    bool arrived = false;
    State last;
    double least_gap = 1;    ///< Less than 0 at a contact.
    double most_beyond = 0;  ///< How far it strayed out of bounds.
  };

  static constexpr double kTick = 1.0 / 300;
  static constexpr double kWatching = 1.5;

  explicit Crosser(std::uint64_t seed);

  [[nodiscard]] Result<> learn();
  [[nodiscard]] Result<Crossing> cross(const Task& task);

 private:
  [[nodiscard]] Result<> put_down(Vec2 place);
  void show(std::span<const Vec2> others);

  Random random_;
  Simulator simulator_;
  CycleClock clock_;
  DriveModel model_;
};

}  // namespace ocellus::sim
