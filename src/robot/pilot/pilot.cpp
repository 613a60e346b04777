#include "ocellus/robot/pilot.hpp"

#include <utility>

#include "follower.hpp"
#include "lookout.hpp"
#include "ocellus/drive/predictor.hpp"
#include "ocellus/plan/dodger.hpp"

namespace ocellus {
namespace {

struct Goal {
  Vec2 position;
  std::optional<double> heading;
};

Result<> check_setup(const DriveModel& model, const PilotOptions& options) {
  if (model.input != DriveInput::kCommands) {
    return fail("no_commands",
                "the driving was learned from logs without commands; make a test drive");
  }
  for (const double size :
       {options.margin, options.settling, options.position_tolerance, options.heading_tolerance}) {
    if (size >= 0 && size <= 10) continue;
    return fail("bad_option", "the margin, settling and tolerances must be from 0 to 10, not {}",
                size);
  }
  if (std::isnan(options.trust) || options.trust < 0 || options.trust > 1) {
    return fail("bad_option", "the trust must be from 0 to 1, not {}", options.trust);
  }
  return check_limits(options.limits, options.bounds);
}

/// Whether an error is small. Once it has been, it must grow well beyond that to count again.
bool is_within(double tolerance, double error, bool was_within) {
  return error <= (was_within ? 3 : 1) * tolerance;
}

}  // namespace

class Pilot::Helm {
 public:
  Helm(Body& body, const DriveModel& model, const PilotOptions& options)
      : body_(body),
        options_(options),
        response_(model.response),
        setup_(check_setup(model, options)),
        predictor_(model),
        planner_(options.plan),
        follower_(body.chassis(), model, options),
        dodger_({.radius = body.chassis().radius,
                 .speed = options.limits.speed,
                 .acceleration = follower_.limits().acceleration,
                 .moves_sideways = body.chassis().kinematics.moves_sideways(),
                 .trust = options.trust}),
        scene_{.bounds = options.bounds,
               .radius = body.chassis().radius + options.margin,
               .keep_out = options.keep_out,
               .speed = options.limits.speed,
               .horizon = 0.25} {
    route.path.reserve(64);
  }

  void aim(const std::optional<Goal>& goal) {
    goal_ = goal;
    if (status == PilotStatus::kLost) return;
    status = goal ? PilotStatus::kDriving : PilotStatus::kIdle;
  }

  Result<> cycle(double now) {
    if (!std::isfinite(now) || now < now_.value_or(now)) {
      return fail("bad_time", "the time must be a number that never goes back, not {}", now);
    }
    const double elapsed = keep_time(now);
    const Result<Twist> next =
        setup_.and_then([&] { return sense(now); }).and_then([&] { return steer(now, elapsed); });
    if (!next) follower_.reset();
    command = next.value_or(Twist{});
    predictor_.add_input(now, command);
    const Result<> sent = body_.drive(command, now);
    return next ? sent : fail(next.error());
  }

  PilotStatus status = PilotStatus::kIdle;
  std::optional<Pose> pose;
  Route route;
  Senses senses;
  Twist command{};

 private:
  /// Returns how long the next command is likely to hold.
  double keep_time(double now) {
    const double last = std::exchange(now_, now).value_or(now);
    if (now - last <= Body::kCommandLife) return now - last;
    // The robot has stopped for want of commands.
    predictor_.add_input(last + Body::kCommandLife, {});
    follower_.reset();
    return 0;
  }

  Result<> sense(double now) {
    const Result<Senses> sensed = body_.sense(now);
    senses = sensed.value_or(Senses{});
    if (!sensed) return fail(sensed.error());
    lookout_.take(senses, now);
    for (const TimedPose& seen : senses.poses) predictor_.add_pose(seen.time, seen.pose);
    return {};
  }

  Result<Twist> steer(double now, double elapsed) {
    route.path.clear();
    route.length = 0;
    route.status = RouteStatus::kNoRoute;
    const std::optional<PosePrediction> ahead = predict(now);
    pose = ahead ? std::optional(ahead->pose) : std::nullopt;
    if (!ahead || !goal_) {
      status = ahead ? PilotStatus::kIdle : PilotStatus::kLost;
      moved_at_ = now;
      return follower_.brake(elapsed);
    }
    const Goal goal = *goal_;
    const Pose resting{ahead->pose.position + response_.motor_lag * ahead->velocity,
                       ahead->pose.heading + response_.turn_lag * ahead->spin};
    if (Result<> planned = plan(resting.position, goal, now); !planned) {
      return fail(planned.error());
    }
    const Vec2 along_route = wanted_velocity(elapsed);
    const Vec2 wanted = dodge(resting.position, now).value_or(along_route);
    const Twist next =
        follower_.steer(resting.heading, wanted, wanted_turn(resting.heading, goal), elapsed);
    if (!follower_.is_still() || !is_in_place_ || !is_facing_) moved_at_ = now;
    status = status_at(now);
    return next;
  }

  /// To when a command that is sent now takes effect.
  [[nodiscard]] std::optional<PosePrediction> predict(double now) const {
    const std::optional<TimedPose> seen = lookout_.fresh_pose(now);
    return seen ? predictor_.predict(now - seen->time + response_.delay) : std::nullopt;
  }

  /// On the clock of the sightings, when the wheels will have answered a command that is sent now.
  [[nodiscard]] double acts_at(double now) const {
    return now + response_.delay + response_.motor_lag;
  }

  Result<> plan(Vec2 start, const Goal& goal, double now) {
    if (!std::isfinite(norm(goal.position) + goal.heading.value_or(0))) {
      return fail("bad_goal", "a goal must be made of numbers");
    }
    scene_.start = start;
    scene_.goal = goal.position;
    lookout_.discs_at(acts_at(now), scene_.obstacles);
    if (dodger_.is_in_a_crowd() && !lookout_.is_rough()) {
      std::erase_if(scene_.obstacles, [](const MovingDisc& a) { return a.velocity != Vec2{}; });
    }
    return planner_.plan(scene_).map([&](const Route* planned) { route = *planned; });
  }

  Vec2 wanted_velocity(double elapsed) {
    // A robot at speed may pass over its goal, and is not then in place.
    const double speed = norm(follower_.velocity());
    const double way_to_stop = speed * speed / (2 * follower_.limits().acceleration);
    is_in_place_ =
        route.status != RouteStatus::kNoRoute &&
        is_within(options_.position_tolerance, std::max(route.length, way_to_stop), is_in_place_);
    if (is_in_place_) return {};
    return follower_.able_to_stop(follower_.velocity_along(route.path, elapsed), scene_, elapsed);
  }

  std::optional<Vec2> dodge(Vec2 position, double now) {
    if (lookout_.is_rough()) return std::nullopt;
    return dodger_.dodge({acts_at(now), position, follower_.velocity()}, scene_, route.path,
                         lookout_.traffic(), lookout_.others_radius());
  }

  double wanted_turn(double heading, const Goal& goal) {
    const double turn = wrapped(goal.heading.value_or(heading) - heading);
    is_facing_ = is_within(options_.heading_tolerance, std::abs(turn), is_facing_ && is_in_place_);
    return is_facing_ && is_in_place_ ? 0 : turn;
  }

  [[nodiscard]] PilotStatus status_at(double now) const {
    if (route.status == RouteStatus::kNoRoute) return PilotStatus::kNoRoute;
    // Only then has the camera had its say on the last command.
    if (now - moved_at_ <= response_.delay + 3 * response_.motor_lag) return PilotStatus::kDriving;
    const double short_by = norm(route.path.back() - scene_.goal);
    return short_by > options_.position_tolerance ? PilotStatus::kBlocked : PilotStatus::kArrived;
  }

  Body& body_;
  PilotOptions options_;
  Response response_;
  Result<> setup_;
  pilot::Lookout lookout_;
  PosePredictor predictor_;
  PathPlanner planner_;
  pilot::Follower follower_;
  Dodger dodger_;
  PlanScene scene_;

  std::optional<Goal> goal_;
  std::optional<double> now_;
  bool is_in_place_ = false;
  bool is_facing_ = false;
  double moved_at_ = 0;
};

Pilot::Pilot(Body& body, const DriveModel& model, const PilotOptions& options)
    : helm_(std::make_unique<Helm>(body, model, options)) {}
Pilot::Pilot(Pilot&&) noexcept = default;
Pilot& Pilot::operator=(Pilot&&) noexcept = default;
Pilot::~Pilot() = default;

void Pilot::go_to(const Pose& goal) { helm_->aim(Goal{goal.position, goal.heading}); }
void Pilot::go_to(Vec2 goal) { helm_->aim(Goal{goal}); }
void Pilot::stop() { helm_->aim(std::nullopt); }
Result<> Pilot::cycle(double now) { return helm_->cycle(now); }

PilotStatus Pilot::status() const { return helm_->status; }
std::optional<Pose> Pilot::pose() const { return helm_->pose; }
const Route& Pilot::route() const { return helm_->route; }
const Senses& Pilot::senses() const { return helm_->senses; }
Twist Pilot::command() const { return helm_->command; }

}  // namespace ocellus
