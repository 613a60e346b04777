#pragma once

#include <optional>

#include "chance.hpp"
#include "ocellus/sim/physique.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

/// The motors, the floor under the wheels, and whatever is in the way.
class Mechanics {
 public:
  static constexpr int kStepsPerSecond = 600;

  Mechanics(const Physique& physique, Chance chance);

  /// Moves the robot, and any ball that it meets, on by one step.
  void step(const Twist& command, const World& world, Moment& moment);

  void carry(const Pose& from, const Pose& to, double seconds) { trip_ = {from, to, seconds}; }

  [[nodiscard]] WheelReading reading(double time) const;
  [[nodiscard]] double lift() const;
  [[nodiscard]] int contacts() const { return contacts_; }

 private:
  struct Trip {
    Pose from;
    Pose to;
    double seconds = 0;
    double done = 0;  // From 0 to 1.
  };

  void turn_wheels(const Twist& command);
  [[nodiscard]] Pose rolled_on(const Pose& pose);
  [[nodiscard]] Pose carried_on(Trip& trip);
  void collide(const World& world, Moment& moment);

  Physique physique_;
  Chance chance_;
  Twist wheels_{};  // What their speeds add up to.
  embedded::PerWheel<double> rolled_{};
  Vec2 random_slip_;  // Along and across the way.
  Vec2 velocity_;     // In the field frame.
  double gyro_;
  std::optional<Trip> trip_;
  std::optional<Vec2> touched_at_;
  int contacts_ = 0;
};

}  // namespace ocellus::sim
