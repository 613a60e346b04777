#include <algorithm>
#include <array>

#include "../props.hpp"
#include "ocellus/drive/go_to_pose.hpp"
#include "ocellus/robot/player.hpp"
#include "scenarios.hpp"
#include "tour_exam.hpp"
#include "touring.hpp"

namespace ocellus::sim {
namespace {

constexpr int kFramesInPlay = 2;  // To a cycle.
constexpr double kLongestToNotice = 30;
constexpr double kLongestToRecover = 300;
constexpr double kLongestToPlayOn = 15;

constexpr auto kTourAgainFigures = std::to_array<Figure>({
    {"stopped_for_a_tour", Statistic::kMean, "noticed"},
    {"of_those_on_visions_word", Statistic::kMean, "told"},
    {"median_s_to_stop", Statistic::kMedian, "to_stop"},
    {"median_s_to_recover", Statistic::kMedian, "to_recover"},
    {"played_on", Statistic::kMean, "played_on"},
    {"all_colors_learned", Statistic::kMean, "all_learned"},
    {"changed_during_the_tour", Statistic::kSum, "changed_again"},
    {"segmentation", Statistic::kMean, "segmentation"},
    {"mean_pose_error_m", Statistic::kMean, "position"},
    {"contacts", Statistic::kSum, "contacts"},
});

/// Lamps with a few narrow bands, at their worst. What a paint gave back as one primary now comes
/// as the next, and each paint shifts in its own way besides. Each lamp has its own cast.
World under_strange_light(World world, Chance& chance) {
  const auto cast = [&](double most) {
    return Color{1 + chance.within(most), 1 + chance.within(most), 1 + chance.within(most)};
  };
  for (Color& paint : world.paints) paint = cast(0.15) * Color{paint.y, paint.z, paint.x};
  for (Solid& solid : world.scenery) {
    Material& material = solid.material;
    if (material.label != kUnknown) material.color = world.paints[material.label];
  }
  for (Lamp& lamp : world.lighting.lamps) lamp.power = cast(0.2) * lamp.power;
  return world;
}

/// One trial. In play the robot drives from one place to another, and turns round while it is lost.
class TourAgain {
 public:
  TourAgain(const TrialOptions& options, Trial& trial)
      : options_(options),
        trial_(trial),
        chance_(options.seed, kScenarioStream),
        venue_(draw_venue(Layout::kLab, options, chance_)),
        simulator_(venue_.world, {.seed = chance_.bits(), .robot = venue_.start}, venue_.physique,
                   {.executor = options.executor, .on_frame = options.on_frame}),
        controller_(venue_.physique.chassis, {.speed = 0.3, .spin = 1.5}) {}

  Result<> run() {
    const Result<TourResult> first =
        make_tour(venue_, simulator_, Planner::kWholeTour, options_, now_);
    if (!first) return fail(first.error());
    Player player(simulator_.body(), first->profile,
                  {{.executor = options_.executor}, {.executor = options_.executor}});
    player.place(simulator_.moment().robot);
    const Result<> done = recover(player);
    note("contacts", simulator_.contacts());
    return done.and_then(
        [&] { return examine(player.profile(), simulator_, now_, chance_, trial_); });
  }

 private:
  void note(const std::string& samples, double value) { trial_.samples[samples].push_back(value); }

  Result<> recover(Player& player) {
    const auto never = [] { return false; };
    const auto touring = [&] { return player.is_touring(); };
    const auto playing = [&] { return !player.is_touring(); };
    if (Result<> played = play(player, chance_.uniform(4, 8), never); !played) return played;
    if (touring()) return fail("failed", "it stopped for a tour before the light had changed");

    const double changed_at = now_;
    simulator_.set_world(under_strange_light(simulator_.world(), chance_));
    if (Result<> played = play(player, kLongestToNotice, touring); !played) return played;
    note("noticed", touring());
    if (!touring()) {
      return fail("failed", "it made no tour, and holds the light to be {}", name_of(light_));
    }
    note("told", player.scene()->light.status == LightStatus::kFailed);
    note("to_stop", now_ - changed_at);

    if (chance_.happens(0.25)) {
      if (Result<> played = play(player, chance_.uniform(3, 20), playing); !played) return played;
      note("changed_again", touring());
      if (touring()) simulator_.set_world(under_strange_light(simulator_.world(), chance_));
    }
    if (Result<> played = play(player, kLongestToRecover, playing); !played) return played;
    if (touring()) return fail("failed", "its tour did not end");
    note("to_recover", now_ - changed_at);

    arrivals_ = 0;
    goal_.reset();
    Result<> played = play(player, kLongestToPlayOn, [&] { return arrivals_ > 0; });
    note("played_on", arrivals_ > 0);
    if (played && arrivals_ == 0) return fail("failed", "it reached no place after its tour");
    return played;
  }

  Result<> play(Player& player, double seconds, FunctionRef<bool()> until) {
    const auto strategy = [&](const Scene& scene, const std::optional<Pose>& pose) {
      light_ = scene.light.status;
      return roam(pose);
    };
    for (const double end = now_ + seconds; now_ < end && !until();) {
      const int frames = player.is_touring() ? kFramesPerCycle : kFramesInPlay;
      now_ += frames / kFrameRate;
      if (Result<> cycled = player.cycle(now_, strategy); !cycled) return cycled;
      if (options_.film) {
        const Profile profile = player.profile();
        film(simulator_, profile, profile.palette, std::nullopt, frames, options_);
      }
    }
    return {};
  }

  Twist roam(const std::optional<Pose>& pose) {
    constexpr double kCycle = kFramesInPlay / kFrameRate;
    constexpr double kNear = 0.1;
    if (!pose) return controller_.steer({}, {{}, 1}, kCycle);
    if (goal_ && norm(*goal_ - pose->position) < kNear) {
      arrivals_ += norm(*goal_ - simulator_.moment().robot.position) < 3 * kNear ? 1 : 0;
      goal_.reset();
    }
    if (!goal_) goal_ = draw_goal();
    const Vec2 way = pose->to_robot(*goal_);
    return controller_.steer({}, {std::abs(angle_of(way)) < 0.4 ? way : Vec2{}, angle_of(way)},
                             kCycle);
  }

  /// Nothing in play plans a route, so the way there is kept free, as far as the start allows.
  Vec2 draw_goal() {
    const World& world = simulator_.world();
    const Vec2 here = simulator_.moment().robot.position;
    const auto merit = [&](Vec2 goal) {
      double room = 1.6 * world.robot_radius;
      for (const Landmark& landmark : world.field.landmarks) {
        room = std::min(
            room, gap_between({here + 0.1 * (goal - here), goal}, {landmark.from, landmark.to}));
      }
      return 10 * room - std::abs(norm(goal - here) - 1);
    };
    std::array<Vec2, 60> goals;
    std::ranges::generate(goals, [&] { return draw_free_place(world, chance_); });
    return std::ranges::max(goals, {}, merit);
  }

  const TrialOptions& options_;
  Trial& trial_;
  Chance chance_;
  Venue venue_;
  Simulator simulator_;
  GoToPose controller_;

  double now_ = 0;
  std::optional<Vec2> goal_;
  int arrivals_ = 0;
  LightStatus light_ = LightStatus::kKnown;
};

}  // namespace

Scenario tour_again_scenario() {
  return {"tour-again", "The light turns too strange to relearn in play, so it makes a new tour",
          kTourAgainFigures, [](const TrialOptions& options) {
            return trial_of([&](Trial& trial) { return TourAgain(options, trial).run(); });
          }};
}

}  // namespace ocellus::sim
