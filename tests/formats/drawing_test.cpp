#include <gtest/gtest.h>

#include "formats/made_calibration.hpp"
#include "ocellus/formats/overlay.hpp"

namespace ocellus {
namespace {

constexpr Rgb kGrey{150, 150, 150};

TEST(Overlay, TintsDimsOutlinesAndBoxes) {
  const Profile profile = made_profile(1);
  const RgbImage frame({720, 540}, kGrey);
  LabelImage labels(frame.size(), profile.field.floor.color);
  labels(5, 5) = kUnknown;
  const Label orange = profile.field.label_of("orange").value();
  const Scene scene{.objects = {{"ball", orange, {320, 320}, {300, 300, 340, 340}}},
                    .floor_outline = {{20, 20}, {700, 20}, {20, 500}}};
  const RgbImage overlay = draw_overlay(view_of(frame), labels, scene, profile);

  const Rgb floor = overlay(600, 500);
  EXPECT_GT(floor.g, floor.r + 30);
  EXPECT_LT(overlay(5, 5).g, 100);
  EXPECT_GT(overlay(20, 200).b, floor.b + 30) << "the outline's closing edge";
  EXPECT_EQ(overlay(295, 320), label_colors(profile)[orange]) << "the box";
  EXPECT_EQ(overlay(320, 320), floor) << "the object itself stays in view";
  EXPECT_EQ(overlay(320, 288), label_colors(profile)[orange]) << "the tag above";
}

TEST(Overlay, StaysWithinAnyFrame) {
  Profile profile = made_calibration().profile;
  Random random(5);
  for (int trial = 0; trial < 40; ++trial) {
    const auto side = [&] { return 1 + static_cast<int>(random.below(60)); };
    const RgbImage frame({side(), side()}, kGrey);
    profile.camera.size = frame.size();
    const Pose pose{{random.normal(0, 1), random.normal(0, 1)}, random.normal(0, 9)};
    const Scene scene{
        .objects = {{"abcdefghijklmnopqrstuvwxyz_-0123456789", 1, {}, {0, 0, side(), side()}}},
        .floor_outline = {{-500, 3}, {random.normal(0, 99), random.normal(0, 99)}, {9, 900}},
        .localisation = {.candidates = std::vector(trial % 2, pose)}};
    EXPECT_EQ(draw_overlay(view_of(frame), LabelImage(frame.size()), scene, profile).size(),
              frame.size());
  }
}

TEST(Overlay, ShrinksByAveraging) {
  RgbImage image({5, 2}, {10, 20, 30});
  image(3, 1) = {50, 20, 70};
  const RgbImage small = shrink_to_width(image, 3);
  ASSERT_EQ(small.size(), (Size{2, 1}));
  EXPECT_EQ(small(1, 0), (Rgb{20, 20, 40}));
  EXPECT_EQ(shrink_to_width(image, 5), image);
}

/// Draws on plain floor, with `made_calibration`'s 4 pixels to a centimetre.
class OverlayWithGeometry : public ::testing::Test {
 protected:
  void SetUp() override {
    profile.field.lines->segments = {{{1.3, -0.5}, {1.3, 0.5}}};
    profile.field.lines->arcs = {};
  }

  [[nodiscard]] RgbImage drawn() const {
    const RgbImage frame(profile.camera.size, kGrey);
    return draw_overlay(view_of(frame), LabelImage(frame.size(), profile.field.floor.color), scene,
                        profile);
  }

  /// How many pixels in a box are not plain floor.
  [[nodiscard]] int marked(const Box& box) const {
    const RgbImage image = drawn();
    int count = 0;
    for (int y = box.top; y <= box.bottom; ++y) {
      for (int x = box.left; x <= box.right; ++x) count += image(x, y) != image(639, 479);
    }
    return count;
  }

  Profile profile = made_calibration().profile;
  Scene scene;
};

TEST_F(OverlayWithGeometry, DrawsTheFieldThinlyAtThePose) {
  // The line is 30 cm ahead, and runs from 60 cm on the right to 40 cm on the left.
  scene.localisation = {PoseStatus::kSeen, Pose{{1, 0.1}, 0}};
  EXPECT_EQ(marked({80, 120, 480, 120}), 401);
  EXPECT_EQ(marked({484, 100, 639, 140}), 0);
  EXPECT_EQ(marked({0, 100, 639, 118}) + marked({0, 122, 639, 140}), 0);

  // After a quarter turn to the left, it is 30 cm to the right.
  scene.localisation.pose->heading = std::numbers::pi / 2;
  EXPECT_EQ(marked({200, 80, 200, 470}), 391);
}

TEST_F(OverlayWithGeometry, BreaksLinesAtTheMaskAndDashesThemWhenAmbiguous) {
  scene.localisation = {PoseStatus::kSeen, Pose{{1, 0.1}, 0}};
  for (int x = 200; x < 240; ++x) profile.camera.hidden(x, 120) = 1;
  EXPECT_EQ(marked({202, 120, 237, 120}), 0);
  EXPECT_EQ(marked({250, 120, 449, 120}), 200);

  scene.localisation = {.status = PoseStatus::kAmbiguous, .candidates = {{{1, 0.1}, 0}, {}}};
  EXPECT_NEAR(marked({250, 120, 449, 120}), 125, 30);
  scene.localisation = {};
  EXPECT_EQ(marked({0, 100, 639, 140}), 0);
  EXPECT_GT(marked({0, 0, 100, 30}), 1000) << "the status is still given";
}

TEST_F(OverlayWithGeometry, AnOverheadCameraNeedsNoPose) {
  profile.camera.view = View::kOverhead;
  profile.camera.placement->mounting.position = {1, 0.1, 0.5};
  EXPECT_EQ(marked({80, 120, 480, 120}), 401);
  EXPECT_EQ(marked({0, 0, 100, 30}), 0);
}

TEST_F(OverlayWithGeometry, MarksLeftWhereTheCameraHasIt) {
  const Box on_the_right{105, 435, 120, 455};
  EXPECT_GT(marked(on_the_right), 200);
  profile.camera.flipped = true;
  profile.camera.placement->mounting = assumed_mounting(profile.camera);
  EXPECT_EQ(marked(on_the_right), 0);
}

TEST_F(OverlayWithGeometry, DashesObstaclesAndTagsPositions) {
  const Box edge{296, 310, 296, 389};
  const Box high_above{300, 255, 400, 265};
  scene.objects = {{"ball", 4, {350, 350}, {300, 300, 400, 400}}};
  const RgbImage ball = drawn();
  EXPECT_EQ(marked(high_above), 0);
  scene.objects[0].position = Vec2{-0.27, 0.07};
  EXPECT_GT(marked(high_above), 300) << "a second line of text";

  scene.objects[0].kind = "obstacle";
  scene.objects[0].color = kUnknown;
  const RgbImage obstacle = drawn();
  int inked = 0;
  for (int y = edge.top; y <= edge.bottom; ++y) {
    EXPECT_EQ(ball(edge.left, y), ball(edge.left, edge.top));
    inked += obstacle(edge.left, y).b > 200;
  }
  EXPECT_NEAR(inked, edge.height() / 2.0, 15);
}

}  // namespace
}  // namespace ocellus
