#include <algorithm>
#include <array>

#include "../draw.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/overlay.hpp"
#include "ocellus/robot/calibrator.hpp"
#include "ocellus/robot/seeing_body.hpp"
#include "scenarios.hpp"
#include "schooling.hpp"

namespace ocellus::sim {
namespace {

constexpr auto kFetchFigures = std::to_array<Figure>({
    {"calibrated", Statistic::kMean, "calibrated"},
    {"median_delay_error_s", Statistic::kMedian, "delay"},
    {"median_drift_before_rad", Statistic::kMedian, "drift_before"},
    {"median_drift_after_rad", Statistic::kMedian, "drift_after"},
    {"median_seconds_to_ball", Statistic::kMedian, "seconds"},
    {"median_ball_gap_m", Statistic::kMedian, "ball_gap"},
    {"median_least_robot_gap_m", Statistic::kMedian, "robot_gap"},
    {"contacts", Statistic::kSum, "contacts"},
});

constexpr Pose kKickOff{{-0.4, 0}, 0};

/// The robot's side. It is told the field's name and that it stands for kick-off, and knows nothing
/// of the simulator.
class Fetcher {
 public:
  Fetcher(Body& body, const Field& field, CycleClock& clock, Executor* executor)
      : body_(body), field_(field), clock_(clock), executor_(executor), trail_(body.chassis()) {}

  /// It drives round the field by its wheels and gyro, and stops now and then for a frame. If those
  /// frames teach too little, it goes round again.
  Result<> calibrate() {
    Calibrator calibrator(field_, {.executor = executor_});
    for (const double first_stop : {0.0, -0.5}) {
      if (Result<> gone = go_round(first_stop, calibrator); !gone) return gone;
      Result<Calibration> calibration = calibrator.finish();
      if (!calibration || !calibration->geometry) continue;
      profile = std::move(calibration->profile);
      eyes = std::make_unique<SeeingBody>(body_, profile);
      return {};
    }
    return fail("no_geometry", "two rounds of frames taught no geometry");
  }

  Result<> learn_to_drive(FunctionRef<void()> after_cycle) {
    return learn_by_test_drive(*eyes, clock_, {.bounds = within_lines(0.3), .seconds = 20},
                               after_cycle)
        .map([&](DriveModel learned) {
          model = std::move(learned);
          pilot_ = std::make_unique<Pilot>(*eyes, model,
                                           PilotOptions{.bounds = within_lines(0.22),
                                                        .limits = {.speed = 0.7},
                                                        .margin = 0.09,
                                                        .settling = 0.1,
                                                        .position_tolerance = 0.01,
                                                        .heading_tolerance = 0.05});
        });
  }

  Result<> go_to(const Pose& goal, FunctionRef<void()> after_cycle) {
    pilot_->go_to(goal);
    return drive_until_arrival(*pilot_, clock_, 15, after_cycle);
  }

  /// Until it stands with the ball just before it. It looks for the ball at the far end.
  Result<> fetch(double far_end, FunctionRef<void()> after_cycle) {
    const double reach = body_.chassis().radius + 0.045;
    std::optional<Vec2> ball;
    Vec2 way;
    pilot_->go_to(Vec2{far_end, 0});
    return drive_until_arrival(*pilot_, clock_, 20, [&] {
      after_cycle();
      const std::optional<Vec2> seen = pilot_->senses().ball;
      const std::optional<Pose> pose = pilot_->pose();
      if (!seen || !pose) return;
      // Once it is near, a goal that went on shifting with each frame would never be reached.
      if (ball && norm(*seen - *ball) < 0.015) return;
      if (!ball || norm(*seen - pose->position) > 2 * reach) way = *seen - pose->position;
      ball = ball ? *ball + 0.3 * (*seen - *ball) : *seen;
      pilot_->go_to(Pose{*ball - (reach / norm(way)) * way, angle_of(way)});
    });
  }

  Profile profile;
  DriveModel model;
  std::unique_ptr<SeeingBody> eyes;

 private:
  [[nodiscard]] Zone within_lines(double inset) const {
    const Vec2 corner = field_.floor.size.value_or(Vec2{}) / 2 - Vec2{inset, inset};
    return {-1 * corner, corner};
  }

  Result<> go_round(double first_stop, Calibrator& calibrator) {
    constexpr int kStops = 12;
    const Vec2 half = 0.34 * field_.floor.size.value_or(Vec2{});
    for (int stop = 0; stop < kStops; ++stop) {
      const Vec2 round = towards(kPi * (2 * (first_stop + stop) / kStops - 0.75));
      const Result<> added =
          grope_to({half.x * round.x, 0.85 * half.y * round.y}).and_then([&](const Senses& senses) {
            return senses.frame ? calibrator.add(senses.frame->image, "the camera") : Result<>{};
          });
      if (!added) return added;
    }
    return {};
  }

  /// Nose first, so that slip only turns and shrinks the whole round. It looks seldom, since each
  /// look costs a rendered frame.
  Result<Senses> grope_to(Vec2 place) {
    const Vec2 way = reckoned_.to_robot(place);
    const auto hold = [&](const Twist& command, double seconds) {
      Result<> sent;
      for (const double end = clock_.now() + seconds; sent && clock_.now() < end;) {
        sent = body_.drive(command, clock_.tick());
      }
      return sent;
    };
    const Result<Senses> senses = hold({0, 0, angle_of(way)}, 1)
                                      .and_then([&] { return hold({norm(way), 0, 0}, 1); })
                                      .and_then([&] { return hold({}, 0.6); })
                                      .and_then([&] { return body_.sense(clock_.now()); });
    if (!senses) return senses;
    for (const WheelReading& reading : senses->wheels) {
      trail_.add(reading);
      reckoned_ = trail_.brought_forward(reckoned_, std::exchange(reckoned_at_, reading.time));
    }
    return senses;
  }

  Body& body_;
  Field field_;
  CycleClock& clock_;
  Executor* executor_;
  Trail trail_;
  Pose reckoned_ = kKickOff;
  double reckoned_at_ = 0;
  std::unique_ptr<Pilot> pilot_;
};

/// One trial: the opponents, whoever puts the ball down, and the referee.
class FetchTrial {
 public:
  explicit FetchTrial(const TrialOptions& options)
      : options_(options),
        chance_(options.seed, kScenarioStream),
        field_(preset_field("rcj-2026").value()),
        world_(
            draw_world(field_, View::kMirror, options.size.value_or(Size{320, 240}), options.seed)),
        physique_(draw_physique(static_cast<Wheels>(chance_.below(2)), world_.robot_radius,
                                options.seed)),
        simulator_(world_, kick_off(), physique_,
                   {.executor = options.executor,
                    .on_frame =
                        [this](const ImageView& frame, double time) {
                          frame_ = frame;
                          if (options_.on_frame) options_.on_frame(frame, time);
                        }}),
        robot_(simulator_.body(), field_, clock_, options.executor) {}

  Trial run() && {
    const Result<> calibrated = robot_.calibrate();
    note("calibrated", calibrated ? 1 : 0);
    blame_contacts("on its first round");
    const auto watch = [&] { film(); };
    const Result<> done = calibrated
                              .and_then([&] {
                                set_scene({}, {});
                                return robot_.learn_to_drive(watch);
                              })
                              .and_then([&] {
                                blame_contacts("on its test drive");
                                judge_learning();
                                return robot_.go_to({{-0.8, 0}, 0}, watch);
                              })
                              .and_then([&] { return play(); });
    if (!done) trial_.failures.push_back(done.error().message);
    blame_contacts("in play");
    note("contacts", simulator_.contacts());
    return std::move(trial_);
  }

 private:
  void note(const std::string& samples, double value) { trial_.samples[samples].push_back(value); }

  void blame_contacts(std::string_view when) {
    if (std::exchange(contacts_, simulator_.contacts()) == simulator_.contacts()) return;
    trial_.failures.push_back(fmt::format("it ran into something {}", when));
  }

  Moment kick_off() {
    return {.seed = chance_.bits(),
            .robot = {kKickOff.position + chance_.in_ring(0, 0.05), chance_.within(5 * kDegree)},
            .balls = {{0, {}}}};
  }

  void set_scene(std::vector<Ball> balls, std::vector<Pose> others) {
    Moment moment = simulator_.moment();
    moment.balls = std::move(balls);
    moment.others = std::move(others);
    simulator_.set_moment(moment);
  }

  // Its frames bear their times, so only the radio's delay is left to learn.
  void judge_learning() {
    note("delay", std::abs(robot_.model.response.delay - physique_.link.radio_delay));
    for (int degrees = 0; degrees < 360; degrees += 10) {
      const double wanted = degrees * kDegree;
      const double told =
          angle_of(velocity_of(robot_.model.slip.corrected(twist_of(towards(wanted), 0))));
      note("drift_before", std::abs(physique_.slip.drift.at(wanted)));
      note("drift_after", std::abs(wrapped(told + physique_.slip.drift.at(told) - wanted)));
    }
  }

  /// One opponent stands in the way. Two pace across the field, and wait while our robot is near.
  Result<> play() {
    const Vec2 ball = Vec2{0.75, 0} + chance_.in_box({0.05, 0.35});
    const Vec2 start = simulator_.moment().robot.position;
    const std::vector<Pose> opponents{{start + 0.3 * (ball - start), kPi},
                                      {{0.05, chance_.within(0.5)}, kPi / 2},
                                      {{0.35, chance_.within(0.5)}, -kPi / 2}};
    set_scene({{0, ball}}, opponents);
    const double began = clock_.now();
    double least_gap = 1;
    Result<> fetched = robot_.fetch(0.55, [&] {
      least_gap = std::min(least_gap, move_opponents());
      film();
    });
    if (!fetched) return fetched;
    const Moment& moment = simulator_.moment();
    const Vec2 held = moment.robot.to_robot(moment.balls.front().position);
    const double gap =
        norm(held) - world_.robot_radius - world_.field.movables[0].diameter.value_or(0) / 2;
    note("seconds", clock_.now() - began);
    note("ball_gap", gap);
    note("robot_gap", least_gap);
    if (gap < 0.06 && std::abs(angle_of(held)) < 20 * kDegree) return {};
    return fail("missed", "it stopped {:.0f} cm from the ball, facing {:.0f} degrees away",
                100 * gap, std::abs(angle_of(held)) / kDegree);
  }

  /// Returns the least gap to our robot.
  double move_opponents() {
    constexpr double kPace = 0.25;
    Moment moment = simulator_.moment();
    const auto gap_at = [&](Vec2 place) {
      return norm(place - moment.robot.position) - 2 * world_.robot_radius;
    };
    double least = gap_at(moment.others.front().position);
    for (Pose& other : std::span(moment.others).subspan(1)) {
      if (other.position.y * std::sin(other.heading) > 0.6) other.heading = -other.heading;
      const Vec2 next = other.to_field({kPace / kFrameRate, 0});
      if (gap_at(next) > std::min(0.1, gap_at(other.position))) other.position = next;
      least = std::min(least, gap_at(other.position));
    }
    simulator_.set_moment(moment);
    return least;
  }

  void film() {
    if (!options_.film) return;
    if (const Scene* scene = robot_.eyes->scene()) {
      picture_ = draw_overlay(frame_, robot_.eyes->rig().labels(0, frame_), *scene, robot_.profile);
    }
    if (picture_) options_.film(*picture_);
  }

  const TrialOptions& options_;
  Chance chance_;
  Field field_;
  World world_;
  Physique physique_;
  ImageView frame_;
  Simulator simulator_;
  CycleClock clock_;
  Fetcher robot_;
  std::optional<RgbImage> picture_;
  int contacts_ = 0;
  Trial trial_;
};

}  // namespace

Scenario fetch_scenario() {
  return {"fetch",
          "A robot learns its camera and its wheels, then fetches the ball among opponents",
          kFetchFigures, [](const TrialOptions& options) { return FetchTrial(options).run(); }};
}

}  // namespace ocellus::sim
