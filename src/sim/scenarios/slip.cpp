#include <algorithm>
#include <array>

#include "../chance.hpp"
#include "scenarios.hpp"
#include "schooling.hpp"

namespace ocellus::sim {
namespace {

constexpr int kSlipDirections = 36;
constexpr int kDrives = 5;
constexpr int kMarks = 10;  // Along the metre, where the way is measured.
constexpr double kSlipSpeed = 0.5;
constexpr double kMostDrift = 0.5 * kDegree;

constexpr auto kSlipFigures = std::to_array<Figure>({
    {"median_drift_rad", Statistic::kMedian, "drift"},
    {"worst_drift_rad", Statistic::kWorst, "drift"},
    {"directions_within_limit", Statistic::kMean, "within"},
    {"median_uncorrected_drift_rad", Statistic::kMedian, "uncorrected"},
    {"worst_uncorrected_drift_rad", Statistic::kWorst, "uncorrected"},
    {"worst_test_drive_overrun_m", Statistic::kWorst, "overrun"},
});

/// How far a robot is to the left of a straight line, at each mark.
class SideTrack {
 public:
  SideTrack(Vec2 start, double direction) : line_{start, direction} {}

  void note(Vec2 position) {
    const Vec2 point = line_.to_robot(position);
    for (; !is_whole() && point.x >= mark(); ++passed_) {
      aside_[passed_] = std::lerp(last_.y, point.y, (mark() - last_.x) / (point.x - last_.x));
    }
    last_ = point;
  }

  [[nodiscard]] bool is_whole() const { return passed_ == kMarks; }

  /// A robot that stopped short stayed as far aside as it was.
  [[nodiscard]] double aside(int mark) const { return mark < passed_ ? aside_[mark] : last_.y; }

 private:
  [[nodiscard]] double mark() const { return (passed_ + 1.0) / kMarks; }

  Pose line_;
  Vec2 last_;
  std::array<double, kMarks> aside_{};
  int passed_ = 0;
};

class Slipping {
 public:
  Slipping(const TrialOptions& options, bool is_blind)
      : is_blind_(is_blind),
        chance_(options.seed, kScenarioStream),
        simulator_(
            open_floor(draw_physique(static_cast<Wheels>(chance_.below(2)), 0.09, options.seed),
                       options.seed)) {}

  Trial run() && {
    double overrun = 0;
    const auto watch_bounds = [&] {
      const Vec2 at = robot().position;
      const Vec2 corner = kSchoolBounds.high;
      overrun = std::max({overrun, std::abs(at.x) - corner.x, std::abs(at.y) - corner.y});
    };
    const Result<> done =
        learn_by_test_drive(simulator_.body(), clock_,
                            {.bounds = kSchoolBounds, .seed = chance_.bits()}, watch_bounds)
            .and_then([&](const DriveModel& model) { return examine(model); });
    if (!done) trial_.failures.push_back(done.error().message);
    if (overrun > 0) trial_.failures.emplace_back("the test drive left its bounds");
    trial_.samples["overrun"].push_back(overrun);
    return std::move(trial_);
  }

 private:
  [[nodiscard]] const Pose& robot() const { return simulator_.moment().robot; }

  Result<> examine(const DriveModel& model) {
    DriveModel uncorrected = model;
    uncorrected.slip = SlipMap::identity();
    const double first = chance_.uniform(0, 2 * kPi);
    for (int i = 0; i < kSlipDirections; ++i) {
      const double direction = first + 2 * kPi * i / kSlipDirections;
      const Result<double> drift = drift_of(model, direction, kDrives);
      if (!drift) return fail(drift.error());
      trial_.samples["drift"].push_back(*drift);
      trial_.samples["within"].push_back(*drift <= kMostDrift ? 1 : 0);
      const Result<double> before = drift_of(uncorrected, direction, 1);
      if (!before) return fail(before.error());
      trial_.samples["uncorrected"].push_back(*before);
    }
    const double worst = std::ranges::max(trial_.samples["drift"]);
    if (worst <= kMostDrift) return {};
    return fail("drift", "it drifts by {:.2f} degrees in one direction", worst / kDegree);
  }

  /// The farthest that the mean of some drives is from the line, as an angle over the metre. The
  /// end alone would say little of a robot that steers for it.
  Result<double> drift_of(const DriveModel& model, double direction, int drives) {
    std::array<double, kMarks> mean{};
    for (int drive = 0; drive < drives; ++drive) {
      const Result<SideTrack> track =
          is_blind_ ? drive_blind(model, direction) : drive_piloted(model, direction);
      if (!track) return fail(track.error());
      for (int mark = 0; mark < kMarks; ++mark) mean[mark] += track->aside(mark) / drives;
    }
    const auto [least, most] = std::ranges::minmax(mean);
    return std::atan(std::max(-least, most));
  }

  /// Until the robot stands, and the camera has seen that.
  template <class Cycle>
  Result<> rest(const Cycle& cycle) {
    for (const double end = clock_.now() + 0.8; clock_.now() < end;) {
      if (Result<> cycled = cycle(clock_.tick()); !cycled) return cycled;
    }
    return {};
  }

  Result<SideTrack> drive_piloted(const DriveModel& model, double direction) {
    Pilot pilot(simulator_.body(), model, {.bounds = kAnywhere, .limits = {.speed = kSlipSpeed}});
    const Result<> rested = rest([&](double now) { return pilot.cycle(now); });
    if (!rested) return fail(rested.error());
    const Pose start = robot();
    SideTrack track(start.position, start.heading + direction);
    pilot.go_to(Pose{start.to_field(towards(direction)), start.heading});
    return drive_until_arrival(pilot, clock_, 10, [&] { track.note(robot().position); }).map([&] {
      return track;
    });
  }

  Result<SideTrack> drive_blind(const DriveModel& model, double direction) {
    const auto send = [&](const Twist& command, double now) {
      Body& body = simulator_.body();
      return body.sense(now).and_then([&](const Senses&) { return body.drive(command, now); });
    };
    const Result<> rested = rest([&](double now) { return send({}, now); });
    if (!rested) return fail(rested.error());
    SideTrack track(robot().position, robot().heading + direction);
    const Twist command = model.slip.corrected(twist_of(kSlipSpeed * towards(direction), 0));
    for (const double end = clock_.now() + 10; clock_.now() < end && !track.is_whole();) {
      if (Result<> sent = send(command, clock_.tick()); !sent) return fail(sent.error());
      track.note(robot().position);
    }
    return track;
  }

  bool is_blind_;
  Chance chance_;
  Simulator simulator_;
  CycleClock clock_;
  Trial trial_;
};

}  // namespace

Scenario slip_scenario() {
  return {"slip", "After a test drive, the pilot drives 1 m straight in each of 36 directions",
          kSlipFigures, [](const TrialOptions& options) { return Slipping(options, false).run(); }};
}

Scenario blind_slip_scenario() {
  return {"slip-blind", "The same by the slip map alone, with no camera to steer by", kSlipFigures,
          [](const TrialOptions& options) { return Slipping(options, true).run(); }};
}

}  // namespace ocellus::sim
