#include "ocellus/robot/seeing_body.hpp"

#include "ocellus/field/robot_size.hpp"
#include "ocellus/vision/obstacles.hpp"

namespace ocellus {

SeeingBody::SeeingBody(Body& body, const Profile& profile, const VisionOptions& options)
    : body_(body), rig_(profile, options), trail_(body.chassis()), field_(profile.field) {}

Result<Senses> SeeingBody::sense(double now) {
  scene_ = nullptr;
  Result<Senses> sensed = body_.sense(now);
  if (!sensed) return sensed;
  Senses senses = *sensed;
  for (const WheelReading& reading : senses.wheels) trail_.add(reading);
  if (!senses.frame) return senses;

  const TimedFrame frame = *senses.frame;
  Motion motion;
  if (const auto then = trail_.at(frame.time)) motion = {then->odometry, then->gyro};
  return rig_.look(0, frame.image, frame.time, motion).map([&](const Scene* scene) {
    scene_ = scene;
    place_objects(*scene, senses);
    return senses;
  });
}

void SeeingBody::place_objects(const Scene& scene, Senses& senses) {
  // A pose that is only carried on from earlier frames would hide that the robot is blind.
  if (!scene.pose || scene.localisation.status == PoseStatus::kPredicted) return;
  const Pose pose = *scene.pose;
  const double radius = usual_robot_size(field_.markers, field_.floor.size.value_or(Vec2{})).radius;
  pose_ = {pose, scene.time};
  others_.clear();
  double ball_confidence = 0;
  for (const SeenObject& object : scene.objects) {
    if (!object.position) continue;
    const Vec2 place = pose.to_field(*object.position);
    if (object.kind == ObstacleFinder::kKind) others_.push_back({place, radius, scene.time});
    const bool is_ball = !field_.movables.empty() && object.kind == field_.movables.front().name;
    if (is_ball && object.confidence > ball_confidence) {
      senses.ball = place;
      ball_confidence = object.confidence;
    }
  }
  senses.poses = {&pose_, 1};
  senses.others = others_;
}

}  // namespace ocellus
