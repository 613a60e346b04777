#include "ocellus/drive/trail.hpp"

#include <algorithm>

namespace ocellus {
namespace {

double angle_between(double from, double to, double share) {
  return wrapped(from + share * wrapped(to - from));
}

Trail::Point between(const Trail::Point& from, const Trail::Point& to, double time) {
  const double share = (time - from.time) / (to.time - from.time);
  const Vec2 start = from.odometry.position;
  Trail::Point point{time,
                     {start + share * (to.odometry.position - start),
                      angle_between(from.odometry.heading, to.odometry.heading, share)}};
  if (from.gyro && to.gyro) point.gyro = angle_between(*from.gyro, *to.gyro, share);
  return point;
}

}  // namespace

void Trail::add(const WheelReading& reading) {
  if (!std::isfinite(reading.time) || (count_ > 0 && reading.time <= back(0).time)) return;
  const auto [x, y, heading] = odometry_.update(reading.ticks);
  points_[count_++ % kKept] = {reading.time, {{x, y}, heading}, reading.gyro};
}

std::optional<Trail::Point> Trail::at(double time) const {
  for (std::size_t steps = 0; steps < std::min(count_, kKept); ++steps) {
    if (back(steps).time <= time) {
      return steps == 0 ? back(0) : between(back(steps), back(steps - 1), time);
    }
  }
  return std::nullopt;
}

Pose Trail::brought_forward(const Pose& pose, double time) const {
  const std::optional<Point> then = at(time);
  if (!then) return pose;
  const Point& now = back(0);
  const double turn = now.gyro && then->gyro ? *now.gyro - *then->gyro
                                             : now.odometry.heading - then->odometry.heading;
  return {pose.to_field(then->odometry.to_robot(now.odometry.position)),
          wrapped(pose.heading + turn)};
}

}  // namespace ocellus
