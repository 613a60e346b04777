#include "ocellus/sim/simulator.hpp"

#include <gtest/gtest.h>

#include "ocellus/core/numbers.hpp"
#include "ocellus/drive/go_to_pose.hpp"
#include "ocellus/drive/trail.hpp"
#include "ocellus/field/description.hpp"

namespace ocellus::sim {
namespace {

World small_world(std::uint64_t seed = 1) {
  return draw_world(preset_field("rcj-2026").value(), View::kMirror, {64, 48}, seed);
}

Physique flawless() { return {draw_physique(Wheels::kThreeOmni, 0.09, 0).chassis}; }

/// A simulator with a clock, which keeps the wheel readings.
struct Rig {
  explicit Rig(const Physique& physique, const SimulatorOptions& options = {.frames = false},
               const Moment& start = {}, World world = small_world())
      : simulator(std::move(world), start, physique, options), trail(physique.chassis) {}

  Senses cycle() {
    const Senses senses = simulator.body().sense(now += 1 / kFrameRate).value();
    for (const WheelReading& reading : senses.wheels) trail.add(reading);
    return senses;
  }

  void drive(const Twist& command, double seconds) {
    for (long i = std::lround(seconds * kFrameRate); i > 0; --i) {
      ASSERT_TRUE(simulator.body().drive(command, now));
      cycle();
    }
  }

  RgbImage frame_after(double seconds) {
    drive({}, seconds);
    return to_rgb(cycle().frame.value().image);
  }

  [[nodiscard]] Pose pose() const { return simulator.moment().robot; }

  Simulator simulator;
  Trail trail;
  double now = 0;
};

double mean_of(const RgbImage& image, std::uint8_t Rgb::* channel, int top = 0, int bottom = 48) {
  double sum = 0;
  for (int y = top; y < bottom; ++y) {
    for (int x = 0; x < image.width(); ++x) sum += image(x, y).*channel;
  }
  return sum / (image.width() * (bottom - top));
}

TEST(Simulator, AFlawlessRobotDrivesACircleAndItsSensorsAgree) {
  Rig rig(flawless());
  const double gyro = *rig.cycle().wheels.front().gyro;
  rig.drive({0.3, 0, 1}, 2);
  rig.drive({}, 0.2);
  const Vec2 expected = 0.3 * Vec2{std::sin(2), 1 - std::cos(2)};
  EXPECT_LT(norm(rig.pose().position - expected), 0.002);
  EXPECT_LT(norm(rig.trail.at(9)->odometry.position - expected), 0.002);
  EXPECT_NEAR(wrapped(*rig.trail.at(9)->gyro - gyro), 2, 0.003);
}

TEST(Simulator, LagsBehindCommandsAndStopsWithoutThem) {
  Physique physique = flawless();
  physique.motor_lag = 0.05;
  physique.link = {.camera_delay = 0.2, .radio_delay = 0.04};
  Rig rig(physique);
  rig.drive({0.5, 0, 0}, 1);
  EXPECT_NEAR(rig.pose().position.x, 0.5 * (1 - 0.04 - 0.05), 0.002);
  const TimedPose seen = rig.cycle().poses.back();
  EXPECT_NEAR(seen.pose.position.x, 0.5 * (seen.time - 0.2 - 0.04 - 0.05), 0.002);
  ASSERT_TRUE(rig.simulator.body().sense(5));
  EXPECT_NEAR(rig.pose().position.x, 0.5 * (1 - 1 / kFrameRate + Body::kCommandLife), 0.003);
}

TEST(Simulator, SlipsWhereTheEncodersCannotSeeIt) {
  Physique physique = flawless();
  physique.slip = {.speed = {0.8}, .drift = {0, {{{0, 0.2}}}}};
  physique.grip = 2;
  Rig rig(physique);
  rig.drive({0, 0.5, 0}, 0.1);
  EXPECT_NEAR(norm(rig.pose().position), 0.5 * 2 * 0.1 * 0.1, 0.001);
  rig.drive({0, 0.5, 0}, 0.9);
  rig.drive({}, 0.5);
  EXPECT_LT(norm(rig.pose().position - 0.4 * towards(90 * kDegree + 0.2)), 0.003);
  EXPECT_LT(norm(rig.trail.at(9)->odometry.position - Vec2{0, 0.5}), 0.003);
}

TEST(Simulator, DrawsFaultsWithinTheStatedRanges) {
  double most_drift = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Physique drawn = draw_physique(static_cast<Wheels>(seed % 3), 0.09, seed);
    EXPECT_TRUE(drawn.chassis.kinematics.is_valid());
    EXPECT_NEAR(drawn.motor_lag, 0.055, 0.025);
    EXPECT_NEAR(drawn.link.camera_delay + drawn.link.radio_delay, 0.155, 0.095);
    for (int way = 0; way < 63; ++way) {
      ASSERT_NEAR(drawn.slip.speed.at(way / 10.0), 0.85, 0.1501);
      most_drift = std::max(most_drift, std::abs(drawn.slip.drift.at(way / 10.0)));
    }
  }
  EXPECT_NEAR(most_drift / kDegree, 14.8, 0.21);
}

TEST(Simulator, LosesAndJittersWhatItSends) {
  const Physique physique = draw_physique(Wheels::kFourOmni, 0.09, 4);
  Rig rig(physique);
  double poses = 0;
  double readings = 0;
  double most_jitter = 0;
  while (rig.now < 60) {
    const Senses senses = rig.cycle();
    readings += senses.wheels.size();
    poses += senses.poses.size();
    for (const TimedPose& seen : senses.poses) {
      const double jitter = std::remainder(seen.time - physique.link.camera_delay, 1 / kFrameRate);
      most_jitter = std::max(most_jitter, std::abs(jitter));
    }
  }
  EXPECT_NEAR(poses / 1800, 0.98, 0.012);
  EXPECT_NEAR(readings / 6000, 0.98, 0.008);
  EXPECT_NEAR(most_jitter, 0.008, 0.0002);
}

TEST(Simulator, WallsAndRobotsStopItAndBallsDoNot) {
  Rig rig(flawless(), {.frames = false}, {.balls = {{0, {0.03, 0.3}}}, .others = {{{0, -0.5}}}});
  rig.drive({0, 2, 0}, 1);
  EXPECT_NEAR(rig.pose().position.y, 0.91 - 0.09, 1e-4);
  EXPECT_GT(rig.simulator.moment().balls[0].position.x, 0.1);
  EXPECT_EQ(rig.simulator.contacts(), 1);
  rig.drive({0, -1, 0}, 1.2);
  EXPECT_NEAR(rig.pose().position.y, -0.5 + 0.18, 0.001);
  EXPECT_EQ(rig.simulator.contacts(), 2);
}

TEST(Simulator, OnlyTheGyroFeelsBeingCarried) {
  Rig rig(flawless());
  const double gyro = *rig.cycle().wheels.front().gyro;
  rig.simulator.carry({{0.5, -0.4}, 2}, 0.5);
  rig.drive({}, 1);
  EXPECT_LT(norm(rig.pose().position - Vec2{0.5, -0.4}), 1e-9);
  EXPECT_EQ(norm(rig.trail.at(9)->odometry.position), 0);
  EXPECT_NEAR(wrapped(*rig.trail.at(9)->gyro - gyro), 2, 1e-9);
}

TEST(Simulator, RefusesNonsense) {
  Rig rig(flawless());
  Body& body = rig.simulator.body();
  ASSERT_TRUE(body.sense(1));
  for (const double time : {0.5, 1.7e9, std::nan("")}) {
    EXPECT_EQ(body.sense(time).error().code, "bad_time");
  }
  EXPECT_EQ(body.drive({NAN, 0, 0}, 1).error().code, "bad_command");
}

TEST(Simulator, GivesTheRenderersFramesLate) {
  Physique physique = flawless();
  physique.link.camera_delay = 0.11;
  Rig rig(physique, {});
  rig.drive({0.6, 0, 0}, 0.5);
  const TimedFrame frame = rig.cycle().frame.value();
  EXPECT_NEAR(frame.time, 0.4, 1e-9);
  const Moment& then = rig.simulator.shot().moment;
  EXPECT_NEAR(then.robot.position.x, 0.24, 0.002);
  EXPECT_TRUE(
      std::ranges::equal(to_rgb(frame.image).values(), render(small_world(), then).frame.values()));
}

TEST(Simulator, NoFrameKeepsAnythingOfAnEarlierWorld) {
  Rig rig(flawless(), {});
  const std::array<void (*)(World&), 7> changes{
      [](World& world) { world.lighting = scaled(world.lighting, {0.99F, 1, 0.98F}); },
      [](World& world) { world.lighting.lamps.front().position.x += 0.5F; },
      [](World& world) { world.lighting.lamps.pop_back(); },
      [](World& world) { world.scenery.resize(3); },
      [](World& world) { world.field.lines.reset(); },
      [](World& world) { std::get<Mirror>(world.camera.optics).rim_px -= 2; },
      [](World& world) {
        world = draw_world(preset_field("msl").value(), View::kForward, {50, 70}, 2);
      }};
  for (const auto change : changes) {
    rig.drive({0.2, 0, 1}, 0.1);
    World world = rig.simulator.world();
    change(world);
    rig.simulator.set_world(world);
    const RgbImage frame = rig.frame_after(0.04);
    const Rendering fresh = render(world, rig.simulator.shot().moment);
    EXPECT_TRUE(frame == fresh.frame);
    EXPECT_TRUE(rig.simulator.shot().truth.labels == fresh.truth.labels);
  }
}

TEST(Simulator, AnAutomaticCameraFollowsTheLightSlowly) {
  for (const bool automatic : {false, true}) {
    Rig rig(flawless(), {.auto_exposure = automatic, .auto_white_balance = automatic});
    const RgbImage before = rig.frame_after(0);
    World dim = rig.simulator.world();
    dim.lighting = scaled(dim.lighting, {0.6F, 0.4F, 0.2F});
    rig.simulator.set_world(dim);
    const RgbImage soon = rig.frame_after(0.04);
    const RgbImage later = rig.frame_after(1.5);
    for (const auto channel : {&Rgb::r, &Rgb::g, &Rgb::b}) {
      const double usual = mean_of(before, channel);
      EXPECT_LT(mean_of(soon, channel), 0.93 * usual);
      EXPECT_NEAR(mean_of(later, channel), automatic ? usual : mean_of(soon, channel),
                  0.06 * usual);
    }
  }
}

TEST(Simulator, FlickerMakesMovingBandsUnlessTheExposureIsAPeriod) {
  const auto gains = [](double exposure_time, double after) {
    Rig steady(flawless(), {});
    Rig rig(flawless(), {.flicker = {0.5, 100, exposure_time, 0.02}});
    const RgbImage plain = steady.frame_after(after);
    const RgbImage banded = rig.frame_after(after);
    const auto gain = [&](int y) {
      return mean_of(banded, &Rgb::g, y, y + 1) / mean_of(plain, &Rgb::g, y, y + 1);
    };
    return std::pair(gain(12), gain(24));
  };
  // Two periods cover the 48 rows, and each frame starts a third of one later.
  EXPECT_LT(gains(0.001, 0.1).first, 0.85);
  EXPECT_GT(gains(0.001, 0.1).second, 1.1);
  EXPECT_LT(gains(0.001, 0.14).second, 0.95);
  EXPECT_NEAR(gains(0.01, 0.1).first, 1, 0.005);
}

TEST(Simulator, RandomRobotsReachPosesOnLateAndNoisyVision) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Physique physique = draw_physique(static_cast<Wheels>(seed % 3), 0.09, seed);
    Rig rig(physique, {.frames = false}, {.robot = {{-0.6, 0.2}, 1.0 * seed}}, small_world(seed));
    GoToPose controller(physique.chassis);
    const Pose goal{{0.6, -0.2}, 2.0 * seed};
    std::optional<TimedPose> seen;
    while (rig.now < 9) {
      if (const Senses senses = rig.cycle(); !senses.poses.empty()) seen = senses.poses.back();
      if (!seen) continue;
      const Pose pose =
          rig.trail.brought_forward(seen->pose, seen->time - physique.link.camera_delay);
      ASSERT_TRUE(
          rig.simulator.body().drive(controller.steer(pose, goal, 1 / kFrameRate), rig.now));
    }
    EXPECT_LT(norm(rig.pose().position - goal.position), seed % 3 == 2 ? 0.02 : 0.004) << seed;
    EXPECT_LT(std::abs(wrapped(rig.pose().heading - goal.heading)), kDegree) << seed;
    EXPECT_EQ(rig.simulator.contacts(), 0) << seed;
  }
}

}  // namespace
}  // namespace ocellus::sim
