#include "ocellus/robot/seeing_body.hpp"

#include <algorithm>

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
  pose_ = {pose, scene.time};
  constexpr double kRecall = 0.4;
  std::erase_if(remembered_,
                [&](const OtherRobot& other) { return scene.time - other.time > kRecall; });
  double ball_confidence = 0;
  for (const SeenObject& object : scene.objects) {
    if (!object.position) continue;
    const Vec2 place = pose.to_field(*object.position);
    if (object.kind == ObstacleFinder::kKind) remember(place, scene.time);
    const bool is_ball = !field_.movables.empty() && object.kind == field_.movables.front().name;
    if (is_ball && object.confidence > ball_confidence) {
      senses.ball = place;
      ball_confidence = object.confidence;
    }
  }
  others_ = remembered_;
  for (OtherRobot& other : others_) other.time = scene.time;
  senses.poses = {&pose_, 1};
  senses.others = others_;
}

void SeeingBody::remember(Vec2 place, double time) {
  constexpr double kNewShare = 0.4;
  const double radius = usual_robot_size(field_.markers, field_.floor.size.value_or(Vec2{})).radius;
  const auto distance_to = [&](const OtherRobot& other) { return norm(other.position - place); };
  const auto nearest = std::ranges::min_element(remembered_, {}, distance_to);
  if (nearest == remembered_.end() || distance_to(*nearest) > 2 * radius) {
    remembered_.push_back({place, radius, time, true});
    return;
  }
  nearest->position = nearest->position + kNewShare * (place - nearest->position);
  nearest->time = time;
}

}  // namespace ocellus
