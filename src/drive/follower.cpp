#include "follower.hpp"

#include "stretch.hpp"

namespace ocellus {
namespace {

constexpr double kLongestStep = 0.026;

// Seconds before the newest pose.
constexpr std::array kGapLags{0.0, 0.02, 0.04, 0.07, 0.1, 0.14, 0.2, 0.28, 0.4, 0.6, 1.0, 1.8};
constexpr std::array kPathLags{0.05, 0.15, 0.4};
constexpr std::array kInputLags{0.0, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.45};

/// The time constants of the filter on the gap.
struct Smoothing {
  double gap = 0;
  double creep = 0;
  double fading = 0;  // Of the creep, looking ahead.
};
constexpr Smoothing kWithResponse{0.04, 0.25, 0.4};
constexpr Smoothing kAlone{0.02, 0.07, 1000};

Twist as_twist(const Pose& pose) { return twist_of(pose.position, pose.heading); }
Pose as_pose(const Twist& twist) { return {velocity_of(twist), twist.spin}; }

}  // namespace

int feature_count(bool poses_alone) {
  const std::size_t own = kPathLags.size() + kInputLags.size() + 6;
  return static_cast<int>(3 * (kGapLags.size() + (poses_alone ? 0 : own)));
}

void Follower::add_input(double time, const Twist& input) {
  if (!std::isfinite(time) || !is_finite(input)) return;
  if (inputs_.empty() || time >= inputs_.back().time) inputs_.add({time, input, input_until(time)});
}

Twist Follower::input_until(double time) const {
  if (inputs_.empty()) return {};
  const Input& input = inputs_.back(inputs_.steps_to(time));
  return input.total + std::max(0.0, time - input.time) * input.twist;
}

void Follower::start(double time, const Pose& pose) {
  poses_.clear();
  poses_.add({time, as_twist(pose)});
  started_ = time;
  gap_ = as_twist(pose);
  creep_ = {};
  state_ = {};
  if (!response_) return;
  constexpr double kSettling = 0.1;
  const double cause = time - response_->delay;
  state_.wheels = (1 / kSettling) * (input_until(cause) - input_until(cause - kSettling));
  const Twist settled = response_->steady(state_.wheels);
  state_.velocity = turned(velocity_of(settled), towards(pose.heading));
  state_.spin = settled.spin;
}

bool Follower::add_pose(double time, const Pose& pose) {
  if (!std::isfinite(time) || !is_finite(pose)) return false;
  if (!poses_.empty() && time <= poses_.back().time) return false;
  if (poses_.empty() || !follows({poses_.back().time, as_pose(poses_.back().seen)}, {time, pose})) {
    start(time, pose);
    return true;
  }
  const Sighting last = poses_.back();
  const double interval = time - last.time;
  const double turn = wrapped(pose.heading - last.seen.spin);
  Flight flight{state_};
  fly(flight, interval, last.seen.spin, turn / interval);
  state_ = flight.state;

  Sighting next{time, as_twist({pose.position, last.seen.spin + turn}), last.path + flight.moved};
  const Twist gap = next.seen - next.path;
  next.gap_total = last.gap_total + (interval / 2) * (gap + last.seen - last.path);
  poses_.add(next);

  const Smoothing& smoothing = response_ ? kWithResponse : kAlone;
  const Twist expected = gap_ + interval * creep_;
  const Twist gained = -std::expm1(-interval / smoothing.gap) * (gap - expected);
  gap_ = expected + gained;
  creep_ = std::exp(-interval / smoothing.fading) * creep_ +
           (1 / std::max(interval, smoothing.creep)) * gained;
  return true;
}

void Follower::fly(Flight& flight, double ahead, double heading, std::optional<double> spin) const {
  if (!response_) flight.ahead = ahead;
  while (ahead - flight.ahead > 1e-5) {
    const double cause = poses_.back().time - response_->delay + flight.ahead;
    const double seconds = std::min({ahead - flight.ahead, kLongestStep, until_next_input(cause)});
    const Motion motion(*response_, seconds);
    const double then = flight.ahead + motion.heading_time();
    const double turn =
        spin ? *spin * then
             : flight.moved.spin + flight.state.spin * motion.heading_time() + creep_.spin * then;
    const Twist input = (1 / seconds) * (input_until(cause + seconds) - input_until(cause));
    flight.moved = flight.moved + motion.step(flight.state, input, towards(heading + turn));
    flight.ahead += seconds;
  }
}

double Follower::until_next_input(double time) const {
  if (inputs_.empty()) return kLongestStep;
  const std::size_t steps = inputs_.steps_to(time + kShortestStep / 2);
  return steps == 0 ? kLongestStep : inputs_.back(steps - 1).time - time;
}

PosePrediction Follower::landed(const Flight& flight) const {
  const double fading = (response_ ? kWithResponse : kAlone).fading;
  const double left = std::exp(-flight.ahead / fading);
  return {as_pose(poses_.back().path + gap_ + flight.moved + (fading * (1 - left)) * creep_),
          flight.state.velocity + left * velocity_of(creep_),
          flight.state.spin + left * creep_.spin};
}

PosePrediction Follower::physics(double ahead) const {
  Flight flight{state_};
  const double heading = poses_.back().path.spin + gap_.spin;
  // In the same steps as `outlook` takes, since that is what a network corrects.
  for (const double horizon : kHorizons) fly(flight, std::min(horizon, ahead), heading);
  fly(flight, ahead, heading);
  return landed(flight);
}

Follower::Sighting Follower::sighting_at(double time) const {
  const std::size_t steps = poses_.steps_to(time);
  const Sighting& a = poses_.back(steps);
  const double since = time - a.time;
  if (since <= 0 || steps == 0)
    return {time, a.seen, a.path, a.gap_total + since * (a.seen - a.path)};
  const Sighting& b = poses_.back(steps - 1);
  const double share = since / (b.time - a.time);
  const Twist seen = a.seen + share * (b.seen - a.seen);
  const Twist path = a.path + share * (b.path - a.path);
  return {time, seen, path, a.gap_total + (since / 2) * (seen - path + a.seen - a.path)};
}

Pose Follower::seen_at(double time) const { return as_pose(sighting_at(time).seen); }

Outlook Follower::outlook() const {
  const Sighting& now = poses_.back();
  const double heading = now.path.spin + gap_.spin;
  // Another robot's heading may be missing, and says little of where it will go.
  Outlook outlook{now.time, towards(response_ ? heading : angle_of(velocity_of(creep_)))};
  auto out = outlook.features.begin();
  const auto put = [&](std::initializer_list<double> values) {
    for (const double value : values) *out++ = static_cast<float>(value);
  };
  const auto put_own = [&](const Twist& twist) { put({twist.forward, twist.left, twist.spin}); };
  const auto put_field = [&](const Twist& twist) {
    put({dot(outlook.axis, velocity_of(twist)), cross(outlook.axis, velocity_of(twist)),
         twist.spin});
  };

  put_field(now.seen - now.path - gap_);
  Twist later = now.gap_total;
  for (std::size_t i = 1; i < kGapLags.size(); ++i) {
    const Twist earlier = sighting_at(now.time - kGapLags[i]).gap_total;
    put_field((1 / (kGapLags[i] - kGapLags[i - 1])) * (later - earlier) - gap_);
    later = earlier;
  }
  Flight flight{state_};
  for (int i = 0; i < kHorizonCount; ++i) {
    fly(flight, kHorizons[i], heading);
    outlook.physics[i] = landed(flight).pose;
    if (response_ && i < 3) put_field(flight.moved);
    if (response_ && i == 1) {
      // A robot that hardly moves has no direction of travel, and its own forward stands in.
      constexpr Vec2 kCrawl{0.001, 0};
      const Vec2 moved = turned(velocity_of(flight.moved), towards(-heading));
      outlook.travel = towards(angle_of(moved + kCrawl));
    }
  }
  if (response_) {
    // With little grip, what matters is the velocity that the robot really has.
    constexpr double kRecent = 0.05;
    const Twist velocity = (1 / kRecent) * (now.seen - sighting_at(now.time - kRecent).seen);
    Flight sliding{{state_.wheels, velocity_of(velocity), velocity.spin}};
    fly(sliding, 0.2, heading, velocity.spin);
    put_field(sliding.moved);
    put_field(velocity.spin * Twist{-velocity.left, velocity.forward, norm(velocity_of(velocity))});

    put_own({1, 0, 0});  // It tells a view along the travel where the robot faces.
    for (const double lag : kPathLags) put_field(now.path - sighting_at(now.time - lag).path);
    put_own(inputs_.empty() ? Twist{} : inputs_.back(inputs_.steps_to(now.time)).twist);
    later = input_until(now.time);
    for (std::size_t i = 1; i < kInputLags.size(); ++i) {
      const Twist earlier = input_until(now.time - kInputLags[i]);
      put_own((1 / (kInputLags[i] - kInputLags[i - 1])) * (later - earlier));
      later = earlier;
    }
  }
  outlook.count = static_cast<int>(out - outlook.features.begin());
  return outlook;
}

}  // namespace ocellus
