#include "ocellus/drive/go_to_pose.hpp"

#include <gtest/gtest.h>

#include "ocellus/core/random.hpp"

namespace ocellus {
namespace {

using embedded::wheel_at;

constexpr double kCycle = 1.0 / 30;

const Chassis kOmni{
    Kinematics::omni({wheel_at(1.0, 0.08), wheel_at(3.14, 0.08), wheel_at(-1.0, 0.08)}), 0.09, 3};
const Chassis kDifferential{Kinematics::differential(0.15), 0.09, 0.6};

TEST(GoToPose, ArrivesWithinItsLimits) {
  const GoToOptions limits;
  Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const bool omni = trial % 2 == 0;
    const Chassis& chassis = omni ? kOmni : kDifferential;
    GoToPose controller(chassis, limits);
    const Pose goal{{random.uniform(-1.5, 1.5), random.uniform(-1.5, 1.5)}, random.uniform(-3, 3)};
    Pose pose;
    Vec2 velocity;
    double spin = 0;
    for (int cycle = 0; cycle < 300; ++cycle) {
      const Twist command = controller.steer(pose, goal, kCycle);
      const Vec2 next = turned(velocity_of(command), towards(omni ? pose.heading : 0));
      ASSERT_LE(norm(next), limits.speed + 1e-9);
      ASSERT_LE(std::abs(command.spin), limits.spin + 1e-9);
      ASSERT_LE(norm(next - velocity), limits.acceleration * kCycle + 1e-9);
      ASSERT_LE(std::abs(command.spin - spin), limits.spin_acceleration * kCycle + 1e-9);
      for (const double speed : chassis.kinematics.wheel_speeds(command)) {
        ASSERT_LE(std::abs(speed), chassis.top_wheel_speed + 1e-9);
      }
      ASSERT_TRUE(omni || command.left == 0);
      velocity = next;
      spin = command.spin;
      pose = {pose.to_field(kCycle * velocity_of(command)), pose.heading + kCycle * spin};
    }
    EXPECT_TRUE(controller.is_at(pose, goal)) << trial;
    EXPECT_LT(norm(pose.position - goal.position), 0.011) << trial;
    EXPECT_LT(norm(velocity), 0.001) << trial;
  }
}

TEST(GoToPose, BrakesWhenThePoseIsNotANumber) {
  GoToPose controller(kOmni);
  EXPECT_NEAR(controller.steer({}, {{5, 0}}, 1).forward, 0.8, 1e-9);
  EXPECT_NEAR(controller.steer({{NAN, 0}}, {{5, 0}}, 0.1).forward, 0.6, 1e-9);
  EXPECT_NEAR(controller.brake(NAN).forward, 0.6, 1e-9);
  EXPECT_EQ(controller.brake(1).forward, 0);
}

}  // namespace
}  // namespace ocellus
