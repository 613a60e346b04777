#include "ocellus/robot/tour.hpp"

#include <gmock/gmock.h>

#include "ocellus/field/description.hpp"
#include "ocellus/robot/player.hpp"
#include "ocellus/sim/score.hpp"
#include "ocellus/sim/simulator.hpp"
#include "support/known_camera.hpp"

namespace ocellus {

inline std::ostream& operator<<(std::ostream& out, const Problem& problem) {
  return out << problem.message;
}

}  // namespace ocellus

namespace ocellus::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double kCycle = 1.0 / 6;

auto is_problem(const std::string& code, const std::string& words = "") {
  return AllOf(testing::Field(&Problem::code, code),
               testing::Field(&Problem::message, HasSubstr(words)));
}

class Touring : public testing::Test {
 protected:
  void enter(const Field& field, View view, sim::Wheels wheels, const Pose& start,
             std::vector<sim::Ball> balls = {}, std::uint64_t seed = 1) {
    world = world_with_known_camera(field, view, seed);
    profile = {field, known_camera(world)};
    told = {start.position + Vec2{0.06, -0.07}, start.heading + 0.12};
    simulator.emplace(world, sim::Moment{.robot = start, .balls = std::move(balls)},
                      sim::draw_physique(wheels, world.robot_radius, seed));
  }
  void enter_the_room() {
    enter(room(), View::kForward, sim::Wheels::kDifferential, {{0.2, 0}, 1});
  }

  [[nodiscard]] sim::Simulator& robot() { return simulator.value(); }

  /// `meddle` is called after each cycle.
  TourResult make_tour(const TourOptions& options = {},
                       const std::function<void(const Tour&)>& meddle = {}) {
    Tour tour = Tour::start(robot().body(), profile, told, options).value();
    for (; !tour.is_over(); now += kCycle) {
      EXPECT_TRUE(tour.cycle(now));
      if (meddle) meddle(tour);
    }
    return tour.result();
  }

  /// Of the palette's table, on the pixels of the field in unrelated frames.
  [[nodiscard]] double worst_recall(const Palette& palette) {
    sim::Score score(world.field);
    for (int i = 0; i < 12; ++i) {
      sim::Moment moment = sim::draw_moment(robot().world(), i);
      moment.others.clear();
      const sim::Rendering seen = sim::render(robot().world(), moment);
      LabelImage labels(seen.frame.size());
      std::ranges::transform(seen.frame.values(), labels.values().begin(),
                             [&](Rgb color) { return palette.table[color]; });
      score.add(seen.truth, labels, {});
    }
    double worst = 1;
    for (const LearnedColor& color : palette.colors)
      worst = std::min(worst, score.recall(color.label));
    return worst;
  }

  void repaint(const std::function<sim::Color(Label, sim::Color)>& change) {
    sim::World changed = robot().world();
    for (int label = 1; label < std::ssize(changed.paints); ++label) {
      changed.paints[label] = change(label, changed.paints[label]);
    }
    for (sim::Solid& solid : changed.scenery) {
      if (solid.material.label != kUnknown)
        solid.material.color = changed.paints[solid.material.label];
    }
    robot().set_world(changed);
  }
  void turn_all_hues() {
    repaint([](Label, sim::Color paint) { return sim::Color{paint.y, paint.z, paint.x}; });
  }

  sim::World world;
  Profile profile;
  Pose told;
  std::optional<sim::Simulator> simulator;
  double now = 0;
};

TEST_F(Touring, EitherPlannerLearnsARoomWithoutTouchingAnything) {
  for (const char* name : {"whole-tour", "greedy"}) {
    now = 0;
    enter_the_room();
    const TourResult result = make_tour({.planner = parse_planner(name).value()});
    EXPECT_THAT(result.problems, IsEmpty()) << name;
    EXPECT_EQ(result.profile.palette.colors.size(), profile.field.colors.size()) << name;
    EXPECT_GT(worst_recall(result.profile.palette), 0.9) << name;
    EXPECT_GT(result.stops, 0) << name;
    EXPECT_EQ(robot().contacts(), 0) << name;
    EXPECT_LT(now, 60) << name;
  }
}

TEST_F(Touring, LearnsAJuniorFieldWithItsLinesAndBallThroughAMirrorOrALens) {
  for (const View view : {View::kMirror, View::kForward}) {
    now = 0;
    enter(preset_field("rcj-2020").value(), view, sim::Wheels::kThreeOmni, {{-0.4, 0.2}, 0.3},
          {{0, {0.45, -0.35}}});
    const TourResult result = make_tour();
    EXPECT_THAT(result.problems, IsEmpty()) << name_of(view);
    EXPECT_GT(worst_recall(result.profile.palette), 0.8) << name_of(view);

    Vision vision(result.profile);
    const sim::Moment moment{.robot = {{0.1, 0}, -0.3}, .balls = {{0, {0.55, -0.1}}}};
    const RgbImage frame = sim::render(world, moment).frame;
    const Scene& scene = *vision.process(view_of(frame), 0).value();
    EXPECT_THAT(scene.objects, Contains(testing::Field(&SeenObject::kind, "ball")))
        << name_of(view);
    EXPECT_LT(norm(scene.pose.value_or(Pose{{9, 9}}).position - moment.robot.position), 0.05)
        << name_of(view);
  }
}

TEST_F(Touring, LearnsAFieldOfLinesAloneAndNamesTheColourThatHasNoPlace) {
  enter(preset_field("msl").value(), View::kMirror, sim::Wheels::kFourOmni, {{-4, 1}, 0},
        {{0, {-3, 1.5}}});
  const TourResult result = make_tour({.speed = 1});
  EXPECT_THAT(result.problems, ElementsAre(is_problem("color_has_no_place", "'black'")));
  EXPECT_GT(worst_recall(result.profile.palette), 0.8);
}

TEST_F(Touring, InventsNoColourForALandmarkThatIsNotThere) {
  enter_the_room();
  profile.field.colors.push_back({"pink", "pink"});
  profile.field.landmarks.push_back({"ghost", 7, {0, -1.1}, {0.4, -1.1}, 0, 0.3});
  const TourResult result = make_tour();
  EXPECT_THAT(result.problems, ElementsAre(is_problem("color_not_found", "'pink'")));
  EXPECT_GT(worst_recall(result.profile.palette), 0.9);
}

TEST_F(Touring, UndoesAColourThatLaterFramesRefuteAndLearnsItAgain) {
  enter_the_room();
  const sim::Color own = world.paints[kRed];
  const auto paint_red_as = [&](sim::Color cover) {
    repaint([&](Label label, sim::Color paint) { return label == kRed ? cover : paint; });
  };
  paint_red_as({0.05F, 0.6F, 0.6F});  // As if someone stood in front of it.
  bool covered = true;
  const TourResult result = make_tour({}, [&](const Tour& tour) {
    if (tour.palette().find(kRed) != nullptr && std::exchange(covered, false)) paint_red_as(own);
  });
  EXPECT_EQ(result.undone, 1);
  EXPECT_THAT(result.problems, IsEmpty());
  EXPECT_GT(worst_recall(result.profile.palette), 0.9);
}

TEST_F(Touring, NamesTwoColoursThatLookAlike) {
  enter_the_room();
  repaint(
      [&](Label label, sim::Color paint) { return label == kPurple ? world.paints[kRed] : paint; });
  EXPECT_THAT(make_tour().problems, Contains(AllOf(is_problem("colors_alike", "'red'"),
                                                   is_problem("colors_alike", "'purple'"))));
}

TEST_F(Touring, EndsAtItsTimeLimitAndSaysSo) {
  enter_the_room();
  EXPECT_THAT(make_tour({.time_limit = 2}).problems, Contains(is_problem("tour_out_of_time")));
  EXPECT_LT(now, 2.5);
}

TEST_F(Touring, RefusesWhatItCannotWorkWith) {
  enter_the_room();
  const auto code_for = [&](const Profile& given, const Pose& pose, const TourOptions& options) {
    const Result<Tour> tour = Tour::start(robot().body(), given, pose, options);
    return tour ? "" : tour.error().code;
  };
  EXPECT_EQ(code_for(profile, {{2.1, 0}}, {}), "bad_pose");
  EXPECT_EQ(code_for(profile, {{}, std::nan("")}, {}), "bad_pose");
  EXPECT_EQ(code_for(profile, {}, {.speed = 0}), "usage");
  Profile lacking = profile;
  lacking.field.floor.size.reset();
  EXPECT_EQ(code_for(lacking, {}, {}), "no_floor_size");
  lacking.camera.placement.reset();
  EXPECT_EQ(code_for(lacking, {}, {}), "no_placement");
}

TEST_F(Touring, APlayerToursAgainUnderAStrangeLightEvenIfThatChangesOnTheWay) {
  enter_the_room();
  const Profile first = make_tour().profile;
  Player player(robot().body(), first);
  player.place(robot().moment().robot);
  int poses = 0;
  const auto play_for = [&](double seconds, const auto& until) {
    const auto turn = [&](const Scene& scene, const std::optional<Pose>&) {
      poses += scene.localisation.status == PoseStatus::kSeen ? 1 : 0;
      return Twist{0, 0, 1};
    };
    for (const double end = now + seconds; now < end && !until();
         now += kCycle / (player.is_touring() ? 1 : 2)) {
      EXPECT_TRUE(player.cycle(now, turn));
    }
  };
  const auto touring = [&] { return player.is_touring(); };
  const auto playing = [&] { return !player.is_touring(); };
  play_for(7, touring);
  ASSERT_TRUE(playing());
  turn_all_hues();
  play_for(20, touring);
  ASSERT_TRUE(touring());
  play_for(6, playing);
  turn_all_hues();
  play_for(100, playing);

  EXPECT_EQ(player.tours(), 1);
  EXPECT_THAT(player.problems(), IsEmpty());
  EXPECT_GT(worst_recall(player.profile().palette), 0.9);
  EXPECT_THAT(player.profile().other_palettes, Contains(first.palette));
  poses = 0;
  play_for(7, touring);
  EXPECT_GT(poses, 10);
}

}  // namespace
}  // namespace ocellus::test
