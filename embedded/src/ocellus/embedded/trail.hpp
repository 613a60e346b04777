#pragma once

#include "ocellus/embedded/odometry.hpp"

namespace ocellus {
namespace embedded {

/// The same angle, between -pi and pi.
template <class Real>
Real half_turn_at_most(Real angle) {
  return remainder(angle, Real(6.28318530717958648));
}

/// Where a robot ends up after a move that is given in its own frame.
template <class Real>
Pose<Real> after_move(Pose<Real> pose, Pose<Real> move) {
  const Real along_x = cos(pose.heading);
  const Real along_y = sin(pose.heading);
  return {pose.x + along_x * move.x - along_y * move.y,
          pose.y + along_y * move.x + along_x * move.y,
          half_turn_at_most(pose.heading + move.heading)};
}

/// The move that leads from one pose to another.
template <class Real>
Pose<Real> move_between(Pose<Real> from, Pose<Real> to) {
  return after_move<Real>({0, 0, -from.heading}, {to.x - from.x, to.y - from.y, to.heading});
}

/// The pose a `share` of the way from one to another.
template <class Real>
Pose<Real> part_way(Pose<Real> from, Pose<Real> to, Real share) {
  return {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
          half_turn_at_most(from.heading + share * half_turn_at_most(to.heading - from.heading))};
}

// A clock is a number of seconds, or a count such as `millis()` that wraps round.
inline double time_between(double from, double to) { return to - from; }
inline int32_t time_between(uint32_t from, uint32_t to) { return static_cast<int32_t>(to - from); }

/// The odometry at the latest `Kept` readings of the encoders.
template <class Real, class Time, size_t Kept>
class Trail {
 public:
  struct Point {
    Time time;
    Pose<Real> odometry;
    bool has_gyro;
    Real gyro;
  };

  Trail(const Kinematics<Real>& kinematics, Real metres_per_tick)
      : odometry_(kinematics, metres_per_tick) {}

  /// A reading that is no newer than the last is ignored.
  void add(Time time, const Ticks& ticks, bool has_gyro, Real gyro) {
    if (count_ > 0 && time_between(back(0).time, time) <= 0) return;
    newest_ = (newest_ + 1) % Kept;
    points_[newest_] = {time, odometry_.update(ticks), has_gyro, gyro};
    if (count_ < Kept) ++count_;
  }

  /// Interpolates between readings, and after the newest gives the newest. False before the oldest.
  bool at(Time time, Point& point) const {
    for (size_t steps = 0; steps < count_; ++steps) {
      if (time_between(back(steps).time, time) < 0) continue;
      point = steps == 0 ? back(0) : between(back(steps), back(steps - 1), time);
      return true;
    }
    return false;
  }

  /// The move from `time` to the newest reading. Its turn is the gyro's, if there is one.
  bool moved_since(Time time, Pose<Real>& move) const {
    Point then{};
    if (!at(time, then)) return false;
    const Point& now = back(0);
    move = move_between(then.odometry, now.odometry);
    if (now.has_gyro && then.has_gyro) move.heading = half_turn_at_most(now.gyro - then.gyro);
    return true;
  }

 private:
  static Point between(const Point& from, const Point& to, Time time) {
    const Real share = static_cast<Real>(time_between(from.time, time)) /
                       static_cast<Real>(time_between(from.time, to.time));
    return {time, part_way(from.odometry, to.odometry, share), from.has_gyro && to.has_gyro,
            half_turn_at_most(from.gyro + share * half_turn_at_most(to.gyro - from.gyro))};
  }

  const Point& back(size_t steps) const { return points_[(newest_ + Kept - steps) % Kept]; }

  Odometry<Real> odometry_;
  Array<Point, Kept> points_{};
  size_t newest_ = 0;
  size_t count_ = 0;
};

}  // namespace embedded
}  // namespace ocellus
