#include "ocellus/sim/world.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "ocellus/field/description.hpp"

namespace ocellus::sim {
namespace {

constexpr Size kSmall{64, 48};

World junior(std::uint64_t seed, const WorldOptions& options = {}) {
  return draw_world(preset_field("rcj-2026").value(), View::kMirror, kSmall, seed, options);
}

/// HSV's hue in degrees, as a display would show the paint.
double hue_of(Color paint) {
  const double r = std::pow(paint.x, 1 / 2.2);
  const double g = std::pow(paint.y, 1 / 2.2);
  const double b = std::pow(paint.z, 1 / 2.2);
  const double most = std::max({r, g, b});
  const double span = most - std::min({r, g, b});
  if (most == r) return 60 * (g - b) / span;
  return most == g ? 120 + 60 * (b - r) / span : 240 + 60 * (r - g) / span;
}

TEST(World, PaintStaysWithin15DegreesOfItsWordAndUsesThatRange) {
  double widest = 0;
  for (int seed = 0; seed < 50; ++seed) {
    const World world = junior(seed);
    for (const char* name : {"orange", "yellow", "blue"}) {
      const double hue = hue_of(world.paints[world.field.label_of(name).value()]);
      widest = std::max(widest, std::abs(std::remainder(hue - find_color_word(name)->hue, 360)));
    }
  }
  EXPECT_GT(widest, 14);
  EXPECT_LT(widest, 15.01);
}

TEST(World, PaintsForAnyAreUnlikeOneAnother) {
  const Field field =
      parse_field("colors: {a: any, b: any, c: any, d: any}\nfloor: {color: a}", "").value();
  for (int seed = 0; seed < 50; ++seed) {
    const std::vector<Color> paints = draw_world(field, View::kForward, kSmall, seed).paints;
    for (int i = 1; i <= 4; ++i) {
      for (int j = 1; j < i; ++j) EXPECT_GT(norm(paints[i] - paints[j]), 0.2) << seed;
    }
  }
}

TEST(World, TheBrightestFloorIsAtMostTwoAndAHalfTimesTheDarkest) {
  for (int seed = 0; seed < 50; ++seed) {
    const World world = draw_world(preset_field("msl").value(), View::kMirror, kSmall, seed);
    std::vector<float> levels;
    for (int x = -12; x <= 12; ++x) {
      for (int y = -8; y <= 8; ++y) {
        levels.push_back(light_on(world.lighting, above({1.0 * x, 1.0 * y}, 0), {0, 0, 1}).y);
      }
    }
    EXPECT_LE(std::ranges::max(levels), 2.5 * std::ranges::min(levels)) << seed;
  }
}

TEST(World, CoolLampsAreWhiteAndWarmOnesOrange) {
  EXPECT_LT(norm(color_of_temperature(6500) - grey(1)), 1e-5);
  EXPECT_GT(color_of_temperature(2700).x, 1.5);
  EXPECT_LT(color_of_temperature(2700).z, 0.5);
}

TEST(World, OptionsChangeNothingElse) {
  const World plain = junior(3);
  const World hard = junior(3, {.hard_shadow = true, .distractors = true, .open_goals = true});
  EXPECT_EQ(plain.paints, hard.paints);
  EXPECT_EQ(plain.sensor.gain, hard.sensor.gain);
  EXPECT_EQ(plain.camera.position, hard.camera.position);
  EXPECT_EQ(draw_moment(plain, 1).balls[0].position, draw_moment(hard, 1).balls[0].position);
}

TEST(Moment, NothingOverlapsOrLeavesTheFloor) {
  const World world = junior(1);
  for (int number = 0; number < 200; ++number) {
    const Moment moment = draw_moment(world, number);
    const Vec2 ball = moment.balls.at(0).position;
    EXPECT_LT(std::abs(ball.x), 2.43 / 2);
    EXPECT_LT(std::abs(ball.y), 1.82 / 2);
    EXPECT_GT(norm(ball - moment.robot.position), world.robot_radius + 0.021);
    for (const Pose& other : moment.others) {
      EXPECT_GT(norm(ball - other.position), world.robot_radius + 0.021);
      EXPECT_GT(norm(moment.robot.position - other.position), 2 * world.robot_radius);
    }
  }
}

TEST(Moment, TheBallCanBeLeftOutOrHeld) {
  const World world = junior(1);
  EXPECT_TRUE(draw_moment(world, 0, BallPlace::kAbsent).balls.empty());
  const Moment held = draw_moment(world, 0, BallPlace::kInDribbler);
  EXPECT_NEAR(dot(held.balls.at(0).position - held.robot.position, towards(held.robot.heading)),
              world.robot_radius + 0.021, 1e-9);
}

}  // namespace
}  // namespace ocellus::sim
