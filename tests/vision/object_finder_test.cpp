#include "ocellus/vision/object_finder.hpp"

#include <gmock/gmock.h>

#include "canvas.hpp"
#include "ocellus/field/description.hpp"

namespace ocellus::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

MATCHER_P(is_near, place, "") { return norm(arg - place) < 3; }

const Target kBallTarget{.name = "ball", .color = kBall, .least_angle = 0.014};
const Target kGoalTarget{.name = "goal",
                         .color = kGoal,
                         .shape = Target::Shape::kLandmark,
                         .least_angle = 0.2,
                         .aspect = 6,
                         .at_edge = true,
                         .walled = true};

std::vector<Vec2> convincing(const Canvas& canvas, const Target& target) {
  const FloorOutline outline = canvas.outline(View::kForward);
  const Mask hidden(canvas.labels.size());
  const auto label_at = [&](int x, int y) { return canvas.labels(x, y); };
  BlobFinder blob_finder;
  const std::span<const Blob> blobs = blob_finder.find(canvas.labels, 5);
  ObjectFinder finder({target});
  std::vector<Vec2> centres;
  for (const Candidate& candidate :
       finder.find(blobs, blob_finder.runs(),
                   {View::kForward, outline, hidden, kFloor, kLine, kWall, label_at})) {
    if (candidate.quality >= kConvincing) centres.push_back(candidate.centre);
  }
  return centres;
}

TEST(Balls, AreFoundInTheOpenOnALineAndAtTheWall) {
  for (const Vec2 place : {Vec2{300, 320}, Vec2{100, 400}, Vec2{500, 196}}) {
    EXPECT_THAT(convincing(Canvas::forward().box(kLine, {0, 394, 639, 406}).disc(kBall, place, 14),
                           kBallTarget),
                ElementsAre(is_near(place)));
  }
}

TEST(Balls, AreFoundCutInTwoOrCutOffByTheFrame) {
  EXPECT_THAT(
      convincing(Canvas::forward().disc(kBall, {300, 320}, 20).box(kUnknown, {299, 290, 301, 350}),
                 kBallTarget),
      ElementsAre(is_near(Vec2{300, 320})));
  EXPECT_EQ(convincing(Canvas::forward().disc(kBall, {320, 560}, 130), kBallTarget).size(), 1);
}

TEST(Balls, AreNotCablesShirtsSpecksOrPartsOfRobots) {
  Canvas canvas = Canvas::forward();
  canvas.box(kBall, {50, 300, 250, 306}).disc(kBall, {400, 80}, 20).disc(kBall, {300, 440}, 2.5);
  canvas.box(kUnknown, {450, 240, 590, 380}).disc(kBall, {520, 300}, 12);
  EXPECT_THAT(convincing(canvas, kBallTarget), IsEmpty());
}

TEST(Landmarks, AreOneObjectWithARobotInFront) {
  const Canvas canvas =
      Canvas::forward().box(kGoal, {200, 160, 440, 199}).box(kUnknown, {270, 130, 350, 230});
  EXPECT_THAT(convincing(canvas, kGoalTarget), ElementsAre(is_near(Vec2{320, 180})));
}

TEST(Landmarks, AreNotBehindTheWallNorLyingOnTheFloor) {
  EXPECT_THAT(
      convincing(Canvas::forward().box(kGoal, {200, 60, 440, 119}).box(kGoal, {100, 330, 260, 360}),
                 kGoalTarget),
      IsEmpty());
}

TEST(Landmarks, AnOpenFrameIsCentredInItsMouth) {
  Target frame = kGoalTarget;
  frame.aspect = 2;
  frame.walled = false;
  const Canvas canvas =
      Canvas::forward().box(kGoal, {200, 90, 440, 210}).box(kUnknown, {212, 102, 428, 210});
  EXPECT_THAT(convincing(canvas, frame), ElementsAre(is_near(Vec2{320, 150})));
}

TEST(Landmarks, APostOnTheFloorIsOneButAShirtBehindItsEdgeIsNot) {
  Target goal = kGoalTarget;
  goal.aspect = 2;
  goal.walled = false;
  goal.inset = true;
  const Canvas canvas = Canvas()
                            .box(kFloor, {0, 200, 639, 479})
                            .box(kGoal, {60, 80, 76, 215})
                            .box(kGoal, {450, 130, 500, 188});
  EXPECT_THAT(convincing(canvas, goal), ElementsAre(is_near(Vec2{68, 147.5})));
}

TEST(Targets, AForwardCameraSeesOnlyOneOfTwoGoalsOfAName) {
  const Field field = parse_field(R"(
colors: {field: green, yellow: yellow}
floor: {color: field, size: [7, 5]}
landmarks:
  - {name: goal, color: yellow, from: [3, -1], to: [3, 1], z: [0, 0.8]}
  - {name: goal, color: yellow, from: [-3, -1], to: [-3, 1], z: [0, 0.8]}
)",
                                  "field.yaml")
                          .value();
  EXPECT_EQ(targets_of(field, View::kMirror).at(0).count, 2);
  EXPECT_EQ(targets_of(field, View::kForward).at(0).count, 1);
}

}  // namespace
}  // namespace ocellus::test
