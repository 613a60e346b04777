#include <gmock/gmock.h>

#include "ocellus/core/random.hpp"
#include "ocellus/drive/chassis.hpp"
#include "ocellus/embedded/wheel_pid.hpp"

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

TEST(Kinematics, MecanumWheelsFollowTheUsualSums) {
  const auto wheels = Kinematics::mecanum(0.3, 0.2);
  const double turn = 0.25 * 2;
  const embedded::PerWheel<double> speeds{1 - 0.3 - turn, 1 + 0.3 + turn, 1 + 0.3 - turn,
                                          1 - 0.3 + turn};
  EXPECT_THAT(wheels.wheel_speeds({1, 0.3, 2}), near(speeds));
  EXPECT_LT(gap(wheels.twist_of(speeds), {1, 0.3, 2}), 1e-9);
  EXPECT_FALSE(Kinematics::mecanum(0, 0).is_valid());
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

/// A motor that is weaker than its builder thinks, under a load.
struct LoadedMotor {
  embedded::WheelPid<double> pid{embedded::pid_gains_for(2.0, 0.06)};
  double speed = 0;
  double fastest = 0;

  void run(double wanted, double seconds, bool held = false) {
    constexpr double kUpdate = 0.005;
    for (int i = 0; i < seconds / kUpdate; ++i) {
      const double power = pid.update(wanted, speed, kUpdate);
      ASSERT_LE(std::abs(power), 1);
      speed = held ? 0 : speed + (1.6 * power - 0.1 - speed) * kUpdate / 0.06;
      fastest = std::max(fastest, speed);
    }
  }
};

TEST(WheelPid, HoldsASpeedUnderLoad) {
  LoadedMotor motor;
  for (const double wanted : {1.0, -0.4, 0.0}) {
    motor.run(wanted, 0.3);
    EXPECT_NEAR(motor.speed, wanted, 0.01);
  }
  EXPECT_LT(motor.fastest, 1.08);
}

TEST(WheelPid, DoesNotWindUpWhileTheWheelIsHeld) {
  LoadedMotor motor;
  motor.run(0.5, 10, true);
  motor.run(0.5, 0.3);
  EXPECT_NEAR(motor.speed, 0.5, 0.02);
}

TEST(WheelPid, GivesNoPowerForNanAndRecovers) {
  LoadedMotor motor;
  EXPECT_EQ(motor.pid.update(NAN, 0, 0.01), 0);
  EXPECT_EQ(motor.pid.update(1, INFINITY, 0.01), 0);
  EXPECT_EQ(motor.pid.update(1, 0, -0.01), 0);
  EXPECT_GT(motor.pid.update(1, 0, 0), 0);
  motor.run(1, 0.3);
  EXPECT_NEAR(motor.speed, 1, 0.01);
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
