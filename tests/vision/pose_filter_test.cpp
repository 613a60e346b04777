#include "ocellus/vision/pose_filter.hpp"

#include <gtest/gtest.h>

namespace ocellus {
namespace {

TEST(PoseFilter, LearnsHowTheWheelsSlipAndForgetsItInAnotherDirection) {
  const Vec2 slip = 0.7 * towards(0.2);
  const auto truth_after = [&](double rolled) {
    return Pose{rolled * turned(slip, towards(1)), 1};
  };
  PoseFilter filter(belief_about(truth_after(0), 0.01, 0.01), {Pose{}, 0.0});
  for (int step = 1; step <= 60; ++step) {
    filter.predict({Pose{{0.05 * step, 0}}, 0.0}, 0.1);
    // The last metre is driven blind.
    if (step <= 40) filter.correct(belief_about(truth_after(0.05 * step), 0.005, 0.005));
  }
  EXPECT_LT(norm(filter.slip() - slip), 0.04);
  const double error = norm(filter.pose().position - truth_after(3).position);
  EXPECT_LT(error, 0.04);
  EXPECT_GT(filter.position_error(), error);

  filter.predict({Pose{{2.9, 0}}, 0.0}, 0.1);
  EXPECT_LT(norm(filter.slip() - Vec2{1, 0}), 0.01);
}

TEST(PoseFilter, StaysPutButGrowsUnsureOnReadingsThatAreNoNumbers) {
  PoseFilter filter(belief_about({{1, 2}, 3}, 0.01, 0.01), {Pose{}, 0.0});
  filter.predict({Pose{{std::nan(""), 0}}, std::nan("")}, 0.1);
  EXPECT_EQ(filter.pose().position, (Vec2{1, 2}));
  EXPECT_GT(filter.position_error(), 0.1);
}

}  // namespace
}  // namespace ocellus
