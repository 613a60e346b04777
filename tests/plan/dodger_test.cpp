#include "ocellus/plan/dodger.hpp"

#include <gmock/gmock.h>

#include "ocellus/core/function_ref.hpp"
#include "ocellus/core/random.hpp"

namespace ocellus {
namespace {

constexpr double kFrame = 1.0 / 30;

TEST(Traffic, FollowsRobotsThroughNoiseJitterAndMissingFrames) {
  Random random(1);
  Traffic traffic;
  const auto noisy = [&](Vec2 at) { return at + 0.002 * Vec2{random.normal(), random.normal()}; };
  double error = 0;
  for (int frame = 0; frame < 120; ++frame) {
    if (frame % 17 == 16) continue;
    std::array positions{noisy({frame * kFrame, 0}), noisy({2, 0.3}), Vec2{NAN, 0}};
    if (frame > 0) random.shuffle<Vec2>(positions);
    traffic.see(frame * kFrame + random.uniform(-0.008, 0.008), positions);
    ASSERT_EQ(traffic.movers().size(), 2U);
    if (frame < 40) continue;
    error += norm(traffic.movers()[0].velocity - Vec2{1, 0}) / 80;
    EXPECT_EQ(traffic.movers()[1].velocity, Vec2{});
  }
  EXPECT_LT(error, 0.025);
  traffic.see(4.3, {});
  EXPECT_EQ(traffic.movers().size(), 2U);
  traffic.see(4.6, {});
  EXPECT_TRUE(traffic.movers().empty());
}

TEST(Traffic, NoticesBrakingWithinFiveFrames) {
  Traffic traffic;
  for (int frame = -30; frame <= 5; ++frame) {
    const double time = frame * kFrame;
    traffic.see(time, std::array{Vec2{time - (frame > 0 ? 1.5 * time * time : 0), 0}});
  }
  EXPECT_NEAR(traffic.movers()[0].after(1, 0).at.x, 1.0 / 6, 0.05);
}

TEST(Traffic, KeepsAVelocityWhereCamerasDisagree) {
  Traffic traffic;
  for (int frame = 0; frame < 60; ++frame) {
    const double offset = frame > 30 && frame % 4 < 2 ? 0.05 : 0;
    traffic.see(frame * kFrame, std::array{Vec2{2 * frame * kFrame, offset}});
    if (frame < 20) continue;
    EXPECT_LT(norm(traffic.movers()[0].velocity - Vec2{2, 0}), 0.1) << frame;
  }
}

struct Encounter {
  double least_distance = 9;
  double arrival = 99;
  int dodges = 0;
  Vec2 position{-1, 0};
};

/// A flawless robot drives from (-1, 0), and sees another 0.2 s late.
Encounter meet(const DodgeOptions& options, Vec2 goal, FunctionRef<Vec2(double)> other_at) {
  constexpr double kDelay = 0.2;
  const PlanScene scene{.bounds = {{-2, -1}, {2, 1}}, .radius = 0.09};
  Dodger dodger(options);
  Traffic traffic;
  Encounter met;
  Vec2 velocity;
  for (int frame = -30; frame < 180; ++frame) {
    const double time = frame * kFrame;
    traffic.see(time - kDelay, std::array{other_at(time - kDelay)});
    if (frame < 0) continue;
    const Vec2 way = goal - met.position;
    const auto dodge = dodger.dodge({time, met.position, velocity}, scene,
                                    std::array{met.position, goal}, traffic, 0.09);
    const Vec2 change = dodge.value_or(way / std::max(norm(way), 0.35)) - velocity;
    velocity = velocity + change / std::max(1.0, norm(change) / (options.acceleration * kFrame));
    met.position = met.position + kFrame * velocity;
    met.dodges += dodge ? 1 : 0;
    met.least_distance = std::min(met.least_distance, norm(other_at(time + kFrame) - met.position));
    if (norm(way) < 0.03) met.arrival = std::min(met.arrival, time);
  }
  return met;
}

TEST(Dodger, LeavesASafeRouteAlone) {
  EXPECT_EQ(meet({}, {1, 0}, [](double) { return Vec2{0, 0.23}; }).dodges, 0);
  EXPECT_EQ(meet({}, {1, 0}, [](double time) { return Vec2{1 + time, 0.9}; }).dodges, 0);
}

TEST(Dodger, MissesARobotThatCrossesAtAnyTime) {
  for (const bool sideways : {true, false}) {
    for (int i = 0; i < 10; ++i) {
      const auto other_at = [&](double time) { return Vec2{0, 0.8 * (time - 0.8 - 0.1 * i)}; };
      const Encounter met = meet({.moves_sideways = sideways}, {1, 0}, other_at);
      EXPECT_GT(met.least_distance, 0.2) << i;
      EXPECT_LT(met.arrival, 4.5) << i;
      if (!sideways) {
        EXPECT_EQ(met.position.y, 0);
      }
    }
  }
}

TEST(Dodger, NeverGrowsBoldEnoughToRamARobot) {
  const auto pacing = [](double time) { return Vec2{0, 0.08 * std::sin(3 * time)}; };
  const Encounter met = meet({.moves_sideways = false}, {1, 0}, pacing);
  EXPECT_GT(met.least_distance, 0.18);
}

TEST(Dodger, StandsItsGroundOnlyIfItTrustsTheOthers) {
  const auto other_at = [](double time) { return Vec2{1 - time, 0.02}; };
  EXPECT_EQ(meet({.trust = 1}, {-1, 0}, other_at).position, (Vec2{-1, 0}));
  EXPECT_GT(meet({.trust = 0}, {-1, 0}, other_at).least_distance, 0.18);
}

}  // namespace
}  // namespace ocellus
