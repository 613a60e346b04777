#pragma once

#include <optional>
#include <vector>

#include "ocellus/drive/trail.hpp"
#include "ocellus/robot/body.hpp"
#include "ocellus/robot/rig.hpp"

namespace ocellus {

/// Turns the frames of a robot's own camera into its poses, the other robots and the ball, as an
/// overhead camera would give them. Each has the time at which its frame was captured. The others
/// are rough, and are kept for a moment when a frame misses them.
class SeeingBody final : public Body {
 public:
  /// The frames are those of the profile's first camera. The body must outlive this one.
  SeeingBody(Body& body, const Profile& profile, const VisionOptions& options = {});

  [[nodiscard]] const Chassis& chassis() const override { return body_.chassis(); }

  /// It also fails for a profile with no colours, and for a frame that does not suit it.
  [[nodiscard]] Result<Senses> sense(double now) override;
  [[nodiscard]] Result<> drive(const Twist& command, double now) override {
    return body_.drive(command, now);
  }

  [[nodiscard]] Rig& rig() { return rig_; }

  /// That of the frame which the latest `sense` gave, or null.
  [[nodiscard]] const Scene* scene() const { return scene_; }

 private:
  void place_objects(const Scene& scene, Senses& senses);
  void remember(Vec2 place, double time);

  Body& body_;
  Rig rig_;
  Trail trail_;
  Field field_;
  const Scene* scene_ = nullptr;
  TimedPose pose_;
  std::vector<OtherRobot> remembered_;  // As last seen.
  std::vector<OtherRobot> others_;
};

}  // namespace ocellus
