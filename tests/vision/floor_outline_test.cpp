#include <gtest/gtest.h>

#include "canvas.hpp"
#include "ocellus/core/random.hpp"

namespace ocellus::test {
namespace {

constexpr Vec2 kMiddle{320, 240};

TEST(FloorOutline, FitsADiscAndClosesOverWhatStandsOnIt) {
  const FloorOutline outline = Canvas()
                                   .disc(kFloor, kMiddle, 180)
                                   .disc(kUnknown, kMiddle, 50)
                                   .box(kWall, {380, 225, 639, 255})
                                   .outline(View::kMirror);
  EXPECT_NEAR(outline.radius(), 180, 8);
  EXPECT_LT(outline.bearing({470, 240}).beyond, 0);
  EXPECT_NEAR(outline.bearing({320, 20}).beyond, 40, 8);
  EXPECT_LT(outline.up_at({120, 240}).x, -0.95);
}

TEST(FloorOutline, CrossesAWideLineButNotAWall) {
  EXPECT_NEAR(Canvas::forward()
                  .box(kLine, {0, 260, 639, 300})
                  .outline(View::kForward)
                  .bearing({320, 200})
                  .beyond,
              0, 8);
  EXPECT_NEAR(Canvas::forward()
                  .box(kFloor, {0, 0, 639, 119})
                  .outline(View::kForward)
                  .bearing({320, 100})
                  .beyond,
              100, 8);
}

TEST(FloorOutline, IgnoresASleeveOfTheFloorsColour) {
  const FloorOutline outline =
      Canvas::forward().box(kFloor, {300, 60, 317, 199}).outline(View::kForward);
  EXPECT_GT(outline.bearing({308, 100}).beyond, 80);
}

TEST(FloorOutline, UpFollowsACameraThatIsUpsideDown) {
  EXPECT_GT(Canvas().box(kFloor, {0, 0, 639, 280}).outline(View::kForward).up_at({100, 300}).y,
            0.99);
}

TEST(FloorOutline, IsEmptyWithNoFloor) {
  const FloorOutline outline = Canvas().box(kLine, {0, 0, 639, 479}).outline(View::kForward);
  EXPECT_TRUE(outline.empty());
  EXPECT_EQ(outline.row_span(10, 5), std::pair(0, 0));
}

TEST(FloorOutline, RowSpansAgreeWithBearings) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Canvas canvas;
    for (int i = 0; i < 3; ++i)
      canvas.disc(kFloor, {random.uniform(0, 640), random.uniform(0, 480)},
                  random.uniform(60, 200));
    const FloorOutline outline = canvas.outline(View::kMirror);
    const double margin = random.uniform(-10, 30);
    for (int i = 0; i < 200; ++i) {
      const int x = static_cast<int>(random.below(640));
      const int y = static_cast<int>(random.below(480));
      const auto [begin, end] = outline.row_span(y, margin);
      ASSERT_EQ(x >= begin && x < end, outline.bearing({1.0 * x, 1.0 * y}).beyond <= margin);
    }
  }
}

}  // namespace
}  // namespace ocellus::test
