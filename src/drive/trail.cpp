#include "ocellus/drive/trail.hpp"

namespace ocellus {

void Trail::add(const WheelReading& reading) {
  if (!std::isfinite(reading.time)) return;
  trail_.add(reading.time, reading.ticks, reading.gyro.has_value(), reading.gyro.value_or(0));
}

std::optional<Trail::Point> Trail::at(double time) const {
  decltype(trail_)::Point point{};
  if (std::isnan(time) || !trail_.at(time, point)) return std::nullopt;
  const auto [x, y, heading] = point.odometry;
  return Point{
      point.time, {{x, y}, heading}, point.has_gyro ? std::optional(point.gyro) : std::nullopt};
}

Pose Trail::brought_forward(const Pose& pose, double time) const {
  embedded::Pose<double> move{};
  if (std::isnan(time) || !trail_.moved_since(time, move)) return pose;
  return {pose.to_field({move.x, move.y}), wrapped(pose.heading + move.heading)};
}

}  // namespace ocellus
