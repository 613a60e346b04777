#include <algorithm>
#include <array>

#include "chase.hpp"
#include "ocellus/sim/score.hpp"
#include "scenarios.hpp"

namespace ocellus::sim {
namespace {

constexpr int kCycles = 60 * static_cast<int>(kFrameRate);
constexpr int kKnownLights = 6;

// In frames.
constexpr int kToNotice = 10;
constexpr int kToFindBall = 15;

constexpr auto kLightChangeFigures = std::to_array<Figure>({
    {"steps", Statistic::kSum, "step"},
    {"steps_noticed", Statistic::kMean, "noticed"},
    {"median_frames_to_notice", Statistic::kMedian, "delay"},
    {"trials_with_false_alarm", Statistic::kMean, "any_false"},
    {"right_switches", Statistic::kMean, "right"},
    {"new_lights_told_apart", Statistic::kMean, "told_apart"},
    {"ball_found_again", Statistic::kMean, "ball_again"},
    {"median_frames_to_find_ball", Statistic::kMedian, "ball_delay"},
    {"worst_frames_to_find_ball", Statistic::kWorst, "ball_delay"},
    {"ball_seen_known_light", Statistic::kMean, "ball_known"},
    {"ball_seen_new_light", Statistic::kMean, "ball_new"},
    {"accuracy_known_light", Statistic::kMean, "accuracy_known"},
    {"accuracy_new_light", Statistic::kMean, "accuracy_new"},
    {"frames_given_up", Statistic::kMean, "given_up"},
    {"published_steps_noticed", Statistic::kMean, "published_noticed"},
    {"published_trials_with_false_alarm", Statistic::kMean, "published_any_false"},
    {"published_right_switches", Statistic::kMean, "published_right"},
    {"published_ball_found_again", Statistic::kMean, "published_ball_again"},
    {"published_accuracy_known_light", Statistic::kMean, "published_accuracy_known"},
    {"published_accuracy_new_light", Statistic::kMean, "published_accuracy_new"},
    {"one_table_ball_seen_new_light", Statistic::kMean, "one_table_ball_new"},
    {"one_table_accuracy_new_light", Statistic::kMean, "one_table_accuracy_new"},
});

/// Three levels in three tints: neutral lamps of 4,000 K, cool ones up to 6,500 K and warm ones
/// down to 2,700 K. The last tint is the one that calibration never sees.
std::vector<Dimmer> draw_lights(Chance& chance) {
  std::array tints{-chance.uniform(55, 96), 0.0, chance.uniform(55, 120)};
  chance.shuffle(std::span<double>(tints));
  std::vector<Dimmer> lights;
  for (const double tint : tints) {
    for (const double lux : {1000, 450, 1600}) lights.push_back({lux, tint});
  }
  return lights;
}

struct Step {
  int frame = 0;
  int light = 0;
};

/// Judges one way of following the light. Only the default's faults fail a trial.
class Referee {
 public:
  Referee(const Profile& profile, LightMethod method, std::string prefix, Trial& trial)
      : vision(profile, {.light_method = method}),
        field_(profile.field),
        prefix_(std::move(prefix)),
        trial_(trial),
        scores_{Score(field_), Score(field_)} {}

  Result<const Scene*> judge(const TimedFrame& frame, const Shot& shot, const Step& step) {
    return vision.process(frame.image, frame.time).map([&](const Scene* scene) {
      if (step.frame != step_.frame) begin(step);
      since_ = shot.number - step.frame;
      judge_alarm(*scene);
      judge_ball(*scene, shot.truth);
      note("given_up", scene->light.status == LightStatus::kFailed);
      constexpr int kLabelledEvery = 45;
      if (shot.number % kLabelledEvery == 0 && since_ > kToFindBall) {
        scores_[is_new() ? 1 : 0].add(shot.truth, vision.labels(frame.image), {});
      }
      return scene;
    });
  }

  void close() {
    note("any_false", false_alarm_);
    if (scores_[0].frames > 0) note("accuracy_known", scores_[0].accuracy());
    if (scores_[1].frames > 0) note("accuracy_new", scores_[1].accuracy());
  }

  Vision vision;

 private:
  [[nodiscard]] bool is_new() const { return step_.light >= kKnownLights; }

  void note(std::string_view name, double value) {
    trial_.samples[prefix_ + std::string(name)].push_back(value);
  }

  void require(bool holds, std::string_view name, std::string_view fault) {
    note(name, holds);
    if (!holds) blame(fault);
  }

  void blame(std::string_view fault) {
    if (!prefix_.empty()) return;
    trial_.failures.push_back(
        fmt::format("frame {}, light {}: {}", step_.frame + since_, step_.light, fault));
  }

  void begin(const Step& step) {
    const bool first_time = !std::exchange(met_[step.light], true);
    step_ = step;
    note("step", 1);
    alarmed_ = judged_ = false;
    // A ball that was not found under the old light either is hidden, or too far off.
    looking_ = is_new() && first_time && had_ball_ ? std::optional(0) : std::nullopt;
  }

  void judge_alarm(const Scene& scene) {
    if (!judged_ && since_ >= kToNotice) {
      judged_ = true;
      require(alarmed_, "noticed", "the step was not noticed in time");
      if (is_new()) {
        require(palette_ >= kKnownLights, "told_apart", "a new light was taken for a known one");
      } else {
        require(palette_ == step_.light, "right", fmt::format("it uses palette {}", palette_));
      }
    }
    palette_ = scene.light.palette;
    if (std::ranges::count(scene.events, "light_changed") +
            std::ranges::count(scene.events, "light_switched") ==
        0) {
      return;
    }
    if (!std::exchange(alarmed_, true)) return note("delay", since_ + 1);
    if (!std::exchange(false_alarm_, true)) blame("a false alarm");
  }

  void judge_ball(const Scene& scene, const Truth& truth) {
    const std::optional<bool> found = finds(field_, truth, scene.objects, field_.movables[0].name);
    had_ball_ = found.value_or(false);
    if (!found) return;
    if (since_ > kToFindBall) note(is_new() ? "ball_new" : "ball_known", *found);
    if (!looking_) return;
    ++*looking_;
    // A lucky sighting with the old table does not count.
    if (!*found || (!alarmed_ && since_ < kToNotice)) return;
    note("ball_delay", *looking_);
    require(*looking_ <= kToFindBall, "ball_again",
            fmt::format("the ball was in view for {} frames before it was found", *looking_));
    looking_.reset();
  }

  Field field_;
  std::string prefix_;
  Trial& trial_;
  std::array<Score, 2> scores_;  // Under known light, and new.
  std::array<bool, 9> met_{};
  Step step_;
  int since_ = 0;
  int palette_ = 0;
  bool alarmed_ = true;
  bool judged_ = true;
  bool false_alarm_ = false;
  bool had_ball_ = false;
  std::optional<int> looking_;  // Frames that have shown the ball since a light never seen came on.
};

Result<> play(Chase& chase, Trial& trial) {
  Chance& chance = chase.chance();
  const std::vector<Dimmer> lights = draw_lights(chance);
  const Result<Profile> profile = chase.calibrate(std::span(lights).first(kKnownLights));
  if (!profile) return fail(profile.error());
  std::array referees{Referee(*profile, LightMethod::kFloor, "", trial),
                      Referee(*profile, LightMethod::kPublished, "published_", trial),
                      Referee(*profile, LightMethod::kOff, "one_table_", trial)};

  // Frames that are on their way still show the step before.
  std::array<Step, 2> steps{};
  chase.set_light(lights[0]);
  for (int next = chance.count(240, 360); chase.cycles() < kCycles;) {
    if (chase.cycles() == next && next < kCycles - 60) {
      steps = {steps[1], {next, (steps[1].light + chance.count(1, 8)) % 9}};
      chase.set_light(lights[steps[1].light]);
      next += chance.count(240, 360);
    }
    const auto frame = chase.cycle();
    if (!frame) return fail(frame.error());
    if (!*frame) continue;
    const Step& step = steps[chase.shot().number >= steps[1].frame ? 1 : 0];
    for (Referee& referee : referees) {
      const Result<const Scene*> scene = referee.judge(**frame, chase.shot(), step);
      if (!scene) return fail(scene.error());
      if (&referee == referees.data()) chase.film(**frame, referee.vision, **scene, *profile);
    }
  }
  for (Referee& referee : referees) referee.close();
  return {};
}

}  // namespace

Scenario light_change_scenario() {
  return {"light-change", "A robot chases a ball for a minute while the light steps about",
          kLightChangeFigures,
          [](const TrialOptions& options) { return run_chase(options, play); }};
}

}  // namespace ocellus::sim
