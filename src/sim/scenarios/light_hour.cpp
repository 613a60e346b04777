#include <algorithm>
#include <array>

#include "chase.hpp"
#include "ocellus/sim/score.hpp"
#include "scenarios.hpp"

namespace ocellus::sim {
namespace {

constexpr double kHour = 3600;
constexpr double kEnd = 300;  // The seconds at either end that are compared.
constexpr double kLossAllowed = 0.01;

constexpr auto kLightHourFigures = std::to_array<Figure>({
    {"accuracy_first", Statistic::kMean, "accuracy_0"},
    {"accuracy_between", Statistic::kMean, "accuracy_1"},
    {"accuracy_last", Statistic::kMean, "accuracy_2"},
    {"accuracy_last_if_restarted", Statistic::kMean, "restarted"},
    {"ball_seen_first", Statistic::kMean, "ball_0"},
    {"ball_seen_between", Statistic::kMean, "ball_1"},
    {"ball_seen_last", Statistic::kMean, "ball_2"},
    {"one_table_accuracy", Statistic::kMean, "one_table"},
    {"lights_relearned", Statistic::kSum, "relearned"},
    {"frames_given_up", Statistic::kSum, "given_up"},
});

/// Lamps that drift from one setting to the next, between 350 and 2,000 lux and 2,700 and 6,500 K,
/// and now and then jump. The hour ends with the course that it began with.
class Course {
 public:
  explicit Course(Chance& chance) {
    const auto draw = [&] {
      return Dimmer{std::exp(chance.uniform(std::log(350), std::log(2000))),
                    chance.uniform(-96, 120)};
    };
    Dimmer from;
    double start = 0;
    while (start < kHour) {
      legs_.push_back({start, chance.uniform(20, 90), from, draw()});
      from = chance.happens(0.5) ? draw() : legs_.back().to;
      start += legs_.back().seconds;
    }
  }

  [[nodiscard]] Dimmer at(double time) const {
    if (time >= kHour - kEnd) time -= kHour - kEnd;
    const Leg& leg = *std::prev(std::ranges::upper_bound(legs_, time, {}, &Leg::start));
    const double share = (time - leg.start) / leg.seconds;
    return {leg.from.lux * std::pow(leg.to.lux / leg.from.lux, share),
            std::lerp(leg.from.mireds, leg.to.mireds, share)};
  }

 private:
  struct Leg {
    double start;
    double seconds;
    Dimmer from;
    Dimmer to;
  };
  std::vector<Leg> legs_;
};

// What is kept of a stretch of the hour. Its size is fixed, so any growth is the robot's.
struct Tally {
  Score score;
  int balls = 0;
  int balls_seen = 0;
};

Result<> play_an_hour(Chase& chase, Trial& trial) {
  constexpr int kCyclesPerSetting = 10;
  constexpr int kLabelledEvery = 45;
  const Course course(chase.chance());
  const Result<Profile> profile = chase.calibrate(std::array{Dimmer{}});
  if (!profile) return fail(profile.error());
  const Field& field = profile->field;
  Vision vision(*profile);
  Vision fixed(*profile, {.stills = true});
  Score one_table(field);
  // The two ends show other places. This one starts for the last, and so tells what age has cost.
  Vision restarted(*profile);
  Score afresh(field);
  std::array<Tally, 3> tallies{{{Score(field)}, {Score(field)}, {Score(field)}}};
  double relearned = 0;
  double given_up = 0;

  while (chase.cycles() < kHour * kFrameRate) {
    if (chase.cycles() % kCyclesPerSetting == 0)
      chase.set_light(course.at(chase.cycles() / kFrameRate));
    const auto next = chase.cycle();
    if (!next) return fail(next.error());
    if (!*next) continue;
    const TimedFrame& frame = **next;
    const Result<const Scene*> scene = vision.process(frame.image, frame.time);
    if (!scene) return fail(scene.error());
    chase.film(frame, vision, **scene, *profile);

    relearned += static_cast<double>(std::ranges::count((*scene)->events, "light_relearned"));
    if ((*scene)->light.status == LightStatus::kFailed) ++given_up;
    const Truth& truth = chase.shot().truth;
    Tally& tally = tallies[frame.time < kEnd ? 0 : (frame.time < kHour - kEnd ? 1 : 2)];
    if (const auto found = finds(field, truth, (*scene)->objects, field.movables[0].name)) {
      ++tally.balls;
      if (*found) ++tally.balls_seen;
    }
    const bool is_last = frame.time >= kHour - kEnd && restarted.process(frame.image, frame.time);
    if (chase.shot().number % kLabelledEvery != 0) continue;
    if (is_last) afresh.add(truth, restarted.labels(frame.image), {});
    tally.score.add(truth, vision.labels(frame.image), {});
    if (fixed.process(frame.image, 0)) one_table.add(truth, fixed.labels(frame.image), {});
  }

  trial.samples = {{"one_table", {one_table.accuracy()}},
                   {"relearned", {relearned}},
                   {"given_up", {given_up}},
                   {"restarted", {afresh.accuracy()}}};
  for (int i = 0; const Tally& tally : tallies) {
    trial.samples[fmt::format("accuracy_{}", i)] = {tally.score.accuracy()};
    trial.samples[fmt::format("ball_{}", i++)] = {tally.balls_seen /
                                                  std::max<double>(tally.balls, 1)};
  }
  const double loss = tallies[0].score.accuracy() - tallies[2].score.accuracy();
  if (loss > kLossAllowed) return fail("worse", "it ended {:.1f} points less accurate", 100 * loss);
  return {};
}

}  // namespace

Scenario light_hour_scenario() {
  return {"light-hour", "The same for an hour, calibrated once, as the light drifts and jumps",
          kLightHourFigures,
          [](const TrialOptions& options) { return run_chase(options, play_an_hour); }};
}

}  // namespace ocellus::sim
