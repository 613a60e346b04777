#include "futures.hpp"

#include <algorithm>

#include "ocellus/core/numbers.hpp"

// The constants were fitted on simulated crowds, and those of swerving on recorded matches.

namespace ocellus {
namespace {

// How other robots move.
constexpr double kBrakes = 3;  // In m/s².
constexpr double kSetOffPush = 3.6;
constexpr double kUsualSpeed = 0.95;
constexpr double kUsualLeg = 2.8;  // The furthest that one goes without a stop.
constexpr double kInwards = 0.52;  // How much one at the edge prefers the way in.
constexpr double kEarly = 0.04;    // It sets off this long before it has quite stopped.

// The signs that one is about to change its way.
constexpr double kBrakingFrom = 0.73;  // From this deceleration on, a stop grows likely.
constexpr double kBrakingBy = 2.5;     // At this it is sure.
constexpr double kCreeping = 0.25;     // Below this speed, any way may come next.
constexpr double kCreepLead = 0.07;    // That speed is judged this many seconds on.
constexpr double kUnnoticed = 0.066;   // Seconds before a change shows.
constexpr double kDozing = 0.4;        // One that has stood for longer will hardly move just now.

// How sure its place is.
constexpr double kBlur = 0.041;      // Metres.
constexpr double kBlurRate = 0.037;  // Metres a second.
constexpr double kStopBlur = 0.063;
constexpr double kSteadyWeight = 0.26;
constexpr double kPushedWeight = 0.22;
constexpr double kTurnWeight = 1.2;
constexpr double kDoubt = 0.1;    // What is left of going on, when it seems to stop.
constexpr double kFacing = 0.05;  // One that would miss us by less than this faces us.
constexpr double kResumeWeight = 0.051;
constexpr double kFullSpeed = 1;
constexpr double kNoSwerve = 0.2;        // Less is noise.
constexpr double kFast = 0.5;            // The swerving expected of each m/s above a brisk pace.
constexpr double kSwerveBlur = 1.2;      // In m/s, for each m/s² of swerving.
constexpr double kSwerveReaction = 0.5;  // Seconds, likewise.
constexpr double kAimed = 0.098;         // The chance that a new way leads at us.

// How long we need to get out of the way, and how quickly the danger fades after that.
constexpr double kReaction = 0.19;
constexpr double kFading = 0.14;
constexpr double kTurnReaction = 0.2;
constexpr double kTurnFading = 0.25;
constexpr double kNotice = 0.115;     // Seconds that we must have stood for it to stop in time,
constexpr double kNoticeRate = 0.14;  // and more for each m/s of its speed.

/// How far one can go from `from` before leaving the bounds.
double room_towards(const Zone& bounds, Vec2 from, Vec2 way) {
  const auto along = [](double low, double high, double at, double share) {
    return std::max(0.0, share > 0 ? high - at : at - low) / std::max(std::abs(share), 1e-6);
  };
  return std::min(along(bounds.low.x, bounds.high.x, from.x, way.x),
                  along(bounds.low.y, bounds.high.y, from.y, way.y));
}

/// The distance gained by a unit of acceleration that lasts for `duration`.
float gained(float time, float duration) {
  const float done = std::min(std::max(time, 0.0F), duration);
  return done * (time - done / 2);
}

}  // namespace

void Futures::imagine(const Traffic& traffic, const Setting& setting) {
  setting_ = setting;
  stirs_ = false;
  robots_.clear();
  robots_.reserve(traffic.movers().size());
  for (const Mover& mover : traffic.movers()) {
    const double seconds = setting.time - mover.time + kSteps * kStep;
    const double closing = setting.speed + std::max(norm(mover.velocity), kUsualSpeed);
    if (norm(mover.at - setting.origin) > setting.reach + seconds * closing) continue;
    stirs_ = stirs_ || mover.rested < 2 * kDozing;
    unfold(mover, intentions_of(mover));
  }
}

Futures::Intentions Futures::intentions_of(const Mover& mover) const {
  // The first keeps its velocity, and the second its acceleration. The third speeds up.
  constexpr int kGoingOn = 3;
  constexpr float kNever = 100;
  const double awake = 1 / (1 + squared(squared(mover.rested / kDozing)));
  const double speed = norm(mover.velocity);
  const Vec2 heading = speed > 0 ? mover.velocity / speed : Vec2{1, 0};
  const double along = dot(mover.acceleration, heading);
  const double stopping = speed / kBrakes;
  const Vec2 stop = mover.at + (stopping / 2) * mover.velocity;

  // Wherever it is going is inside the bounds, so the nearer they are, the sooner it stops.
  const double rate =
      speed / std::clamp(room_towards(setting_.bounds, stop, heading), 0.15, kUsualLeg);
  const double braking = (-along - kBrakingFrom) / (kBrakingBy - kBrakingFrom);
  const double creeping = 1 - (speed + kCreepLead * along) / kCreeping;
  const double turning = std::min(1.0, kUnnoticed * rate + std::max({braking, creeping, 0.0}));

  // Robots in a match go in curves, and so need a wider berth and an earlier one.
  const double wild =
      std::max(0.0, mover.swerving - kNoSwerve) + kFast * std::max(0.0, speed - kFullSpeed - 0.1);

  Intentions all{.begin = {0, 0, 0, 0, 0.1F, 0.26F, 0.48F, 0.75F}};
  const Vec2 push = mover.acceleration / std::max(1.0, norm(mover.acceleration) / kBrakes);
  all.weight[0] = kSteadyWeight * (1 + kDoubt - awake * turning);
  all.weight[1] = kPushedWeight;
  all.duration[1] = std::clamp(along > 0 ? (kFullSpeed - speed) / along : 0, 0.05, 0.3);
  all.push_x[1] = push.x;
  all.push_y[1] = push.y;
  for (int k = 0; k < kGoingOn; ++k) {
    all.sets_off[k] = kNever;
    all.blur[k] = kBlur;
    all.blur_rate[k] = awake * (kBlurRate + kSwerveBlur * wild);
    all.avoidable[k] = kReaction + kSwerveReaction * wild + (1 - awake);
    all.fading[k] = 1 / kFading;
  }
  // One that is slow on its way at us may have braked for us, and go on as soon as we move.
  const Vec2 to_us = setting_.origin - mover.at;
  const bool faces_us =
      dot(to_us, heading) > 0 && std::abs(cross(heading, to_us)) < setting_.reach + kFacing;
  all.weight[2] = faces_us && setting_.stood_lately ? awake * kResumeWeight : 0;
  all.duration[2] = std::max(0.0, kUsualSpeed - speed) / kBrakes;
  all.push_x[2] = kBrakes * heading.x;
  all.push_y[2] = kBrakes * heading.y;

  const Vec2 half = 0.5 * (setting_.bounds.high - setting_.bounds.low) + Vec2{1e-6, 1e-6};
  for (int k = kGoingOn; k < kLanes; ++k) {
    const double begin = all.begin[k];
    const double later = (1 - turning) * rate * (begin - all.begin[k - 1]) / (1 + rate * begin);
    all.weight[k] = awake * (k == kGoingOn ? kTurnWeight * turning : later);
    all.duration[k] = stopping;
    all.push_x[k] = -kBrakes * heading.x;
    all.push_y[k] = -kBrakes * heading.y;
    all.sets_off[k] = begin + stopping - kEarly;
    const Vec2 out = stop + begin * mover.velocity - setting_.bounds.low - half;
    all.lean_x[k] = -kInwards * std::clamp(out.x / half.x, -1.0, 1.0);
    all.lean_y[k] = -kInwards * std::clamp(out.y / half.y, -1.0, 1.0);
    all.blur[k] = kStopBlur;
    all.avoidable[k] = begin + kTurnReaction;
    all.fading[k] = 1 / kTurnFading;
  }
  return all;
}

void Futures::unfold(const Mover& mover, const Intentions& intentions) {
  const double speed = norm(mover.velocity);
  Robot& robot = robots_.emplace_back();
  robot.notice = kNotice + kNoticeRate * speed;
  const float push = kSetOffPush;
  const float pushing = std::max(speed, kUsualSpeed) / kSetOffPush;
  for (int i = 0; i < kSteps; ++i) {
    const float ahead = (i + 1) * kStep;
    const float time = setting_.time - mover.time + ahead;
    const float x = mover.at.x - setting_.origin.x + time * mover.velocity.x;
    const float y = mover.at.y - setting_.origin.y + time * mover.velocity.y;
    Circles circles;
#pragma GCC unroll 1
    for (int k = 0; k < kLanes; ++k) {
      const float shift = gained(time - intentions.begin[k], intentions.duration[k]);
      const float spread = push * gained(time - intentions.sets_off[k], pushing);
      circles.x[k] = x + shift * intentions.push_x[k] + spread * intentions.lean_x[k];
      circles.y[k] = y + shift * intentions.push_y[k] + spread * intentions.lean_y[k];
      circles.sharpness[k] = 1 / (intentions.blur[k] + time * intentions.blur_rate[k] + spread);
      const float spare = std::max(0.0F, ahead - intentions.avoidable[k]) * intentions.fading[k];
      const float root = 1 + spare * spare / 2;
      circles.weight[k] = intentions.weight[k] / (root * root);
    }
    robot.steps[i] = circles;
  }
}

double Futures::risk(const Course& course, double enough) const {
  // A deep contact counts for more than a graze, which shows the way out when all ways are bad.
  constexpr float kDeepest = 1.2F;
  const float reach = setting_.reach;
  const float heedless = 1 - setting_.trust;
  const float aimed = kAimed;
  double risk = 0;
  for (const Robot& robot : robots_) {
    Lanes worst{};
    for (int i = 0; i < kSteps; ++i) {
      const Circles& circles = robot.steps[i];
      const Stage ours = course[i];
      const float exposed =
          std::clamp((robot.notice - ours.still_for) * float{1 / kStep} + 0.5F, heedless, 1.0F);
      if (exposed == 0) continue;
#pragma GCC unroll 1
      for (int k = 0; k < kLanes; ++k) {
        const float dx = circles.x[k] - ours.x;
        const float dy = circles.y[k] - ours.y;
        const float gap = (std::sqrt(dx * dx + dy * dy) - reach) * circles.sharpness[k];
        const float near = std::min(std::max(1 - gap, 0.0F), kDeepest);
        // At a circle's centre a contact is sure. Further out, the robot must also aim our way.
        const float chance = near * (aimed + (1 - aimed) * near * near * near);
        worst[k] = std::max(worst[k], exposed * circles.weight[k] * chance);
      }
    }
    for (const float each : worst) risk += each;
    if (risk > enough) break;
  }
  return risk;
}

}  // namespace ocellus
