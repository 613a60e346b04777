#include "ocellus/vision/patch.hpp"

#include <gtest/gtest.h>

#include "canvas.hpp"
#include "ocellus/core/random.hpp"

namespace ocellus::test {
namespace {

Patch patch_of(const Canvas& canvas) {
  BlobFinder finder;
  finder.find(canvas.labels, 1);
  Patch patch;
  for (const Run& run : finder.runs()) patch.add(run);
  return patch;
}

TEST(Patch, RecoversDrawnEllipses) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const double angle = random.uniform(0, 3.14);
    const double minor = random.uniform(8, 40);
    const double major = minor * random.uniform(1.5, 4);
    const Vec2 axis{std::cos(angle), std::sin(angle)};
    const Vec2 centre{random.uniform(200, 440), random.uniform(200, 280)};
    const Patch patch = patch_of(Canvas().fill(kBall, [&](double x, double y) {
      return norm(Vec2{dot(Vec2{x, y} - centre, axis) / major,
                       cross(Vec2{x, y} - centre, axis) / minor}) <= 1;
    }));
    const Ellipse ellipse = patch.ellipse();
    EXPECT_LT(norm(ellipse.centre - centre), 0.3);
    EXPECT_NEAR(std::abs(dot(ellipse.major, axis)), major, 0.5);
    EXPECT_NEAR(norm(ellipse.minor), minor, 0.5);
    EXPECT_NEAR(patch.extent(axis), 2 * major, 0.1 * major + 1);
  }
}

TEST(Patch, TwoTakenAsOneEqualTheirPixelsTakenTogether) {
  const Box left{10, 20, 30, 50};
  const Box right{41, 25, 90, 40};
  Patch both = patch_of(Canvas().box(kBall, left));
  const Patch other = patch_of(Canvas().box(kBall, right));
  EXPECT_DOUBLE_EQ(both.gap_to(other), 10);
  both.add(other);
  const Patch whole = patch_of(Canvas().box(kBall, left).box(kBall, right));
  EXPECT_EQ(both.box(), (Box{10, 20, 90, 50}));
  EXPECT_EQ(both.area(), 21 * 31 + 50 * 16);
  EXPECT_LT(norm(both.ellipse().major - whole.ellipse().major), 1e-9);
}

}  // namespace
}  // namespace ocellus::test
