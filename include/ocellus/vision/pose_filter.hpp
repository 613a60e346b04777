#pragma once

#include "ocellus/vision/localiser.hpp"
#include "ocellus/vision/pose_fit.hpp"

namespace ocellus {

/// Carries a pose on odometry between sightings. It is a Kalman filter that also learns how the
/// wheels slip in the direction that the robot is going, since that error does not average out.
class PoseFilter {
 public:
  /// `motion` is what the sensors read at that belief.
  PoseFilter(const PoseBelief& start, const Motion& motion);

  /// Moves on to readings that were taken `elapsed` seconds after the last.
  void predict(const Motion& motion, double elapsed);

  /// Takes the result of a fit that had `belief` as its prior.
  void correct(const PoseBelief& fitted);

  /// Adds to the doubt, as standard deviations, when the pose has stopped fitting.
  void doubt(double position, double heading);

  [[nodiscard]] PoseBelief belief() const { return {pose_, inverse(covariance_)}; }
  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] double position_error() const {
    return std::sqrt(covariance_.x.x + covariance_.y.y);
  }
  [[nodiscard]] double heading_error() const { return std::sqrt(covariance_.z.z); }

  /// Where the robot really goes when its wheels go one metre along x.
  [[nodiscard]] Vec2 slip() const { return {slip_.x, slip_.y}; }

 private:
  void turn_course(Vec2 rolled);

  Pose pose_;
  Mat3 covariance_;
  Vec3 slip_{1, 0, 1};  // Its z is the share of a measured turn that is real.
  Mat3 slip_covariance_;
  Mat3 slip_by_pose_ = diagonal({});  // The covariance of the two.
  Motion last_;
  double course_ = 0;
};

/// A belief with standard deviations along each axis, and in the heading.
[[nodiscard]] inline PoseBelief belief_about(const Pose& pose, double position, double heading) {
  return {pose, inverse(diagonal({position * position, position * position, heading * heading}))};
}

}  // namespace ocellus
