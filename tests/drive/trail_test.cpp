#include "ocellus/drive/trail.hpp"

#include <gtest/gtest.h>

namespace ocellus {
namespace {

const Chassis kChassis{Kinematics::differential(0.2), 0.1, 2, 0.001};

TEST(Trail, InterpolatesAcrossTheGyrosSeam) {
  Trail trail(kChassis);
  EXPECT_FALSE(trail.at(0));
  trail.add({1, {0, 0}, 3.1});
  trail.add({2, {400, 400}, -3.1});
  trail.add({1.5, {9, 9}, 0});
  EXPECT_FALSE(trail.at(0.9));
  EXPECT_NEAR(trail.at(1.25)->odometry.position.x, 0.1, 1e-9);
  EXPECT_NEAR(std::abs(*trail.at(1.5)->gyro), std::numbers::pi, 1e-9);
  EXPECT_NEAR(trail.at(9)->odometry.position.x, 0.4, 1e-9);
}

TEST(Trail, BringsALatePoseForward) {
  Trail trail(kChassis);
  for (std::uint32_t i = 0; i <= 2000; ++i) trail.add({i / 100.0, {10 * i, 10 * i}, i * 0.001});
  const Pose now = trail.brought_forward({{1, 2}, std::numbers::pi / 2}, 19.8);
  EXPECT_LT(norm(now.position - Vec2{1, 2.2}), 1e-9);
  EXPECT_NEAR(now.heading, std::numbers::pi / 2 + 0.02, 1e-9);
  EXPECT_FALSE(trail.at(1));
}

}  // namespace
}  // namespace ocellus
