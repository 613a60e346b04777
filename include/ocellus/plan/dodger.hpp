#pragma once

#include <memory>
#include <optional>

#include "ocellus/plan/traffic.hpp"

namespace ocellus {

struct DodgeOptions {
  double radius = 0.09;  ///< Our robot's own, with no margin.
  double speed = 1;
  double acceleration = 2;
  bool moves_sideways = true;  ///< If not, it only chooses when to go and when to stop.
  /// The chance that another robot brakes for ours when ours stands still. At 1, the robot waits
  /// for a gap. Lower it among robots that would run into it, and it gets out of their way.
  double trust = 1;
};

/// Our robot as it will be when a command sent now takes hold.
struct DodgeState {
  double time = 0;  ///< On the clock of the `Traffic`, so later than its last frame by the delay.
  Vec2 position;
  Vec2 velocity;
};

/// Keeps a robot that follows a route from being hit. A route takes other robots to go straight on,
/// but they are seen late, and may stop or turn. So the dodger breeds manoeuvres in space and time,
/// waiting among them, and weighs each one's chance of a contact against the ground that it gains.
/// It allocates nothing once warm.
class Dodger {
 public:
  explicit Dodger(const DodgeOptions& options = {});
  Dodger(Dodger&&) noexcept;
  Dodger& operator=(Dodger&&) noexcept;
  ~Dodger();

  /// Call it once a cycle. It gives a velocity on the field to make for, or nothing while it is
  /// best to follow `path`. Of the scene it takes only where the robot may be: the other robots are
  /// the traffic's, each of `others_radius`.
  [[nodiscard]] std::optional<Vec2> dodge(const DodgeState& state, const PlanScene& scene,
                                          std::span<const Vec2> path, const Traffic& traffic,
                                          double others_radius);

  /// As of the last cycle. Moving robots are then so many that a route round them all would only
  /// mislead, so plan it among those that stand.
  [[nodiscard]] bool is_in_a_crowd() const;

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace ocellus
