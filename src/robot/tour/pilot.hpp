#pragma once

#include <vector>

#include "ocellus/drive/go_to_pose.hpp"

namespace ocellus::tour {

/// Drives along a route facing forward. A camera then sees where it is going, and the wheels slip
/// in one way only, which can be learned.
class Pilot {
 public:
  Pilot(const Chassis& chassis, double speed, double spin);

  void follow(Vec2 start, std::vector<Vec2> corners);

  /// The next command along the route. `slip` is as `PoseFilter` gives it.
  [[nodiscard]] Twist drive(const Pose& pose, Vec2 slip, double elapsed);

  /// The next command of a turn on the spot.
  [[nodiscard]] Twist turn(double angle, double elapsed) {
    return controller_.steer({}, {{}, angle}, elapsed);
  }

  [[nodiscard]] bool has_arrived() const { return corners_.empty(); }

 private:
  GoToPose controller_;
  double lead_;  // How far along the way it aims.
  bool moves_sideways_;
  Vec2 last_corner_;
  std::vector<Vec2> corners_;
};

}  // namespace ocellus::tour
