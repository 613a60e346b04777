#include "ocellus/robot/pilot.hpp"

#include <gmock/gmock.h>

#include "faulty_body.hpp"
#include "ocellus/drive/learn.hpp"
#include "ocellus/robot/test_drive.hpp"
#include "ocellus/sim/scenario.hpp"
#include "support/allocations.hpp"

namespace ocellus {
namespace {

constexpr Zone kPitch{{-2, -1.5}, {2, 1.5}};

class Piloting : public testing::TestWithParam<sim::Wheels> {
 protected:
  Piloting() {
    TestDrive drive = TestDrive::start(body, {.bounds = kPitch, .seconds = 25}).value();
    while (!drive.is_over() && drive.cycle(body.tick())) {
    }
    model = learn_drive({&drive.log(), 1}, {.network = false}).value().model;
  }

  /// The test drive's last poses are still on their way when the robot is put down.
  Pilot start(const PilotOptions& options, const std::vector<Pose>& others = {}) {
    body.place({{-1.5, 0}, 2}, others);
    body.cycles += 30;
    std::ignore = body.sense(body.tick());
    return {body, model, options};
  }

  PilotStatus run(Pilot& pilot, double seconds, FunctionRef<void()> watch = [] {}) {
    for (int i = 0; i < seconds * sim::kFrameRate; ++i) {
      EXPECT_TRUE(pilot.cycle(body.tick()));
      watch();
      if (pilot.status() == PilotStatus::kArrived) break;
    }
    return pilot.status();
  }

  FaultyBody body{GetParam(), 7};
  DriveModel model;
};

TEST_P(Piloting, GoesRoundRobotsAndAreasWithinItsLimits) {
  const Zone barred{{0.4, -0.3}, {0.8, 1.5}};
  Pilot pilot = start({.bounds = kPitch, .keep_out = {barred}, .limits = {0.8, 1.5}},
                      {{{-0.8, -0.05}}, {{-0.2, -0.4}}});
  const Pose goal{{1.5, 0.6}, -1};
  pilot.go_to(goal);
  std::vector<Vec2> way;
  ASSERT_EQ(run(pilot, 15, [&] { way.push_back(body.pose().position); }), PilotStatus::kArrived);
  EXPECT_LT(norm(body.pose().position - goal.position), 0.02);
  EXPECT_NEAR(body.pose().heading, goal.heading, 0.07);
  EXPECT_EQ(body.simulator.contacts(), 0);
  // Over a fifth of a second, so that random slip counts for little.
  for (std::size_t i = 12; i < way.size(); ++i) {
    EXPECT_FALSE(is_inside(barred, way[i], 0.06)) << i;
    EXPECT_LT(norm(way[i] - way[i - 6]) / 0.2, 0.88) << i;
    EXPECT_LT(norm(way[i] - 2 * way[i - 6] + way[i - 12]) / 0.04, 1.8) << i;
  }
}

TEST_P(Piloting, StopsWhileItsVisionIsStaleAndThenGoesOn) {
  Pilot pilot = start({.bounds = kPitch});
  pilot.go_to(Vec2{1.8, 0});
  run(pilot, 1.8);
  ASSERT_GT(norm(velocity_of(body.last_command)), 0.9);
  body.is_blind = true;
  const Vec2 blinded = body.pose().position;
  EXPECT_EQ(run(pilot, 0.3), PilotStatus::kLost);
  run(pilot, 2);
  EXPECT_TRUE(is_stop(body.last_command));
  EXPECT_LT(norm(body.pose().position - blinded), 0.65);
  body.is_blind = false;
  EXPECT_EQ(run(pilot, 6), PilotStatus::kArrived);
}

TEST_P(Piloting, SaysWhyItCannotArrive) {
  Pilot pilot = start({.bounds = kPitch, .keep_out = {{{1, -2}, {1.2, 2}}}}, {{{0, 0}}});
  pilot.go_to(Vec2{-0.05, 0});
  EXPECT_EQ(run(pilot, 6), PilotStatus::kBlocked);
  EXPECT_NEAR(norm(body.pose().position), 0.23, 0.025);
  pilot.go_to(Vec2{1.8, 0});
  EXPECT_EQ(run(pilot, 1), PilotStatus::kNoRoute);
  EXPECT_TRUE(is_stop(body.last_command));
  EXPECT_EQ(body.simulator.contacts(), 0);

  pilot.go_to(Vec2{NAN, 0});
  EXPECT_EQ(pilot.cycle(body.tick()).error().code, "bad_goal");
  EXPECT_EQ(pilot.cycle(0).error().code, "bad_time");
  EXPECT_EQ(Pilot(body, model, {}).cycle(body.tick()).error().code, "bad_option");
  EXPECT_TRUE(is_stop(body.last_command));
}

INSTANTIATE_TEST_SUITE_P(OnAllWheels, Piloting,
                         testing::Values(sim::Wheels::kThreeOmni, sim::Wheels::kDifferential));

/// Does at once what it is told, among robots that stand.
class FlawlessBody final : public Body {
 public:
  [[nodiscard]] const Chassis& chassis() const override { return chassis_; }
  Result<Senses> sense(double now) override {
    seen_ = {{seen_.pose.to_field((now - seen_.time) * velocity_of(command_)), 0}, now};
    for (OtherRobot& other : others_) other.time = now;
    return Senses{.poses = {&seen_, 1}, .others = others_};
  }
  Result<> drive(const Twist& command, double /*now*/) override {
    command_ = command;
    return {};
  }

 private:
  Chassis chassis_ = sim::draw_physique(sim::Wheels::kThreeOmni, 0.09, 0).chassis;
  TimedPose seen_;
  Twist command_{};
  std::array<OtherRobot, 2> others_{{{{0.6, 0}, 0.09}, {{1.2, 0.2}, 0.09}}};
};

TEST(Pilot, AllocatesNothingOnceWarm) {
  FlawlessBody body;
  Pilot pilot(body, {}, {.bounds = kPitch});
  int cycles = 0;
  const auto there_and_back = [&] {
    for (const double x : {1.8, 0.0}) {
      pilot.go_to(Vec2{x, 0});
      for (int i = 0; i < 120; ++i) EXPECT_TRUE(pilot.cycle(++cycles / 30.0));
    }
  };
  there_and_back();
  const std::size_t before = test::allocations();
  there_and_back();
  EXPECT_EQ(test::allocations(), before);
  EXPECT_EQ(pilot.status(), PilotStatus::kArrived);
}

TEST(Pilot, PassesTheScenariosOfSlipAndLatency) {
  for (const std::string_view name : {"slip", "latency"}) {
    const sim::Scenario& scenario =
        *std::ranges::find(sim::scenarios(), name, &sim::Scenario::name);
    EXPECT_THAT(sim::run_trials(scenario, 1, {.seed = 2}).failures, testing::IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace ocellus
