#pragma once

#include "ocellus/drive/go_to_pose.hpp"
#include "ocellus/drive/trail.hpp"
#include "ocellus/robot/body.hpp"
#include "ocellus/robot/vision.hpp"

// The robot's side of a scenario. It knows a `Body`, and includes nothing of the simulator.
namespace ocellus::sim {

/// Drives to a pose on what its own camera sees, and stands still while it is lost.
class Driver {
 public:
  /// A frame and what was made of it. Both last until the next cycle.
  struct Sight {
    ImageView frame;
    const Scene* scene = nullptr;
  };

  Driver(Body& body, const Profile& profile)
      : body_(body), vision_(profile), trail_(body.chassis()), controller_(body.chassis()) {}

  void go_to(const Pose& goal);

  /// Senses, and sends one command. There is a sight if a frame came.
  [[nodiscard]] Result<std::optional<Sight>> cycle(double now);

  /// It has believed for a moment that it is at the goal.
  [[nodiscard]] bool has_arrived() const;

  [[nodiscard]] Vision& vision() { return vision_; }

 private:
  [[nodiscard]] Result<Sight> look(const TimedFrame& frame);

  Body& body_;
  Vision vision_;
  Trail trail_;
  GoToPose controller_;
  std::optional<Pose> goal_;
  std::optional<Pose> seen_;
  double seen_at_ = 0;
  std::optional<double> last_cycle_;
  double time_at_goal_ = 0;
};

}  // namespace ocellus::sim
