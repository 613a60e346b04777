#pragma once

#include "ocellus/embedded/kinematics.hpp"

namespace ocellus {
namespace embedded {

/// Encoder counts. They are totals, so a lost reading loses no distance, and they may wrap round.
using Ticks = PerWheel<uint32_t>;

template <class Real>
struct Pose {
  Real x;
  Real y;
  Real heading;
};

/// Where a robot ends up after a move at a steady twist, which is along an arc.
template <class Real>
Pose<Real> moved(Pose<Real> pose, Twist<Real> move) {
  const Real half = move.spin / 2;
  const Real chord = half == 0 ? 1 : sin(half) / half;
  const Real along_x = chord * cos(pose.heading + half);
  const Real along_y = chord * sin(pose.heading + half);
  return {pose.x + along_x * move.forward - along_y * move.left,
          pose.y + along_y * move.forward + along_x * move.left,
          remainder(pose.heading + move.spin, Real(6.28318530717958648))};
}

/// Adds encoder counts up to a pose, which is the origin at the first reading. It cannot see slip.
template <class Real>
class Odometry {
 public:
  Odometry(const Kinematics<Real>& kinematics, Real metres_per_tick)
      : kinematics_(kinematics), metres_per_tick_(metres_per_tick) {}

  Pose<Real> update(const Ticks& ticks) {
    PerWheel<Real> rolled{};
    for (int i = 0; started_ && i < kMaxWheels; ++i) {
      const auto count = static_cast<int32_t>(ticks[i] - last_[i]);
      rolled[i] = metres_per_tick_ * static_cast<Real>(count);
    }
    last_ = ticks;
    started_ = true;
    return pose_ = moved(pose_, kinematics_.twist_of(rolled));
  }

 private:
  Kinematics<Real> kinematics_;
  Real metres_per_tick_;
  Ticks last_{};
  bool started_ = false;
  Pose<Real> pose_{};
};

}  // namespace embedded
}  // namespace ocellus
