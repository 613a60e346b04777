#include "driver.hpp"

#include <utility>

namespace ocellus::sim {

void Driver::go_to(const Pose& goal) {
  goal_ = goal;
  time_at_goal_ = 0;
}

bool Driver::has_arrived() const {
  constexpr double kSettled = 0.2;
  return time_at_goal_ > kSettled;
}

Result<Driver::Sight> Driver::look(const TimedFrame& frame) {
  Motion motion;
  if (const auto then = trail_.at(frame.time)) motion = {then->odometry, then->gyro};
  return vision_.process(frame.image, frame.time, motion).map([&](const Scene* scene) {
    seen_ = scene->pose;
    seen_at_ = frame.time;
    return Sight{frame.image, scene};
  });
}

Result<std::optional<Driver::Sight>> Driver::cycle(double now) {
  constexpr double kStale = 0.5;
  const Result<Senses> senses = body_.sense(now);
  if (!senses) return fail(senses.error());
  for (const WheelReading& reading : senses->wheels) trail_.add(reading);
  std::optional<Sight> sight;
  if (senses->frame) {
    const Result<Sight> looked = look(*senses->frame);
    if (!looked) return fail(looked.error());
    sight = *looked;
  }

  const double elapsed = now - std::exchange(last_cycle_, now).value_or(now);
  Twist command{};
  bool at_goal = false;
  if (goal_ && seen_ && now - seen_at_ < kStale) {
    const Pose pose = trail_.brought_forward(*seen_, seen_at_);
    command = controller_.steer(pose, *goal_, elapsed);
    at_goal = controller_.is_at(pose, *goal_);
  } else {
    command = controller_.brake(elapsed);
  }
  time_at_goal_ = at_goal ? time_at_goal_ + elapsed : 0;
  return body_.drive(command, now).map([&] { return sight; });
}

}  // namespace ocellus::sim
