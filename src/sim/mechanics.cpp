#include "mechanics.hpp"

#include <algorithm>

#include "props.hpp"

namespace ocellus::sim {
namespace {

constexpr double kStep = 1.0 / Mechanics::kStepsPerSecond;

/// The nearest place to `centre` that is at least `gap` from `point`.
Vec2 kept_from(Vec2 point, double gap, Vec2 centre) {
  const double distance = norm(centre - point);
  return distance < gap && distance > 0 ? point + (gap / distance) * (centre - point) : centre;
}

/// Pushes a disc out of the walls, the goals and the other robots.
Vec2 pushed_clear(Vec2 centre, double radius, const World& world, const Moment& moment) {
  for (const Pose& other : moment.others) {
    centre = kept_from(other.position, radius + world.robot_radius, centre);
  }
  for (const Solid& solid : world.scenery) {
    const auto* panel = std::get_if<Panel>(&solid.shape);
    if (panel == nullptr || panel->from.z > 2 * radius) continue;
    centre = kept_from(nearest_on({below(panel->from), below(panel->to)}, centre), radius, centre);
  }
  return centre;
}

}  // namespace

Mechanics::Mechanics(const Physique& physique, Chance chance)
    : physique_(physique), chance_(chance), gyro_(chance_.within(kPi)) {}

void Mechanics::step(const Twist& command, const World& world, Moment& moment) {
  turn_wheels(command);
  const double heading = moment.robot.heading;
  if (trip_ && trip_->done == 1) trip_.reset();
  moment.robot = trip_ ? carried_on(*trip_) : rolled_on(moment.robot);
  if (!trip_) collide(world, moment);

  const Gyro& gyro = physique_.gyro;
  gyro_ += gyro.scale * wrapped(moment.robot.heading - heading) +
           chance_.normal(gyro.bias * kStep, gyro.noise * std::sqrt(kStep));
}

void Mechanics::turn_wheels(const Twist& command) {
  const Chassis& chassis = physique_.chassis;
  const Twist wanted = chassis.kinematics.within(chassis.top_wheel_speed, command);
  const double share = physique_.motor_lag > 0 ? -std::expm1(-kStep / physique_.motor_lag) : 1;
  wheels_ = wheels_ + share * (wanted - wheels_);
  const auto speeds = chassis.kinematics.wheel_speeds(wheels_);
  for (int i = 0; i < embedded::kMaxWheels; ++i) rolled_[i] += kStep * speeds[i];
}

Pose Mechanics::rolled_on(const Pose& pose) {
  // Random slip lasts about as long as a patch of carpet does.
  constexpr double kPatchTime = 0.1;
  const Slip& slip = physique_.slip;
  const double kept = std::exp(-kStep / kPatchTime);
  random_slip_ = kept * random_slip_ + (slip.random * std::sqrt(1 - kept * kept)) *
                                           Vec2{chance_.normal(), chance_.normal()};

  const double direction = angle_of(velocity_of(wheels_));
  const double speed = slip.speed.at(direction) * norm(velocity_of(wheels_));
  const double turn = kStep * (slip.spin * wheels_.spin + slip.veer.at(direction) * speed);
  const Vec2 course = towards(pose.heading + turn / 2 + direction + slip.drift.at(direction));
  const Vec2 change = speed * turned(Vec2{1, 0} + random_slip_, course) - velocity_;
  velocity_ = velocity_ + change / std::max(1.0, norm(change) / (physique_.grip * kStep));
  return {pose.position + kStep * velocity_, wrapped(pose.heading + turn)};
}

Pose Mechanics::carried_on(Trip& trip) {
  velocity_ = {};
  trip.done = std::min(1.0, trip.done + kStep / std::max(trip.seconds, kStep));
  const double share = (1 - std::cos(kPi * trip.done)) / 2;
  return {trip.from.position + share * (trip.to.position - trip.from.position),
          wrapped(trip.from.heading + share * wrapped(trip.to.heading - trip.from.heading))};
}

void Mechanics::collide(const World& world, Moment& moment) {
  // Leaning on something, or scraping along it, is one contact.
  constexpr double kClear = 0.01;
  const double radius = physique_.chassis.radius;
  Vec2& position = moment.robot.position;
  const Vec2 push = pushed_clear(position, radius, world, moment) - position;
  if (norm(push) > 0) {
    position = position + push;
    velocity_ = velocity_ - (std::min(0.0, dot(velocity_, push)) / dot(push, push)) * push;
    if (!touched_at_ || norm(position - *touched_at_) > kClear) ++contacts_;
    touched_at_ = position;
  }
  for (Ball& ball : moment.balls) {
    const double size = *world.field.movables.at(ball.movable).diameter / 2;
    const Vec2 nudged = kept_from(position, radius + size, ball.position);
    if (nudged != ball.position) ball.position = pushed_clear(nudged, size, world, moment);
  }
}

WheelReading Mechanics::reading(double time) const {
  WheelReading reading{.time = time, .gyro = wrapped(gyro_)};
  for (int i = 0; i < embedded::kMaxWheels; ++i) {
    reading.ticks[i] =
        static_cast<std::uint32_t>(std::llround(rolled_[i] / physique_.chassis.metres_per_tick));
  }
  return reading;
}

double Mechanics::lift() const {
  constexpr double kHighest = 0.4;
  return trip_ ? 4 * kHighest * trip_->done * (1 - trip_->done) : 0;
}

}  // namespace ocellus::sim
