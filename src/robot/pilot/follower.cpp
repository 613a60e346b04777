#include "follower.hpp"

#include <algorithm>

#include "lookout.hpp"
#include "ocellus/drive/go_to_pose.hpp"

namespace ocellus::pilot {
namespace {

constexpr double kLeastLead = 0.03;

/// The point that lies `distance` along a path, or its end.
Vec2 point_along(std::span<const Vec2> path, double distance) {
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Vec2 leg = path[i] - path[i - 1];
    if (norm(leg) > distance) return path[i - 1] + (distance / norm(leg)) * leg;
    distance -= norm(leg);
  }
  return path.back();
}

double moved_towards(double from, double to, double most) {
  return std::abs(to - from) > most ? from + std::copysign(most, to - from) : to;
}

/// How far a point is inside the margin of anything that stands still. Negative if it is clear.
/// The bounds, which have no margin, are `at_bounds` deep.
double intrusion_at(Vec2 point, const PlanScene& scene, double at_bounds) {
  constexpr double kCreeping = 0.25;  // In m/s. Braking is no way to avoid what is any faster.
  double most = at_bounds - depth_in(scene.bounds, point);
  for (const Zone& zone : scene.keep_out)
    most = std::max(most, depth_in(zone, point) + scene.radius);
  for (const MovingDisc& disc : scene.obstacles) {
    if (norm(disc.velocity) > kCreeping) continue;
    most = std::max(most, disc.radius + scene.radius - norm(point - disc.at));
  }
  return most;
}

}  // namespace

Follower::Follower(const Chassis& chassis, const DriveModel& model, const PilotOptions& options)
    : chassis_(chassis),
      response_(model.response),
      slip_(model.slip),
      limits_(options.limits),
      margin_(options.margin),
      settling_(options.settling) {
  constexpr double kGripUsed = 0.9;
  limits_.acceleration = std::min(limits_.acceleration, kGripUsed * response_.grip);
}

// A controller that is quicker than its cycle would swing.
double Follower::coasting(double elapsed) const { return std::max(settling_, 1.5 * elapsed); }

// Each cycle's path starts where the robot is, so a robot that only followed that would keep
// whatever it had drifted. On a last, straight leg it returns to the line on which that leg began.
Vec2 Follower::point_to_aim_at(std::span<const Vec2> path, double lead) {
  constexpr double kReturnTime = 0.2;
  const Vec2 here = path.front();
  if (line_ && path.size() == 2 && line_->back() == path.back()) {
    const auto [from, to] = *line_;
    const Vec2 point = Pose{from, angle_of(to - from)}.to_robot(here);
    if (std::abs(point.y) < lead / 3 && point.x > -lead) {
      return point_along(*line_, point.x + std::max(2 * lead, kReturnTime * norm(velocity_)));
    }
  }
  line_.reset();
  if (path.size() == 2) line_ = {here, path.back()};
  // Aiming a little way along smooths over the short leg that leads out of a margin.
  return point_along(path, lead);
}

Vec2 Follower::velocity_along(std::span<const Vec2> path, double elapsed) {
  const double lead = std::max(margin_, kLeastLead);
  const Vec2 aim = point_to_aim_at(path, lead) - path.front();
  if (norm(aim) == 0) return {};
  const Vec2 course = aim / norm(aim);

  // A turn takes the robot wide by the distance that it needs to lose its speed across the new leg.
  // That must fit into the margin.
  double way_to_stop = std::numeric_limits<double>::infinity();
  double along = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Vec2 leg = path[i] - path[i - 1];
    if (i > 1 && along + norm(leg) > lead && norm(leg) > 0) {
      const double sine = dot(course, leg) > 0 ? cross(course, leg) / norm(leg) : 1;
      if (sine != 0) way_to_stop = std::min(way_to_stop, along + lead / (sine * sine));
    }
    along += norm(leg);
  }
  const double speed =
      speed_to_stop_in(std::min(way_to_stop, along), limits_.acceleration, coasting(elapsed));
  return std::min(speed, limits_.speed) * course;
}

/// Where the robot would slide to if it took one more step towards `wanted`, and then braked.
Vec2 Follower::skid_after(Vec2 wanted, double elapsed) const {
  constexpr double kDoubtInSpeed = 1.05;
  constexpr double kCrawling = 0.1;
  const double change = limits_.acceleration * elapsed;
  Vec2 next = velocity_ + at_most(change, wanted - velocity_);
  if (const double speed = norm(velocity_); speed_ != 0 && speed > kCrawling) {
    // A differential drive goes where its nose points once that has stopped turning.
    const double turn = spin_ * (elapsed + std::abs(spin_) / (2 * limits_.spin_acceleration));
    next = (moved_towards(speed, norm(wanted), change) / speed) * turned(velocity_, towards(turn));
  }
  return kDoubtInSpeed * (norm(next) / (2 * limits_.acceleration) + coasting(elapsed) / 2) * next;
}

// A route may change sides from one cycle to the next, and a robot at speed cannot.
Vec2 Follower::able_to_stop(Vec2 wanted, const PlanScene& scene, double elapsed) const {
  const double slack = 0.3 * std::max(margin_, kLeastLead);
  const auto intrusion_of = [&](Vec2 choice) {
    constexpr double kSpacing = 0.03;
    constexpr double kMostPoints = 100;
    const Vec2 skid = skid_after(choice, elapsed);
    const int points = static_cast<int>(std::min(kMostPoints, norm(skid) / kSpacing + 1));
    double most = 0;
    for (int i = 1; i <= points; ++i) {
      most = std::max(most, intrusion_at(scene.start + (1.0 * i / points) * skid, scene, slack));
    }
    return most;
  };
  const double allowed = std::max(slack, intrusion_at(scene.start, scene, slack)) + 1e-3;
  for (const double share : {1.0, 0.7, 0.4, 0.2}) {
    if (intrusion_of(share * wanted) <= allowed) return share * wanted;
  }
  if (intrusion_of({}) <= allowed || !chassis_.kinematics.moves_sideways()) return {};
  // It is too late for braking alone.
  const Vec2 aside = left_of(velocity_);
  return std::ranges::min({Vec2{}, 0.5 * velocity_ + aside, 0.5 * velocity_ - aside}, {},
                          intrusion_of);
}

double Follower::spin_for(double turn, double elapsed) const {
  // Headings are noisier than positions, for the robot's size.
  const double spin =
      speed_to_stop_in(std::abs(turn), limits_.spin_acceleration, 2 * coasting(elapsed));
  return std::copysign(std::min(spin, limits_.spin), turn);
}

void Follower::ramp_spin(double wanted, double elapsed) {
  spin_ = moved_towards(spin_, wanted, limits_.spin_acceleration * elapsed);
}

Twist Follower::steer(double heading, Vec2 wanted, double turn, double elapsed) {
  heading_ = heading;
  wanted = at_most(limits_.speed, wanted);
  const Kinematics& wheels = chassis_.kinematics;
  return wheels.within(chassis_.top_wheel_speed, wheels.moves_sideways()
                                                     ? glide(wanted, turn, elapsed)
                                                     : roll(wanted, turn, elapsed));
}

Twist Follower::brake(double elapsed) { return steer(heading_ + spin_ * elapsed, {}, 0, elapsed); }

void Follower::reset() {
  velocity_ = {};
  spin_ = speed_ = 0;
}

Twist Follower::glide(Vec2 wanted, double turn, double elapsed) {
  const auto command_for = [&](Vec2 velocity, double spin) {
    return slip_.corrected(
        twist_of(turned(velocity, towards(-heading_ - spin * elapsed / 2)), spin));
  };
  // To ask for more than the wheels can give would delay the braking.
  const double spin = spin_for(turn, elapsed);
  double fastest = chassis_.top_wheel_speed;
  for (const double speed : chassis_.kinematics.wheel_speeds(command_for(wanted, spin))) {
    fastest = std::max(fastest, std::abs(speed));
  }
  const double share = chassis_.top_wheel_speed / fastest;
  velocity_ = velocity_ + at_most(limits_.acceleration * elapsed, share * wanted - velocity_);
  ramp_spin(share * spin, elapsed);
  return command_for(velocity_, spin_);
}

/// What a differential drive really does for each metre a second, forwards or backwards.
Twist Follower::rolling(double gear) const { return response_.steady({gear < 0 ? -1.0 : 1, 0, 0}); }

// It cannot cancel a sideways drift, so it points its nose off by as much.
Twist Follower::roll(Vec2 wanted, double turn, double elapsed) {
  double speed = 0;
  if (wanted != Vec2{}) {
    const auto turn_for = [&](double gear) {
      return wrapped(angle_of(wanted) - heading_ - angle_of(velocity_of(rolling(gear))));
    };
    const double gear = std::abs(turn_for(1)) <= std::abs(turn_for(-1)) ? 1 : -1;
    turn = turn_for(gear);
    constexpr double kWidestTurn = 0.6;  // Any more, and it stops to turn.
    const double top = chassis_.top_wheel_speed * norm(velocity_of(rolling(gear)));
    speed = gear * std::min(norm(wanted), top) *
            std::max(0.0, 1 - turn * turn / (kWidestTurn * kWidestTurn));
  } else if (speed_ != 0) {
    turn = 0;
  }
  // Turning and changing speed share the grip.
  const double most_spin = 0.7 * limits_.acceleration / std::max(std::abs(speed_), 1e-9);
  ramp_spin(std::clamp(spin_for(turn, elapsed), -most_spin, most_spin), elapsed);
  const double across = std::min(1.0, std::abs(speed_ * spin_) / limits_.acceleration);
  speed_ =
      moved_towards(speed_, speed, limits_.acceleration * elapsed * std::sqrt(1 - across * across));

  const Twist unit = rolling(speed_);
  const double forward = speed_ / norm(velocity_of(unit));
  velocity_ = std::abs(forward) * turned(velocity_of(unit), towards(heading_));
  return {forward, 0, (spin_ - std::abs(forward) * unit.spin) / response_.spin};
}

}  // namespace ocellus::pilot
