#include "formats/refusal.hpp"
#include "ocellus/drive/learn.hpp"
#include "support/made_drive.hpp"

namespace ocellus {
namespace {

using test::made_log;
using test::MadeRobot;

Result<DriveLesson> physics_of(const DriveLog& log, SlipMethod slip = SlipMethod::kSmooth) {
  return learn_drive({&log, 1}, {.slip = slip, .network = false});
}

/// The worst of what is left of the robot's faults, over the directions that the map knows.
SlipError worst_left(const MadeRobot& robot, const SlipMap& map) {
  SlipError worst;
  for (int degrees = -180; degrees < 180; degrees += 7) {
    if (!map.knows(degrees * kDegree)) continue;
    const Twist got = robot.settled(map.corrected(twist_of(0.5 * towards(degrees * kDegree), 1)));
    worst.direction = std::max(worst.direction,
                               std::abs(wrapped(angle_of(velocity_of(got)) - degrees * kDegree)));
    worst.speed = std::max(worst.speed, std::abs(norm(velocity_of(got)) / 0.5 - 1));
    worst.turning = std::max(worst.turning, std::abs(got.spin - 1));
  }
  return worst;
}

TEST(DriveLearning, TellsDeadTimeFromMotorLagAndGripAndCancelsSlip) {
  Random random(5);
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const MadeRobot robot{.delay = random.uniform(0.03, 0.3),
                          .lag = random.uniform(0.03, 0.1),
                          .grip = random.uniform(2, 5),
                          .drift = random.uniform(-0.2, 0.2)};
    const DriveLesson lesson = physics_of(made_log(robot, {.seed = seed})).value();
    const DriveModel& model = lesson.model;
    EXPECT_NEAR(model.response.delay, robot.delay, 0.004);
    EXPECT_NEAR(model.response.delay, robot.delay, 4 * model.delay_sigma + 0.001);
    EXPECT_LT(model.delay_sigma, 0.003);
    EXPECT_NEAR(model.response.motor_lag, robot.lag, 0.012);
    EXPECT_NEAR(model.response.grip, robot.grip, 0.2);
    EXPECT_GT(lesson.total_delay, robot.delay + robot.lag / 2);
    EXPECT_THAT(lesson.problems, testing::IsEmpty());
    const SlipError left = worst_left(robot, model.slip);
    EXPECT_LT(left.direction, 0.5 * kDegree);
    EXPECT_LT(left.speed, 0.015);
    EXPECT_LT(left.turning, 0.03);
  }
}

TEST(DriveLearning, ThePublishedRingCancelsMostSlip) {
  const MadeRobot robot{.drift = 0.2};
  const DriveLog log = made_log(robot, {.seconds = 70, .hold = 1.3});
  const SlipMap map = physics_of(log, SlipMethod::kKohonen).value().model.slip;
  EXPECT_GT(std::popcount(map.known), 56);
  EXPECT_LT(worst_left(robot, map).direction, 3 * kDegree);
  EXPECT_LT(worst_left(robot, map).speed, 0.06);
}

TEST(DriveLearning, DirectionsNeverDrivenAreUnknownAndLeftAlone) {
  const DriveLesson lesson = physics_of(made_log({}, {.seconds = 20, .spread = 0.7})).value();
  const SlipMap& map = lesson.model.slip;
  EXPECT_TRUE(map.knows(0));
  const std::vector<DirectionRange> unknown = unknown_directions(map);
  ASSERT_EQ(unknown.size(), 1);
  EXPECT_NEAR(unknown[0].from, 1.1, 0.35);
  EXPECT_NEAR(unknown[0].to, 2 * kPi - 1, 0.35);
  EXPECT_EQ(velocity_of(map.corrected({-1, 0.5, 0})), (Vec2{-1, 0.5}));
  ASSERT_EQ(lesson.problems.size(), 1);
  EXPECT_EQ(lesson.problems[0].code, "unknown_directions");
}

TEST(SlipRing, HasNoSeamAndBearsAnyNumber) {
  SlipMap map = SlipMap::identity();
  map.nodes.front().across = 0.2;
  map.nodes.back().across = 0.1;
  const Vec2 way = towards(-SlipMap::direction_of(1) / 4);
  EXPECT_NEAR(cross(way, velocity_of(map.corrected(twist_of(way, 0)))), 0.175, 1e-9);
  EXPECT_EQ(map.corrected({0, 0, 2}).spin, 2);
  EXPECT_FALSE(map.knows(std::nan("")));
  EXPECT_TRUE(std::isnan(map.corrected({std::nan(""), 1, 0}).forward));
}

TEST(DriveLearning, AClockOffsetIsNoLatency) {
  const DriveLog log = made_log({}, {.seconds = 20});
  const auto shifted = [&](double poses, double commands) {
    DriveLog copy = log;
    for (PoseSample& sample : copy.poses) sample.time += poses;
    for (TwistSample& sample : copy.commands) sample.time += commands;
    return copy;
  };
  EXPECT_NEAR(physics_of(shifted(1.8e9, 1.8e9)).value().model.response.delay, 0.15, 0.004);
  EXPECT_THAT(refusal(physics_of(shifted(2, 0))), says("clock_offset", "made.csv", "after"));
  EXPECT_THAT(refusal(physics_of(shifted(0, 0.7))), says("clock_offset", "before"));
  EXPECT_THAT(refusal(physics_of(shifted(1.8e9, 0))), says("clock_offset"));

  const DriveLesson both = learn_drive(std::vector{shifted(0, 1), log}, {.network = false}).value();
  EXPECT_NEAR(both.model.response.delay, 0.15, 0.004);
  EXPECT_EQ(both.problems.at(0).code, "clock_offset");
}

TEST(DriveLearning, GapsFrozenPosesAndLeapsDoNoHarm) {
  DriveLog log = made_log({});
  for (int i = 300; i < 400; ++i) log.poses[i].pose = log.poses[299].pose;
  log.poses[800].pose.position.x += 3;
  log.poses.erase(log.poses.begin() + 600, log.poses.begin() + 660);
  const DriveModel model = physics_of(log).value().model;
  EXPECT_NEAR(model.response.delay, 0.15, 0.004);
  EXPECT_LT(worst_left({}, model.slip).direction, 0.7 * kDegree);
}

TEST(DriveLearning, MistakesAreNamed) {
  const DriveLog log = made_log({}, {.seconds = 15});
  const auto with = [&](const std::function<void(PoseSample&, TwistSample&)>& change) {
    DriveLog copy = log;
    for (std::size_t i = 0; i < copy.poses.size(); ++i) change(copy.poses[i], copy.commands[i]);
    return refusal(physics_of(copy));
  };
  using P = PoseSample;
  using T = TwistSample;
  EXPECT_THAT(with([](P& p, T&) { p.pose.position = 1000 * p.pose.position; }),
              says("made.csv", "x and y", "millimetres"));
  EXPECT_THAT(with([](P& p, T&) { p.pose.heading /= kDegree; }), says("theta", "degrees"));
  EXPECT_THAT(with([](P&, T& c) { c.twist.spin /= kDegree; }), says("cmd_w", "degrees"));
  EXPECT_THAT(with([](P&, T& c) { c.twist = 1000 * c.twist; }), says("cmd_vx", "millimetres"));
  EXPECT_THAT(with([](P& p, T& c) { c.time = p.time *= 1000; }), says("milliseconds"));
  EXPECT_THAT(with([](P& p, T&) { p.pose.position = 0.01 * p.pose.position; }),
              says("too little motion"));
  EXPECT_THAT(with([](P&, T& c) { c.twist = {0.5, 0, 0}; }), says("hardly changes"));
  EXPECT_THAT(with([](P&, T& c) { c.twist = -1 * c.twist; }), testing::Not(says("accepted")));
  EXPECT_THAT(with([](P& p, T&) { p.pose.heading = std::nan(""); }), says("not a number"));
  EXPECT_THAT(with([](P& p, T&) { p.time = -p.time; }), says("out of order"));
  EXPECT_EQ(with([](P& p, T&) { p.pose.heading += 20 * kPi; }), "accepted");
}

}  // namespace
}  // namespace ocellus
