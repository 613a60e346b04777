#include "ocellus/robot/test_drive.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "lookout.hpp"
#include "ocellus/core/numbers.hpp"
#include "ocellus/core/random.hpp"

namespace ocellus {
namespace {

using pilot::at_most;
using pilot::depth_in;

constexpr int kDirections = 24;
constexpr double kTurningShare = 0.1;  // Of the time: that spent on the spot.
constexpr double kLongestUnseen = 3;

// What is assumed of a robot that has not been measured.
constexpr std::array kDelays{0.03, 0.4};  // With the motors' lag: the least and the most.
constexpr double kDoubt = 0.25;           // How far it may stray for each metre that it goes.

struct TestLeg {
  Twist command{};
  double seconds = 0;
  bool is_abrupt = false;
};

int sector_of(Vec2 velocity) {
  return static_cast<int>(std::floor(angle_of(velocity) / (2 * kPi) * kDirections + kDirections)) %
         kDirections;
}

double shorter_side(const Zone& zone) {
  return std::min(zone.high.x - zone.low.x, zone.high.y - zone.low.y);
}

}  // namespace

class TestDrive::Course {
 public:
  Course(Body& body, const TestDriveOptions& options)
      : body_(body), options_(options), random_(options.seed), log_{.name = "the test drive"} {}

  Result<> cycle(double now) {
    if (!std::isfinite(now) || now < now_) {
      return fail("bad_time", "the time must be a number that never goes back, not {}", now);
    }
    if (log_.commands.empty()) started_at_ = seen_at_ = now_ = now;
    elapsed_ = std::min(now - std::exchange(now_, now), Body::kCommandLife);
    const Result<> steered = sense().and_then([&] { return steer(); });
    if (!steered || is_over()) command_ = {};
    log_.commands.push_back({now, command_});
    const Result<> sent = body_.drive(command_, now);
    return steered ? sent : steered;
  }

  [[nodiscard]] bool is_over() const { return !log_.commands.empty() && time_left() <= elapsed_; }
  [[nodiscard]] const DriveLog& log() const { return log_; }

 private:
  [[nodiscard]] double time_left() const { return options_.seconds - (now_ - started_at_); }

  Result<> sense() {
    const Result<Senses> senses = body_.sense(now_);
    if (!senses) return fail(senses.error());
    lookout_.take(*senses, now_);
    for (const TimedPose& seen : senses->poses) {
      if (!pilot::is_finite(seen)) continue;
      if (!log_.poses.empty() && seen.time <= log_.poses.back().time) continue;
      log_.poses.push_back({seen.time, seen.pose});
    }
    for (const WheelReading& reading : senses->wheels) note_wheels(reading);
    return {};
  }

  void note_wheels(const WheelReading& reading) {
    if (last_reading_ && !(reading.time > last_reading_->time)) return;
    const std::optional<WheelReading> last = std::exchange(last_reading_, reading);
    if (!last) return;
    const Chassis& chassis = body_.chassis();
    embedded::PerWheel<double> speeds{};
    for (int i = 0; i < embedded::kMaxWheels; ++i) {
      const auto ticks = static_cast<std::int32_t>(reading.ticks[i] - last->ticks[i]);
      speeds[i] = chassis.metres_per_tick * ticks / (reading.time - last->time);
    }
    log_.wheels.push_back({last->time, chassis.kinematics.twist_of(speeds)});
  }

  Result<> steer() {
    constexpr double kTimeToSettle = 0.6;
    constexpr double kPoseError = 0.03;
    const std::optional<TimedPose> seen = lookout_.fresh_pose(now_);
    if (seen) {
      seen_ = *seen;
      seen_at_ = now_;
    } else if (now_ - seen_at_ > kLongestUnseen) {
      return fail("no_pose", "the robot has not been seen for {} s; check the camera",
                  kLongestUnseen);
    }
    if (seen && depth_in(options_.bounds, seen_.pose.position) < -kPoseError) {
      return fail("out_of_bounds", "the robot is at {:.2f},{:.2f}, outside its bounds; {}",
                  seen_.pose.position.x, seen_.pose.position.y,
                  has_set_off_ ? "check that it drives the way that it is told, or lower the speed"
                               : "put it inside them");
    }
    if (!seen || time_left() < kTimeToSettle + top_speed() / options_.limits.acceleration) {
      begin({});
    } else if (now_ - started_at_ < std::max(2.0, kTurningShare * options_.seconds)) {
      if (now_ >= leg_began_ + leg_.seconds) begin(next_turn());
    } else {
      if (Result<> obeys = has_set_off_ ? Result<>{} : check_turns(); !obeys) return obeys;
      has_set_off_ = true;
      if (needs_new_leg()) begin(next_leg());
    }
    command_ = leg_.is_abrupt ? leg_.command : ramped(command_, leg_.command, elapsed_);
    if (norm(velocity_of(command_)) > top_speed() / 3) {
      driven_[sector_of(velocity_of(command_))] += elapsed_;
    }
    return {};
  }

  void begin(const TestLeg& leg) {
    leg_ = leg;
    leg_began_ = now_;
  }

  [[nodiscard]] Twist ramped(const Twist& from, const Twist& to, double seconds) const {
    const Vec2 change = at_most(options_.limits.acceleration * seconds, velocity_of(to - from));
    return twist_of(velocity_of(from) + change, to.spin);
  }

  /// Steps of spin need no room and little grip, and show the dead time best. The first is a long
  /// one to the left, for `check_turns`.
  TestLeg next_turn() {
    if (!first_turn_at_) {
      first_turn_at_ = now_;
      return {possible({0, 0, std::min(options_.limits.spin, 2.0)}), 1};
    }
    const double spin = std::copysign(options_.limits.spin, -command_.spin);
    return {possible({0, 0, spin}), random_.uniform(0.1, 0.35)};
  }

  [[nodiscard]] Result<> check_turns() const {
    const double from = first_turn_at_.value_or(now_);
    double turn = 0;
    for (std::size_t i = 1; i < log_.poses.size() && log_.poses[i].time < from + 1; ++i) {
      turn += wrapped(log_.poses[i].pose.heading - log_.poses[i - 1].pose.heading);
    }
    const double least = 0.1 * std::min(options_.limits.spin, 2.0);
    if (turn > least) return {};
    if (turn < -least) {
      return fail("wrong_way",
                  "the robot turned right when told to turn left; check its motors' directions, "
                  "and that the camera's image is not mirrored");
    }
    return fail("no_motion",
                "the robot did not turn when told to; check that it is switched on, and that the "
                "robot which is seen is the one which is driven");
  }

  [[nodiscard]] Twist possible(const Twist& command) const {
    const Chassis& chassis = body_.chassis();
    return chassis.kinematics.within(chassis.top_wheel_speed, command);
  }

  /// It starts slowly, so that a robot which goes the wrong way is caught in time.
  [[nodiscard]] double top_speed() const {
    constexpr double kCrossingTime = 2.5;
    const double warmed = (now_ - started_at_ - kTurningShare * options_.seconds) / 4;
    return std::clamp(warmed, 0.3, 1.0) *
           std::min(options_.limits.speed, shorter_side(options_.bounds) / kCrossingTime);
  }

  [[nodiscard]] bool needs_new_leg() const {
    constexpr double kShortest = 0.15;
    const double driven = now_ - leg_began_;
    return driven >= leg_.seconds || (driven > kShortest && room_for({leg_.command, 0.1}) < 0);
  }

  /// Of the legs that there is room for, one in a direction that has had the least time.
  TestLeg next_leg() {
    TestLeg best{{}, 0.2};
    double best_merit = room_for(best) - options_.seconds;
    for (int attempt = 0; attempt < 2 * kDirections; ++attempt) {
      const TestLeg leg = draw_leg(attempt % kDirections, attempt < kDirections ? 1 : 0.5);
      const double room = room_for(leg);
      const double merit = room < 0 ? room - options_.seconds : interest_of(leg);
      if (merit <= best_merit) continue;
      best = leg;
      best_merit = merit;
    }
    constexpr int kAbruptEvery = 5;
    best.is_abrupt = ++legs_ % kAbruptEvery == 0;
    return best;
  }

  [[nodiscard]] double interest_of(const TestLeg& leg) const {
    const Vec2 velocity = velocity_of(leg.command);
    return leg.seconds + norm(velocity) / top_speed() - driven_[sector_of(velocity)];
  }

  TestLeg draw_leg(int sector, double scale) {
    const bool is_omni = body_.chassis().kinematics.moves_sideways();
    const double direction = 2 * kPi * (sector + random_.uniform()) / kDirections;
    const double speed = top_speed() * random_.uniform(0.7 * scale, 1);
    const Vec2 velocity = speed * (is_omni ? towards(direction) : Vec2{sector % 2 * 2 - 1.0, 0});
    const double most_spin =
        std::min(options_.limits.spin, 0.6 * options_.limits.acceleration / speed);
    const bool turns = legs_ % (is_omni ? 3 : 2) == 1 || scale < 1;
    const double spin = turns ? random_.uniform(-most_spin, most_spin) : 0;
    return {possible(twist_of(velocity, spin)), scale * random_.uniform(0.9, 1.4)};
  }

  /// The least room that is left on the way if the robot drives a leg and then stops, whatever its
  /// delay. Where there is none it counts where the robot ends up, so that a way out is preferred.
  [[nodiscard]] double room_for(const TestLeg& leg) const {
    constexpr double kStep = 0.05;
    double least = shorter_side(options_.bounds);
    double at_end = least;
    for (const double delay : kDelays) {
      Pose pose = seen_.pose;
      double doubt = 0;
      const auto go = [&](const Twist& command) {
        const Vec2 course = towards(pose.heading + kStep * command.spin / 2);
        pose = {pose.position + kStep * turned(velocity_of(command), course),
                pose.heading + kStep * command.spin};
        doubt += kDoubt * kStep * norm(velocity_of(command));
        least = std::min(least, room_at(pose.position) - doubt);
      };
      const double unseen = now_ - seen_.time + delay;
      for (int i = 0; i * kStep < unseen; ++i) go(command_at(now_ - unseen + i * kStep));
      Twist command = command_;
      for (int i = 0; i * kStep < leg.seconds || norm(velocity_of(command)) > 0; ++i) {
        go(command = ramped(command, i * kStep < leg.seconds ? leg.command : Twist{}, kStep));
      }
      at_end = std::min(at_end, room_at(pose.position));
    }
    return least >= 0 ? least : least + 0.3 * (at_end - shorter_side(options_.bounds));
  }

  [[nodiscard]] double room_at(Vec2 place) const {
    double room = depth_in(options_.bounds, place);
    for (const Mover& other : lookout_.traffic().movers()) {
      room = std::min(room,
                      norm(place - other.at) - body_.chassis().radius - lookout_.others_radius());
    }
    return room;
  }

  [[nodiscard]] Twist command_at(double time) const {
    const auto next = std::ranges::upper_bound(log_.commands, time, {}, &TwistSample::time);
    return next == log_.commands.begin() ? Twist{} : std::prev(next)->twist;
  }

  Body& body_;
  TestDriveOptions options_;
  Random random_;
  pilot::Lookout lookout_;
  DriveLog log_;
  std::optional<WheelReading> last_reading_;

  double started_at_ = 0;
  double now_ = std::numeric_limits<double>::lowest();
  double elapsed_ = 0;
  TimedPose seen_;
  double seen_at_ = 0;
  std::optional<double> first_turn_at_;
  bool has_set_off_ = false;

  TestLeg leg_;
  double leg_began_ = std::numeric_limits<double>::lowest();
  int legs_ = 0;
  Twist command_{};
  std::array<double, kDirections> driven_{};  // Seconds.
};

Result<TestDrive> TestDrive::start(Body& body, const TestDriveOptions& options) {
  using Options = TestDriveOptions;
  if (Result<> sound = check_limits(options.limits, options.bounds); !sound) {
    return fail(sound.error());
  }
  if (shorter_side(options.bounds) < Options::kLeastSide) {
    return fail("bad_option", "a test drive needs bounds of at least {} m each way, not {:.2f}",
                Options::kLeastSide, shorter_side(options.bounds));
  }
  if (!(options.seconds >= Options::kLeastSeconds) || options.seconds > Options::kMostSeconds) {
    return fail("bad_option", "a test drive takes {} to {} s, not {}", Options::kLeastSeconds,
                Options::kMostSeconds, options.seconds);
  }
  return TestDrive(std::make_unique<Course>(body, options));
}

TestDrive::TestDrive(std::unique_ptr<Course> course) : course_(std::move(course)) {}
TestDrive::TestDrive(TestDrive&&) noexcept = default;
TestDrive& TestDrive::operator=(TestDrive&&) noexcept = default;
TestDrive::~TestDrive() = default;

Result<> TestDrive::cycle(double now) { return course_->cycle(now); }
bool TestDrive::is_over() const { return course_->is_over(); }
const DriveLog& TestDrive::log() const { return course_->log(); }

}  // namespace ocellus
