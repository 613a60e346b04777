#include <algorithm>
#include <array>

#include "../draw.hpp"
#include "../props.hpp"
#include "driver.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/overlay.hpp"
#include "ocellus/robot/calibrator.hpp"
#include "ocellus/sim/simulator.hpp"
#include "scenarios.hpp"

namespace ocellus::sim {
namespace {

constexpr Size kUsualSize{320, 240};
constexpr int kCalibrationFrames = 12;
constexpr double kLongestLeg = 10;

// A trial fails beyond any of these.
constexpr double kWrongPosition = 0.1;
constexpr double kWrongHeading = 10 * kDegree;
constexpr double kMissedPosition = 0.04;
constexpr double kMissedHeading = 4 * kDegree;
constexpr int kSlowRecovery = 15;

constexpr auto kWaypointFigures = std::to_array<Figure>({
    {"calibrated", Statistic::kMean, "calibrated"},
    {"frames_with_pose", Statistic::kMean, "has_pose"},
    {"frames_with_pose_goals_hidden", Statistic::kMean, "has_pose_goals_hidden"},
    {"median_pose_error_m", Statistic::kMedian, "position"},
    {"worst_pose_error_m", Statistic::kWorst, "position"},
    {"median_heading_error_rad", Statistic::kMedian, "heading"},
    {"worst_heading_error_rad", Statistic::kWorst, "heading"},
    {"wrong_pose_frames", Statistic::kSum, "wrong"},
    {"wrong_side_frames", Statistic::kSum, "wrong_side"},
    {"carried_frames_with_wrong_pose", Statistic::kMean, "wrong_in_air"},
    {"median_frames_to_recover", Statistic::kMedian, "recovery"},
    {"worst_frames_to_recover", Statistic::kWorst, "recovery"},
    {"waypoints_reached", Statistic::kMean, "reached"},
    {"median_arrival_error_m", Statistic::kMedian, "arrival"},
    {"worst_arrival_error_m", Statistic::kWorst, "arrival"},
    {"contacts", Statistic::kSum, "contacts"},
});

struct Miss {
  Miss(const Pose& pose, const Pose& truth)
      : position(norm(pose.position - truth.position)),
        heading(std::abs(wrapped(pose.heading - truth.heading))) {}

  [[nodiscard]] bool is_wrong() const {
    return position > kWrongPosition || heading > kWrongHeading;
  }
  [[nodiscard]] std::string text() const {
    return fmt::format("{:.1f} cm and {:.1f} degrees off", 100 * position, heading / kDegree);
  }

  double position;
  double heading;
};

World with_goals_covered(World world) {
  for (Solid& solid : world.scenery) {
    if (solid.object != kNoObject) solid = {solid.shape, {grey(0.05F)}};
  }
  return world;
}

/// One trial: the person who handles the robot, and the referee.
class Waypoints {
 public:
  explicit Waypoints(const TrialOptions& options)
      : options_(options),
        chance_(options.seed, kScenarioStream),
        field_(preset_field(chance_.happens(0.5) ? "rcj-2026" : "rcj-2020").value()),
        world_(draw_world(field_, View::kMirror, options.size.value_or(kUsualSize), options.seed,
                          {.home_made = true})),
        simulator_(
            world_, draw_moment(world_, 0),
            draw_physique(static_cast<Wheels>(chance_.below(3)), world_.robot_radius, options.seed),
            {.executor = options.executor, .on_frame = options.on_frame}) {}

  Trial run() && {
    const Result<> calibrated = calibrate();
    note("calibrated", calibrated.has_value());
    const Result<> done = calibrated.and_then([&] { return drive_course(); });
    if (!done) trial_.failures.push_back(done.error().message);
    note("contacts", simulator_.contacts());
    return std::move(trial_);
  }

 private:
  void note(const std::string& samples, double value) { trial_.samples[samples].push_back(value); }

  void blame(std::string_view what) {
    trial_.failures.push_back(fmt::format("frame {}: {}", simulator_.shot().number, what));
  }

  [[nodiscard]] double now() const { return cycles_ / kFrameRate; }

  /// The robot is stood in one place after another, and takes a frame at each.
  Result<> calibrate() {
    constexpr int kCyclesAtEach = 15;
    Calibrator calibrator(field_, {.executor = options_.executor});
    for (int i = 0; i < kCalibrationFrames; ++i) {
      simulator_.set_moment(draw_moment(world_, i));
      cycles_ += kCyclesAtEach;
      const Result<> added = simulator_.body().sense(now()).and_then([&](const Senses& senses) {
        return senses.frame ? calibrator.add(senses.frame->image, "the camera") : Result<>{};
      });
      if (!added) return added;
    }
    Result<Calibration> calibration = calibrator.finish();
    if (!calibration) return fail(calibration.error());
    if (!calibration->geometry) return fail("no_geometry", "calibration learned no geometry");
    profile_ = std::move(calibration->profile);
    driver_.emplace(simulator_.body(), profile_);
    return {};
  }

  Result<> drive_course() {
    return drive_leg()
        .and_then([&] { return interrupt_leg(); })
        .and_then([&] { return drive_leg(); })
        .and_then([&] {
          simulator_.set_world(with_goals_covered(world_));
          covered_at_ = now();
          return drive_leg();
        });
  }

  /// How much room a straight drive leaves to the other robots.
  [[nodiscard]] double room_along(const LineSegment& way) const {
    double room = 1;
    for (const Pose& other : simulator_.moment().others) {
      room = std::min(room, distance_to(way, other.position) - 2 * world_.robot_radius);
    }
    return room;
  }

  /// Nothing plans a route, so the way there is kept free, as far as the start allows.
  Pose draw_place(bool by_air) {
    const Vec2 here = simulator_.moment().robot.position;
    const Vec2 corner = floor_corner(world_) - 3.5 * world_.robot_radius * Vec2{1, 1};
    const auto suits = [&](Vec2 place) {
      const LineSegment way{by_air ? place : here + 0.2 * (place - here), place};
      return std::min({room_along(way) - 0.15, norm(place - here) - 0.6, 0.0});
    };
    Vec2 best = chance_.in_box(corner);
    for (int attempt = 0; attempt < 200 && suits(best) < 0; ++attempt) {
      best = std::ranges::max(best, chance_.in_box(corner), {}, suits);
    }
    return {best, chance_.within(kPi)};
  }

  Result<> drive_leg() {
    const Pose goal = draw_place(false);
    driver_->go_to(goal);
    return run_for(kLongestLeg, true).map([&] {
      const Miss miss(simulator_.moment().robot, goal);
      const bool arrived = driver_->has_arrived();
      const bool reached =
          arrived && miss.position < kMissedPosition && miss.heading < kMissedHeading;
      if (arrived) note("arrival", miss.position);
      note("reached", reached);
      if (!reached) {
        blame(fmt::format("{} {}", arrived ? "stopped" : "ran out of time", miss.text()));
      }
      if (put_down_) blame("still no right pose after being put down");
      end_recovery(simulator_.shot().number);
    });
  }

  /// It is picked up at speed, and is not told.
  Result<> interrupt_leg() {
    constexpr double kDriven = 0.7;
    constexpr double kCarried = 1;
    driver_->go_to(draw_place(false));
    return run_for(kDriven).and_then([&] {
      simulator_.carry(draw_place(true), kCarried);
      put_down_ = cycles_ + static_cast<int>(kCarried * kFrameRate);
      return run_for(kCarried);
    });
  }

  Result<> run_for(double seconds, bool until_arrival = false) {
    const int end = cycles_ + static_cast<int>(seconds * kFrameRate);
    while (cycles_ < end && !(until_arrival && driver_->has_arrived())) {
      const int contacts = simulator_.contacts();
      ++cycles_;
      const auto sight = driver_->cycle(now());
      if (!sight) return fail(sight.error());
      if (*sight) judge(*(*sight)->scene);
      if (simulator_.contacts() > contacts) blame("ran into something");
      if (options_.film) film(*sight);
    }
    return {};
  }

  void judge(const Scene& scene) {
    const Shot& shot = simulator_.shot();
    if (shot.lift > 0) {
      // A lifted camera is not the one that was calibrated, so this fails no trial.
      note("wrong_in_air", scene.pose && Miss(*scene.pose, shot.moment.robot).is_wrong());
      return;
    }
    note("has_pose", scene.pose.has_value());
    if (covered_at_ && scene.time >= *covered_at_) {
      note("has_pose_goals_hidden", scene.pose.has_value());
    }
    if (!scene.pose) return;
    const Miss miss(*scene.pose, shot.moment.robot);
    note("position", miss.position);
    note("heading", miss.heading);
    note("wrong", miss.is_wrong());
    note("wrong_side", miss.heading > kPi / 2);
    if (miss.is_wrong() && !was_wrong_) {
      blame(fmt::format("a {} pose is {}", name_of(scene.localisation.status), miss.text()));
    }
    was_wrong_ = miss.is_wrong();
    if (!miss.is_wrong()) end_recovery(shot.number);
  }

  void end_recovery(int frame) {
    if (!put_down_ || frame < *put_down_) return;
    const int frames = frame - *std::exchange(put_down_, std::nullopt);
    note("recovery", frames);
    if (frames > kSlowRecovery) {
      blame(fmt::format("lost for {} frames after being put down", frames));
    }
  }

  void film(const std::optional<Driver::Sight>& sight) {
    if (sight) {
      picture_ = draw_overlay(sight->frame, driver_->vision().labels(sight->frame), *sight->scene,
                              profile_);
    }
    if (picture_) options_.film(*picture_);
  }

  const TrialOptions& options_;
  Chance chance_;
  Field field_;
  World world_;
  Simulator simulator_;
  Profile profile_;
  std::optional<Driver> driver_;

  int cycles_ = 0;
  std::optional<int> put_down_;  // The frame, until the robot has found itself.
  std::optional<double> covered_at_;
  bool was_wrong_ = false;
  std::optional<RgbImage> picture_;
  Trial trial_;
};

}  // namespace

Scenario waypoints_scenario() {
  return {"waypoints", "A mirror robot calibrates itself, then drives to poses on what it sees",
          kWaypointFigures, [](const TrialOptions& options) { return Waypoints(options).run(); }};
}

}  // namespace ocellus::sim
