#include <algorithm>
#include <array>
#include <map>

#include "board.hpp"
#include "scenarios.hpp"
#include "schooling.hpp"

namespace ocellus::sim {
namespace {

constexpr double kPublishedDelay = 0.234;
constexpr double kRunUpSpeed = 1.5;
constexpr int kStops = 10;
constexpr double kRunUp = 2.5;

constexpr auto kLatencyFigures = std::to_array<Figure>({
    {"median_delay_error_s", Statistic::kMedian, "delay"},
    {"worst_delay_error_s", Statistic::kWorst, "delay"},
    {"mean_top_speed_m_s", Statistic::kMean, "speed"},
    {"median_overshoot_m", Statistic::kMedian, "overshoot"},
    {"median_uncorrected_m", Statistic::kMedian, "uncorrected"},
    {"worst_overshoot_ratio", Statistic::kWorst, "ratio"},
    {"median_overshoot_234ms_m", Statistic::kMedian, "overshoot_234"},
    {"median_uncorrected_234ms_m", Statistic::kMedian, "uncorrected_234"},
    {"worst_overshoot_ratio_234ms", Statistic::kWorst, "ratio_234"},
    {"median_encoders_error_m", Statistic::kMedian, "encoders"},
    {"median_split_training_error_m", Statistic::kMedian, "split"},
    {"worst_split_training_ratio", Statistic::kWorst, "split_ratio"},
    {"mean_weight_sets_sent", Statistic::kMean, "sent"},
});

double delay_of(const Link& link) { return link.camera_delay + link.radio_delay; }

Physique with_delay(Physique physique, double delay) {
  physique.link.radio_delay *= delay / delay_of(physique.link);
  physique.link.camera_delay = delay - physique.link.radio_delay;
  return physique;
}

/// One robot at one delay.
class Lagging {
 public:
  /// `suffix` ends the names of its samples.
  Lagging(const Physique& physique, Chance& chance, std::string suffix, Trial& trial)
      : physique_(physique),
        chance_(chance),
        simulator_(open_floor(physique, chance.bits())),
        suffix_(std::move(suffix)),
        trial_(trial) {}

  void run(bool with_split_training) {
    const Result<> done =
        learn_by_test_drive(simulator_.body(), clock_,
                            {.bounds = kSchoolBounds, .seed = chance_.bits()})
            .and_then([&](const DriveModel& model) {
              judge_delay(model.response.delay);
              const Result<> stopped = judge_stops(model);
              return stopped && with_split_training ? judge_split_training(model) : stopped;
            });
    if (!done) blame(done.error().message);
  }

 private:
  [[nodiscard]] const Pose& robot() const { return simulator_.moment().robot; }
  void note(const std::string& samples, double value) { trial_.samples[samples].push_back(value); }
  void blame(std::string_view what) {
    trial_.failures.push_back(
        fmt::format("at {:.0f} ms: {}", 1000 * delay_of(physique_.link), what));
  }

  void judge_delay(double learned) {
    const double error = std::abs(learned - delay_of(physique_.link));
    note("delay", error);
    if (error > 0.25 / kFrameRate) blame(fmt::format("it measured {:.1f} ms", 1000 * learned));
  }

  /// The uncorrected robot keeps its slip map, so that both stop from the same speed.
  Result<> judge_stops(const DriveModel& model) {
    DriveModel unaware = model;
    unaware.response.delay = unaware.response.motor_lag = unaware.response.turn_lag = 0;
    const Result<double> corrected = mean_overshoot(model, true);
    if (!corrected) return fail(corrected.error());
    return mean_overshoot(unaware, false).map([&](double uncorrected) {
      note("overshoot" + suffix_, *corrected);
      note("uncorrected" + suffix_, uncorrected);
      note("ratio" + suffix_, *corrected / std::max(uncorrected, 1e-6));
      if (5 * *corrected <= uncorrected) return;
      blame(fmt::format("it overshoots by {:.1f} mm, and uncorrected by {:.1f}", 1000 * *corrected,
                        1000 * uncorrected));
    });
  }

  Result<double> mean_overshoot(const DriveModel& model, bool must_arrive) {
    Pilot pilot(simulator_.body(), model, {.bounds = kAnywhere, .limits = {.speed = kRunUpSpeed}});
    double mean = 0;
    for (int stop = 0; stop < kStops; ++stop) {
      pilot.stop();
      for (const double end = clock_.now() + 1.5; clock_.now() < end;) {
        if (Result<> cycled = pilot.cycle(clock_.tick()); !cycled) return fail(cycled.error());
      }
      const Vec2 way = chance_.direction();
      const Vec2 goal = robot().position + kRunUp * way;
      pilot.go_to(goal);
      double overshoot = 0;
      double top_speed = 0;
      Vec2 last = robot().position;
      const Result<> arrived = drive_until_arrival(pilot, clock_, must_arrive ? 10 : 6, [&] {
        overshoot = std::max(overshoot, dot(robot().position - goal, way));
        top_speed = std::max(top_speed, kFrameRate * norm(robot().position - last));
        last = robot().position;
      });
      if (must_arrive && !arrived) return fail(arrived.error());
      if (must_arrive) note("speed", top_speed);
      mean += overshoot / kStops;
    }
    return mean;
  }

  /// The robot drives between random poses for a minute, and is judged on the last third.
  Result<> judge_split_training(const DriveModel& model) {
    Pilot pilot(simulator_.body(), model, {.bounds = kAnywhere, .limits = {.speed = kRunUpSpeed}});
    SplitTrainer trainer(model.response.delay, {}, chance_.bits());
    Board board(physique_, Chance(chance_.bits(), 0));
    const Vec2 middle = robot().position;
    const double end = clock_.now() + 60;
    const auto milliseconds = [](double time) { return std::llround(1000 * time); };
    std::map<std::int64_t, Vec2> truth;
    double by_encoders = 0;
    double by_network = 0;
    int count = 0;
    while (clock_.now() < end) {
      if (pilot.route().length < 0.05) {
        pilot.go_to(Pose{middle + chance_.in_box(kSchoolBounds.high), chance_.within(kPi)});
      }
      const double now = clock_.tick();
      if (Result<> cycled = pilot.cycle(now); !cycled) return cycled;
      if (now > end - 20) truth[milliseconds(now)] = robot().position;
      for (const WheelReading& reading : pilot.senses().wheels) {
        const auto then = truth.find(milliseconds(reading.time));
        if (!board.turn(reading, trainer) || then == truth.end()) continue;
        const auto error_of = [&](embedded::Pose<float> pose) {
          return norm(Vec2{pose.x, pose.y} - then->second);
        };
        by_encoders += error_of(board.reckoner().pose_by_encoders());
        by_network += error_of(board.reckoner().pose());
        ++count;
      }
      trainer.cycle(now, pilot.senses().poses,
                    [&](std::span<const std::uint8_t> packet) { board.hear(packet, now); });
    }
    if (count == 0) return fail("no_pose", "the board never knew its pose");
    note("encoders", by_encoders / count);
    note("split", by_network / count);
    note("split_ratio", by_network / by_encoders);
    note("sent", trainer.tally().improved);
    if (by_network < by_encoders) return {};
    return fail("no_gain", "split training is {:.1f} mm off, and encoders alone {:.1f}",
                1000 * by_network / count, 1000 * by_encoders / count);
  }

  Physique physique_;
  Chance& chance_;
  Simulator simulator_;
  CycleClock clock_;
  std::string suffix_;
  Trial& trial_;
};

Trial run_latency_trial(const TrialOptions& options) {
  Chance chance(options.seed, kScenarioStream);
  const Physique physique = draw_physique(static_cast<Wheels>(chance.below(3)), 0.09, options.seed);
  Trial trial;
  Lagging(physique, chance, "", trial).run(false);
  Lagging(with_delay(physique, kPublishedDelay), chance, "_234", trial).run(true);
  return trial;
}

}  // namespace

Scenario latency_scenario() {
  return {"latency",
          "A robot measures its delay, stops from 1.5 m/s, and learns to reckon on board",
          kLatencyFigures, run_latency_trial};
}

}  // namespace ocellus::sim
