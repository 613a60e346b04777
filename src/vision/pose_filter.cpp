#include "ocellus/vision/pose_filter.hpp"

#include <utility>

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

// Standard deviations of the share of a move, and of a turn, that the sensors get wrong.
constexpr double kSlip = 0.22;
constexpr double kGyroScale = 0.02;

}  // namespace

PoseFilter::PoseFilter(const PoseBelief& start, const Motion& motion)
    : pose_(start.pose),
      covariance_(inverse(start.information)),
      slip_covariance_(
          diagonal({squared(kSlip), squared(kSlip), squared(motion.gyro ? kGyroScale : kSlip)})),
      last_(motion.finite()) {}

// What was learned of one direction says less and less of another.
void PoseFilter::turn_course(Vec2 rolled) {
  constexpr double kLeastMove = 0.005;
  constexpr double kWobble = 0.2;  // Radians.
  constexpr double kUnrelated = 0.6;
  if (norm(rolled) < kLeastMove) return;
  double change = wrapped(angle_of(rolled) - course_);
  if (std::abs(change) < kWobble) change = 0;
  course_ += change;
  const double kept = std::exp(-std::abs(change) / kUnrelated - norm(rolled) / 20);
  const Mat3 fade = diagonal({kept, kept, 1});
  const double fresh = (1 - kept * kept) * squared(kSlip);
  slip_ = fade * slip_ + Vec3{1 - kept, 0, 0};
  slip_covariance_ = fade * slip_covariance_ * fade + diagonal({fresh, fresh, 0});
  slip_by_pose_ = fade * slip_by_pose_;
}

void PoseFilter::predict(const Motion& motion, double elapsed) {
  constexpr double kTopSpeed = 1;  // What a robot with no sensors may do unnoticed.
  constexpr double kTopSpin = 3;
  const Motion before = std::exchange(last_, motion.finite());
  Vec2 rolled;
  double turn = 0;
  double stray = squared(kTopSpeed * elapsed);
  double veer = squared(kTopSpin * elapsed);
  if (before.odometry && last_.odometry) {
    turn = wrapped(last_.odometry->heading - before.odometry->heading);
    rolled = turned(before.odometry->to_robot(last_.odometry->position), towards(-turn / 2));
    stray = squared(0.05) * norm(rolled) + squared(0.008) * (std::abs(turn) + elapsed);
    veer = squared(0.2) * norm(rolled) + squared(0.05) * std::abs(turn) + squared(0.01) * elapsed;
  }
  if (before.gyro && last_.gyro) {
    turn = wrapped(*last_.gyro - *before.gyro);
    veer = squared(0.012) * elapsed + squared(0.005 * turn);
  }
  turn_course(rolled);

  const Vec2 along = turned(rolled, towards(pose_.heading + slip_.z * turn / 2));
  const Vec2 moved = turned(along, slip());
  pose_ = {pose_.position + moved, wrapped(pose_.heading + slip_.z * turn)};
  const Mat3 by_pose{.z = {-moved.y, moved.x, 1}};
  const Mat3 by_slip{{along.x, along.y, 0}, {-along.y, along.x, 0}, {0, 0, turn}};
  const Mat3 mixed = by_slip * slip_by_pose_ * transposed(by_pose);
  covariance_ = by_pose * covariance_ * transposed(by_pose) + mixed + transposed(mixed) +
                by_slip * slip_covariance_ * transposed(by_slip) + diagonal({stray, stray, veer});
  slip_by_pose_ = slip_by_pose_ * transposed(by_pose) + slip_covariance_ * transposed(by_slip);
}

void PoseFilter::correct(const PoseBelief& fitted) {
  const Mat3 gain = slip_by_pose_ * inverse(covariance_);
  const Mat3 unsymmetric = inverse(fitted.information);
  const Mat3 covariance = 0.5 * (unsymmetric + transposed(unsymmetric));
  const Vec2 moved = fitted.pose.position - pose_.position;
  slip_ = slip_ + gain * Vec3{moved.x, moved.y, wrapped(fitted.pose.heading - pose_.heading)};
  slip_covariance_ = slip_covariance_ + gain * (covariance + -1 * covariance_) * transposed(gain);
  slip_by_pose_ = gain * covariance;
  covariance_ = covariance;
  pose_ = fitted.pose;
}

void PoseFilter::doubt(double position, double heading) {
  covariance_ = covariance_ + diagonal({squared(position), squared(position), squared(heading)});
}

}  // namespace ocellus
