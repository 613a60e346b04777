#include <gmock/gmock.h>

#include "ocellus/core/random.hpp"
#include "ocellus/drive/chassis.hpp"

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

using embedded::wheel_at;
using ::testing::DoubleNear;
using ::testing::Pointwise;

auto near(const embedded::PerWheel<double>& speeds) { return Pointwise(DoubleNear(1e-9), speeds); }

double gap(const Twist& a, const Twist& b) {
  return norm(velocity_of(a - b)) + std::abs(a.spin - b.spin);
}

TEST(Kinematics, ThreeWheelsFollowThePublishedSines) {
  const auto wheels =
      Kinematics::omni({wheel_at(kPi / 3, 0.08), wheel_at(-kPi / 3, 0.08), wheel_at(kPi, 0.08)});
  for (const double way : {0.0, 0.7, 2.0, -2.5}) {
    EXPECT_THAT(wheels.wheel_speeds(twist_of(2 * towards(way), 5)),
                near({2 * std::sin(way - kPi / 3) + 0.4, 2 * std::sin(way + kPi / 3) + 0.4,
                      2 * std::sin(way + kPi) + 0.4, 0}));
  }
}

TEST(Kinematics, DifferentialDriveCannotGoSideways) {
  const auto wheels = Kinematics::differential(0.2);
  EXPECT_THAT(wheels.wheel_speeds({1, 7, 2}), near({0.8, 1.2, 0, 0}));
  EXPECT_LT(gap(wheels.twist_of({0.8, 1.2}), {1, 0, 2}), 1e-9);
  EXPECT_LT(gap(wheels.within(0.6, {1, 7, 2}), {0.5, 0, 1}), 1e-9);
}

TEST(Kinematics, AnyLayoutGivesItsTwistBack) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int count = 3 + trial % 2;
    embedded::PerWheel<embedded::Wheel<double>> layout{};
    for (int i = 0; i < count; ++i) {
      layout[i] =
          wheel_at(2 * kPi * i / count + random.uniform(-0.4, 0.4), random.uniform(0.03, 0.3));
      layout[i].direction += random.uniform(-0.3, 0.3);
    }
    const auto wheels = Kinematics::omni(layout.data(), count);
    const Twist twist{random.normal(), random.normal(), random.normal()};
    EXPECT_LT(gap(wheels.twist_of(wheels.wheel_speeds(twist)), twist), 1e-9) << trial;
  }
}

TEST(Kinematics, FourWheelsThatFightGoNowhere) {
  const auto wheels = Kinematics::omni(
      {wheel_at(0.0, 0.1), wheel_at(kPi / 2, 0.1), wheel_at(kPi, 0.1), wheel_at(-kPi / 2, 0.1)});
  EXPECT_LT(gap(wheels.twist_of({1, -1, 1, -1}), {}), 1e-9);
  EXPECT_LT(gap(wheels.twist_of({1, 1, 1, 1}), {0, 0, 10}), 1e-9);
}

TEST(Kinematics, RefusesWheelsThatLeaveAMotionFree) {
  const auto at = [](double bearing) { return wheel_at(bearing, 0.1); };
  const auto spoke = [](double way) {
    return embedded::Wheel<double>{0.1 * std::cos(way), 0.1 * std::sin(way), way};
  };
  EXPECT_FALSE(Kinematics::omni({at(0), at(2)}).is_valid());
  EXPECT_FALSE(Kinematics::omni({at(0), at(0), at(kPi)}).is_valid());
  EXPECT_FALSE(Kinematics::omni({spoke(0), spoke(2), spoke(4)}).is_valid());
  EXPECT_FALSE(Kinematics::omni({at(0), at(1), at(2), at(3), at(4)}).is_valid());
  EXPECT_FALSE(Kinematics::omni({at(0), at(2), at(NAN)}).is_valid());
  EXPECT_FALSE(Kinematics::differential(0).is_valid());
  EXPECT_TRUE(Kinematics::differential(0.01).is_valid());
}

TEST(Odometry, FollowsAnArcInOneStepWhileItsCountersWrap) {
  // In single precision, as on a microcontroller. The left wheel runs backwards through zero.
  embedded::Odometry<float> odometry(embedded::Kinematics<float>::differential(0.2F), 1e-5F);
  odometry.update({100, UINT32_MAX - 100});
  // A quarter of a circle of 5 cm about a point on the left.
  const auto pose = odometry.update({100U - 7854U, 23562 - 101});
  EXPECT_NEAR(pose.x, 0.05, 1e-5);
  EXPECT_NEAR(pose.y, 0.05, 1e-5);
  EXPECT_NEAR(pose.heading, kPi / 2, 1e-4);
}

}  // namespace
}  // namespace ocellus
