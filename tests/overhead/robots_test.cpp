// Tags that are painted here, with nothing of the renderer or of the library's own patterns.

#include <gmock/gmock.h>

#include "formats/refusal.hpp"
#include "ocellus/core/numbers.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/vision/field_merge.hpp"
#include "support/allocations.hpp"
#include "support/from_above.hpp"

namespace ocellus::test {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr Rgb kTop{25, 25, 28};
constexpr Rgb kBall{240, 110, 30};
constexpr Rgb kYellow{235, 220, 70};
constexpr Rgb kBlue{50, 90, 220};
constexpr Rgb kGreen{110, 230, 90};
constexpr Rgb kPink{240, 110, 200};
constexpr Rgb kRed{215, 35, 45};
constexpr Rgb kSkin{170, 125, 100};

class Painted : public testing::Test {
 protected:
  Painted(Field described, Rgb floor, double pixels_a_metre)
      : field(std::move(described)), metre(pixels_a_metre), bare({400, 300}, {120, 110, 95}) {
    frame = bare;
    paint({{200, 150}}, floor, 2,
          [&](Vec2 at) { return std::abs(at.x) < 185 / metre && std::abs(at.y) < 145 / metre; });
    paint({{200, 150}}, {225, 225, 225}, 2, [&](Vec2 at) {
      return std::abs(at.x + 170 / metre) < 1.5 / metre && std::abs(at.y) < 145 / metre;
    });
    bare = frame;
    add_ball({365, 275});
  }

  // The robot's position is in pixels, and `covers` is asked in its own frame, in metres.
  void paint(const Pose& robot, Rgb color, double reach, FunctionRef<bool(Vec2)> covers) {
    const Vec2 back = towards(-robot.heading);
    for (int y = 0; y < frame.height(); ++y) {
      for (int x = 0; x < frame.width(); ++x) {
        const Vec2 away{x - robot.position.x, robot.position.y - y};
        if (std::abs(away.x) + std::abs(away.y) > 1.5 * reach * metre) continue;
        int share = 0;
        for (const Vec2 part :
             {Vec2{-0.375, -0.125}, {0.125, -0.375}, {0.375, 0.125}, {-0.125, 0.375}}) {
          share += covers(turned(away + part, back) / metre) ? 1 : 0;
        }
        for (std::uint8_t Rgb::* channel : {&Rgb::r, &Rgb::g, &Rgb::b}) {
          frame(x, y).*channel = (frame(x, y).*channel * (4 - share) + color.*channel * share) / 4;
        }
      }
    }
  }

  void disc(const Pose& robot, Vec2 centre, double radius, Rgb color) {
    paint(robot, color, 0.1, [&](Vec2 at) { return norm(at - centre) < radius; });
  }

  void square(const Pose& robot, Vec2 centre, Vec2 size, Rgb color) {
    paint(robot, color, 0.1, [&](Vec2 at) {
      return std::abs(at.x - centre.x) < size.x / 2 && std::abs(at.y - centre.y) < size.y / 2;
    });
  }

  void add_ball(Vec2 pixel) { disc({pixel}, {}, 0.0215, kBall); }

  void learn(const CalibrationOptions& options = {}) {
    profile = calibrate_colors(field, {&frame, 1}, options).value().profile;
    vision = std::make_unique<Vision>(profile, VisionOptions{.light_method = LightMethod::kOff});
  }

  std::vector<SeenObject> look() {
    time += 1 / 60.0;
    return vision->process(view_of(frame), time).value()->objects;
  }

  std::vector<SeenObject> robots() {
    std::vector<SeenObject> objects = look();
    std::erase_if(objects, [](const SeenObject& object) { return !is_robot(object.kind); });
    return objects;
  }

  void expect_robot(const std::vector<SeenObject>& seen, const Pose& robot, std::string_view kind,
                    std::optional<int> id, double degrees = 1.5) {
    const auto found = std::ranges::find_if(
        seen, [&](const SeenObject& each) { return norm(each.pixel - robot.position) < 1; });
    ASSERT_NE(found, seen.end()) << kind << ' ' << id.value_or(-1);
    EXPECT_EQ(found->kind, kind);
    EXPECT_EQ(found->id, id);
    EXPECT_NEAR(wrapped(found->heading.value_or(9) - robot.heading), 0, degrees * kDegree);
  }

  Field field;
  double metre;
  RgbImage bare;
  RgbImage frame;
  Profile profile;
  std::unique_ptr<Vision> vision;
  double time = 0;
};

class SmallSize : public Painted {
 protected:
  // As the league's sheet of patterns shows them: clockwise from the front left dot.
  static constexpr std::array<std::string_view, 16> kDots{
      "PPPG", "GPPG", "GGPG", "PGPG", "PPGP", "GPGP", "GGGP", "PGGP",
      "GGGG", "PPPP", "PPGG", "GGPP", "GPGG", "GPPP", "PGGG", "PGPP"};
  static constexpr std::array<Vec2, 4> kPlaces{
      {{0.035, 0.0548}, {0.035, -0.0548}, {-0.0548, -0.035}, {-0.0548, 0.035}}};

  SmallSize() : Painted(preset_field("ssl-b").value(), {35, 95, 60}, 160) {
    for (int id = 0; id < 16; ++id) add_robot(place_of(id), id % 2 == 0 ? kBlue : kYellow, id);
    learn();
  }

  static Pose place_of(int id) {
    const int row = id / 4;
    return {{80.3 + 70.1 * (id % 4), 45.6 + 65.2 * row}, 0.4 * id};
  }

  void add_robot(const Pose& robot, Rgb team, int id) {
    paint(robot, kTop, 0.1, [](Vec2 at) { return norm(at) < 0.09 && at.x < 0.07; });
    disc(robot, {}, 0.025, team);
    for (int dot = 0; dot < 4; ++dot) {
      disc(robot, kPlaces[dot], 0.02, kDots[id][dot] == 'P' ? kPink : kGreen);
    }
  }
};

TEST_F(SmallSize, ReadsAllSixteenPatterns) {
  const std::vector<SeenObject> seen = robots();
  EXPECT_THAT(seen, SizeIs(16));
  for (int id = 0; id < 16; ++id) expect_robot(seen, place_of(id), kRobotKinds[id % 2], id);
}

TEST_F(SmallSize, ReadsAMirrorImageIfToldSo) {
  for (int y = 0; y < frame.height(); ++y) std::reverse(frame.row(y), frame.row(y) + frame.width());
  learn({.flipped = true});
  for (const SeenObject& robot : robots()) {
    EXPECT_NEAR(399 - robot.pixel.x, place_of(robot.id.value_or(-1)).position.x, 1);
    EXPECT_NEAR(robot.pixel.y, place_of(robot.id.value_or(-1)).position.y, 1);
  }
  EXPECT_THAT(robots(), SizeIs(16));
}

TEST_F(SmallSize, AHiddenDotGivesNoIdUnlessTheRobotWasFollowed) {
  const Pose robot{{150, 170}, 1};
  for (const Vec2 dot : kPlaces) {
    time += 10;
    for (const std::optional<int> id : {std::optional<int>(), std::optional(5)}) {
      frame = bare;
      add_robot(robot, kBlue, 5);
      if (id) look();
      disc(robot, 1.2 * dot, 0.035, kSkin);
      expect_robot(robots(), robot, "robot_blue", id, 3);
    }
  }
}

TEST_F(SmallSize, ReadsDotsThatTheTableTakesForCarpet) {
  for (int turn = 0; turn < 8; ++turn) {
    const Pose robot{{150, 170}, 0.8 * turn};
    time += 10;
    frame = bare;
    add_robot(robot, kBlue, 8);
    constexpr Rgb kShaded{42, 105, 52};
    ASSERT_NE(profile.palette.table[kShaded], field.label_of("green"));
    for (const Vec2 dot : kPlaces) disc(robot, dot, 0.021, kShaded);
    expect_robot(robots(), robot, "robot_blue", 8);
  }
}

TEST_F(SmallSize, AMovingRobotKeepsItsIdWhileADotIsMisreadButNotForEver) {
  time += 10;
  std::optional<int> track;
  for (int i = 0; i < 45; ++i) {
    const Pose robot{{60.0 + 6 * i, 150}, 0.1 * i};
    frame = bare;
    add_robot(robot, kYellow, i < 20 ? 0 : 1);
    const std::vector<SeenObject> seen = robots();
    ASSERT_THAT(seen, SizeIs(1));
    EXPECT_EQ(seen[0].id, i < 39   ? std::optional(0)
                          : i > 39 ? std::optional(1)
                                   : std::nullopt)
        << i;
    EXPECT_EQ(seen[0].track, track.value_or(seen[0].track));
    track = seen[0].track;
  }
}

TEST_F(SmallSize, AnotherRobotDoesNotInheritAnId) {
  for (int i = 0; i < 10; ++i) look();
  frame = bare;
  const Pose beside{place_of(0).position + Vec2{30, 0}, 0};
  add_robot(beside, kBlue, 1);
  expect_robot(robots(), beside, "robot_blue", 1);
}

TEST_F(SmallSize, ARobotThatTurnsUpWithADotHiddenIsTheOnlyOneMissingThatFits) {
  const Pose carried{{330, 200}, 2};
  for (const bool twin_is_missing : {false, true}) {
    time += 10;
    frame = bare;
    add_robot(place_of(0), kBlue, 0);
    add_robot(place_of(1), kBlue, 1);  // It differs only in the front left dot.
    look();
    frame = bare;
    if (!twin_is_missing) add_robot(place_of(1), kBlue, 1);
    add_robot(carried, kBlue, 0);
    disc(carried, kPlaces[0], 0.025, kTop);
    expect_robot(robots(), carried, "robot_blue",
                 twin_is_missing ? std::nullopt : std::optional(0));
  }
}

TEST_F(SmallSize, FindsTheBallInADribbler) {
  for (int turn = 0; turn < 8; ++turn) {
    const Pose robot{{200, 150}, 0.8 * turn};
    frame = bare;
    add_robot(robot, turn % 2 == 0 ? kBlue : kYellow, 8 + turn);
    disc(robot, {0.0915, 0}, 0.0215, kBall);
    time += 10;
    const std::vector<SeenObject> seen = look();
    ASSERT_THAT(seen, SizeIs(2)) << turn;
    EXPECT_EQ(seen[0].kind, "ball");
    EXPECT_EQ(seen[1].id, 8 + turn);
  }
}

TEST_F(SmallSize, ConfettiGetsNoId) {
  Random random(1);
  for (int trial = 0; trial < 10; ++trial) {
    frame = bare;
    for (int i = 0; i < 150; ++i) {
      disc({{random.uniform(40, 380), random.uniform(10, 290)}}, {}, random.uniform(0.01, 0.03),
           std::array{kBlue, kYellow, kPink, kGreen}[i % 4]);
    }
    time += 10;
    for (const SeenObject& robot : robots()) EXPECT_EQ(robot.id, std::nullopt) << trial;
  }
}

TEST_F(SmallSize, AllocatesNothingOnceWarm) {
  look();
  const std::size_t before = allocations();
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(vision->process(view_of(frame), time + i));
  EXPECT_EQ(allocations(), before);
}

class VerySmallSize : public Painted {
 protected:
  VerySmallSize() : Painted(preset_field("vsss").value(), {40, 40, 44}, 240) {}

  void add_bar_tag(const Pose& robot, Rgb team, Rgb left, Rgb right, double gap = 0.005) {
    const double side = 0.035 - gap;
    square(robot, {0.0175, 0}, {side, 0.035 + side}, team);
    square(robot, {-0.0175, 0.0175}, {side, side}, left);
    square(robot, {-0.0175, -0.0175}, {side, side}, right);
  }

  void add_diagonal_tag(const Pose& robot, Rgb team, Rgb identity) {
    square(robot, {0.0175, 0.0175}, {0.035, 0.035}, team);
    square(robot, {-0.0175, -0.0175}, {0.035, 0.035}, identity);
  }

  static constexpr std::array<Pose, 3> kAt{{{{90, 70}, 0.3}, {{120, 220}, 2}, {{300, 80}, -1.2}}};
};

TEST_F(VerySmallSize, ReadsTheUsualTagEvenOnRobotsThatTouch) {
  add_bar_tag(kAt[0], kBlue, kRed, kGreen);
  add_bar_tag(kAt[1], kYellow, kGreen, kRed);
  add_bar_tag(kAt[2], kYellow, kPink, kGreen);
  learn();
  const std::array<Pose, 2> nose_to_nose{{{{220, 150}, 0}, {{236.8, 150}, 180 * kDegree}}};
  add_bar_tag(nose_to_nose[0], kBlue, kRed, kPink, 0);
  add_bar_tag(nose_to_nose[1], kBlue, kGreen, kPink, 0);
  const std::vector<SeenObject> seen = robots();
  EXPECT_THAT(seen, SizeIs(5));
  expect_robot(seen, kAt[0], "robot_blue", 0);
  expect_robot(seen, kAt[1], "robot_yellow", 3);
  expect_robot(seen, kAt[2], "robot_yellow", 7);
  expect_robot(seen, nose_to_nose[0], "robot_blue", 1, 3);
  expect_robot(seen, nose_to_nose[1], "robot_blue", 4, 3);
}

TEST_F(VerySmallSize, FindsRobotsOfLayoutsThatAreNotDescribed) {
  add_diagonal_tag(kAt[0], kBlue, kPink);
  add_diagonal_tag(kAt[1], kYellow, kGreen);
  square(kAt[2], {}, {0.05, 0.05}, kYellow);
  learn();
  const std::vector<SeenObject> seen = robots();
  ASSERT_THAT(seen, SizeIs(3));
  expect_robot(seen, {kAt[0].position, kAt[0].heading + 45 * kDegree}, "robot_blue", 0, 3);
  expect_robot(seen, {kAt[1].position, kAt[1].heading + 45 * kDegree}, "robot_yellow", 1, 3);
  EXPECT_LT(norm(seen[2].pixel - kAt[2].position), 1);
  EXPECT_EQ(seen[2].id, std::nullopt);
  EXPECT_EQ(seen[2].heading, std::nullopt);
}

constexpr std::string_view kTeams = R"(teams:
  blue:
    height: 0.06
    tag: [[0.0175, 0.0175, 0.035, 0.035], [-0.0175, -0.0175, 0.035, 0.035]]
    ids: {7: [pink], 12: [green]}
  Yellow:
    tag: [[0, 0, 0.04, 0.04], [0.029, 0.029, 0.017, 0.017], [0.029, -0.029, 0.017, 0.017],
          [-0.029, 0.029, 0.017, 0.017]]
    ids: {1: [pink, green, yellow], 2: [pink, green, green]}
)";

Result<Field> with_teams(std::string_view teams) {
  return parse_field(fmt::format("{}{}", preset_yaml("vsss").value(), teams), "ours.yaml");
}

TEST_F(VerySmallSize, ReadsTagsThatTheFieldDescribes) {
  field = with_teams(kTeams).value();
  add_diagonal_tag(kAt[0], kBlue, kPink);
  add_diagonal_tag(kAt[1], kBlue, kGreen);
  const Pose plain{{250, 200}, 2.5};
  for (const Pose& robot : {kAt[2], plain}) {
    square(robot, {}, {0.075, 0.075}, kYellow);
    square(robot, {0.029, 0.029}, {0.017, 0.017}, kPink);
    square(robot, {0.029, -0.029}, {0.017, 0.017}, kGreen);
  }
  square(kAt[2], {-0.029, 0.029}, {0.017, 0.017}, kGreen);
  learn();
  const std::vector<SeenObject> seen = robots();
  EXPECT_THAT(seen, SizeIs(4));
  expect_robot(seen, kAt[0], "robot_blue", 7);
  expect_robot(seen, kAt[1], "robot_blue", 12);
  expect_robot(seen, kAt[2], "robot_yellow", 2, 3);
  expect_robot(seen, plain, "robot_yellow", 1, 3);
}

TEST(Teams, AreWrittenAsTheyWereRead) {
  const Field field = with_teams(kTeams).value();
  EXPECT_EQ(parse_field(to_yaml(field), "copy").value(), field);
  EXPECT_EQ(teams_of(field)[0].height, 0.06);
  EXPECT_EQ(teams_of(field)[1].height, 0.07);
}

TEST(Teams, MistakesAreNamed) {
  const std::string tag = "tag: [[0.02, 0, 0.03, 0.03], [-0.02, 0, 0.03, 0.03]]";
  for (const auto& [blue, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"height: 70", "in metres"},
           {tag, "'ids' is missing"},
           {tag + ", ids: {0: [pink], 1: [pink]}", "id 0 looks the same"},
           {tag + ", ids: {0: [pink, red]}", "a colour for each patch"},
           {tag + ", ids: {a: [pink]}", "whole number"},
           {tag + ", ids: {0: [pnik]}", "pink"},
           {"tag: [[0, 0, 0.03, 0.03], [0.02, 0, 0.03, 0.03]], ids: {0: [pink]}", "overlaps"},
           {"tag: [[20, 0, 30, 30], [-20, 0, 30, 30]], ids: {0: [pink]}", "in metres"}}) {
    const Result<Field> field = with_teams("teams: {blue: {" + blue + "}}");
    ASSERT_FALSE(field) << blue;
    EXPECT_THAT(field.error().message, says("ours.yaml, line", "teams.blue", cause));
  }
}

class Merge : public testing::Test {
 protected:
  static SeenObject robot(std::optional<int> id, Vec2 position, double heading = 0) {
    return {.kind = "robot_blue",
            .position = position,
            .position_error = 0.01,
            .id = id,
            .heading = heading};
  }

  const std::vector<SeenObject>& merged(double time = 0) {
    left.time = time;
    return merge.merge(std::array<const Scene*, 3>{&left, nullptr, &right}).objects;
  }

  FieldMerge merge{preset_field("ssl-b").value()};
  Scene left;
  Scene right;
};

TEST_F(Merge, ARobotSeenTwiceIsOneAndItsNeighbourAnother) {
  left.objects = {robot(3, {0, 1}, 179 * kDegree), robot(4, {0, 1.18})};
  right.objects = {robot(std::nullopt, {0.05, 1}, -179 * kDegree), robot(5, {0.18, 1.18})};
  right.objects[0].position_error = 0.02;
  const std::vector<SeenObject>& objects = merged();
  ASSERT_THAT(objects, SizeIs(3));
  EXPECT_EQ(objects[0].id, 3);
  EXPECT_NEAR(objects[0].position.value_or(Vec2{}).x, 0.01, 1e-9);
  EXPECT_NEAR(objects[0].heading.value_or(0), 179.4 * kDegree, 1e-3);
}

TEST_F(Merge, CamerasThatDisagreeGiveNoIdAndTheLikelierBall) {
  left.objects = {robot(3, {0, 1}), {.kind = "ball", .position = Vec2{-2, 0}, .confidence = 0.4}};
  right.objects = {robot(2, {0, 1}), {.kind = "ball", .position = Vec2{2, 0}, .confidence = 0.9}};
  const std::vector<SeenObject>& objects = merged();
  ASSERT_THAT(objects, SizeIs(2));
  EXPECT_EQ(objects[0].position, (Vec2{2, 0}));
  EXPECT_EQ(objects[1].id, std::nullopt);
}

TEST_F(Merge, ATrackCrossesFromOneCameraToTheNextWithNoAllocation) {
  left.objects = {robot(3, {-0.1, 0})};
  right.objects.reserve(1);
  const int track = merged()[0].track;
  const std::size_t before = allocations();
  left.objects.clear();
  right.objects.push_back(robot(3, {0.1, 0}));
  const int later = merged(0.1)[0].track;
  EXPECT_EQ(allocations(), before);
  EXPECT_EQ(later, track);
  right.objects.clear();
  EXPECT_THAT(merged(0.2), IsEmpty());
}

}  // namespace
}  // namespace ocellus::test
