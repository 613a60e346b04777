#include "ocellus/robot/test_drive.hpp"

#include <gtest/gtest.h>

#include "faulty_body.hpp"
#include "ocellus/drive/learn.hpp"

namespace ocellus {
namespace {

constexpr Zone kTestBounds{{-1, -0.7}, {1, 0.7}};

/// The code of the problem that ended it, if any.
std::string finish(TestDrive& drive, FaultyBody& body, FunctionRef<void()> watch = [] {}) {
  while (!drive.is_over()) {
    if (const Result<> cycled = drive.cycle(body.tick()); !cycled) return cycled.error().code;
    watch();
  }
  return "";
}

TEST(TestDrive, KeepsToItsBoundsAndItsTimeFromAnyStart) {
  for (std::uint64_t seed = 0; seed < 9; ++seed) {
    FaultyBody body(static_cast<sim::Wheels>(seed % 3), seed);
    const double side = 0.3 + 0.25 * seed;
    const Zone bounds{{-side, -side}, {side, 2 * side}};
    body.place({{0.8 * side, -0.8 * side}, 1.0 * seed});
    TestDrive drive =
        TestDrive::start(body, {.bounds = bounds, .seconds = 30, .seed = seed}).value();
    bool stayed_inside = true;
    EXPECT_EQ(
        finish(drive, body, [&] { stayed_inside &= is_inside(bounds, body.pose().position); }), "");
    EXPECT_TRUE(stayed_inside) << seed;
    EXPECT_LE(drive.log().commands.back().time - drive.log().commands.front().time, 30);
    EXPECT_TRUE(is_stop(body.last_command));
    EXPECT_TRUE(check_log(drive.log()));
  }
}

TEST(TestDrive, TeachesTheDelayAndEveryDirectionAmongStandingRobots) {
  FaultyBody body(sim::Wheels::kFourOmni, 4);
  body.place({}, {{{0.6, 0.3}}, {{-0.7, -0.4}}});
  TestDrive drive = TestDrive::start(body, {.bounds = kTestBounds}).value();
  ASSERT_EQ(finish(drive, body), "");
  EXPECT_EQ(body.simulator.contacts(), 0);
  const DriveModel model = learn_drive({&drive.log(), 1}, {.network = false}).value().model;
  const sim::Link& link = body.physique.link;
  EXPECT_NEAR(model.response.delay, link.camera_delay + link.radio_delay, 0.008);
  EXPECT_TRUE(unknown_directions(model.slip).empty());
}

TEST(TestDrive, StopsARobotThatIsWiredWronglyOrNotSeen) {
  const auto problem_of = [](FunctionRef<void(FaultyBody&)> damage) {
    FaultyBody body(sim::Wheels::kThreeOmni, 1);
    damage(body);
    TestDrive drive = TestDrive::start(body, {.bounds = kTestBounds}).value();
    const std::string code = finish(drive, body);
    EXPECT_TRUE(is_stop(body.last_command));
    EXPECT_TRUE(is_inside(kTestBounds, body.pose().position, 0.35)) << code;
    return code;
  };
  EXPECT_EQ(problem_of([](FaultyBody& body) { body.turn = -1; }), "wrong_way");
  EXPECT_EQ(problem_of([](FaultyBody& body) { body.turn = 0; }), "no_motion");
  EXPECT_EQ(problem_of([](FaultyBody& body) { body.travel = -1; }), "out_of_bounds");
  EXPECT_EQ(problem_of([](FaultyBody& body) { body.is_blind = true; }), "no_pose");
  EXPECT_EQ(problem_of([](FaultyBody& body) { body.place({{1.2, 0}}); }), "out_of_bounds");
}

TEST(TestDrive, RefusesOptionsThatMakeNoSense) {
  FaultyBody body(sim::Wheels::kThreeOmni, 1);
  EXPECT_FALSE(TestDrive::start(body, {}));
  EXPECT_FALSE(TestDrive::start(body, {.bounds = {{0, 0}, {2, 0.3}}}));
  EXPECT_FALSE(TestDrive::start(body, {.bounds = kTestBounds, .seconds = 61}));
  EXPECT_FALSE(TestDrive::start(body, {.bounds = kTestBounds, .limits = {.speed = NAN}}));
}

}  // namespace
}  // namespace ocellus
