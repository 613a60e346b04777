#include "ocellus/embedded/reckoner.hpp"

#include <gtest/gtest.h>

#include <set>

#include "ocellus/core/numbers.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/robot/split_training.hpp"
#include "serial/terminal.hpp"

namespace ocellus {
namespace {

using embedded::reckoning::kWeights;

/// The sketch of a differential drive, with wheels 0.2 m apart and ticks of 0.1 mm.
struct Sketch {
  bool turn(double left, double right) {
    now_ms += 10;
    ticks[0] += static_cast<std::int32_t>(std::lround(100 * left));
    ticks[1] += static_cast<std::int32_t>(std::lround(100 * right));
    link.poll(down, now_ms, reckoner);
    return reckoner.update(now_ms, ticks);
  }

  std::uint32_t now_ms = 0xFFFFFE00;  // It wraps round after half a second.
  embedded::Ticks ticks{};
  Wire down;
  embedded::Link link{embedded::kLifeMs};
  embedded::Reckoner reckoner{embedded::Kinematics<float>::differential(0.2F), 1e-4F};
};

std::vector<float> random_weights(Random& random) {
  std::vector<float> weights(kWeights);
  for (float& weight : weights) weight = static_cast<float>(random.normal());
  return weights;
}

void send_part(const std::vector<float>& weights, std::size_t part, Wire& wire) {
  const std::uint32_t name = embedded::name_of_weights(weights.data(), weights.size());
  wire.send(embedded::weights_packet(name, weights.data(), weights.size(), part));
}

TEST(Reckoner, CarriesALatePoseRoundAnArcAndThenLetsItGo) {
  Sketch sketch;
  for (int i = 0; i < 60; ++i) EXPECT_FALSE(sketch.turn(0.8, 1.2));
  sketch.down.send(embedded::fix_packet({7, 234, {1, 2, kPi / 2}}));
  ASSERT_TRUE(sketch.turn(0.8, 1.2));
  // At 1 m/s and 2 rad/s, about the point (0.5, 2).
  const embedded::Pose<float> pose = sketch.reckoner.pose();
  EXPECT_NEAR(pose.x, 0.5 + 0.5 * std::cos(0.468), 1e-3);
  EXPECT_NEAR(pose.y, 2 + 0.5 * std::sin(0.468), 1e-3);
  EXPECT_NEAR(pose.heading, kPi / 2 + 0.468, 1e-3);

  for (int i = 0; i < 25; ++i) EXPECT_TRUE(sketch.turn(0.8, 1.2));
  EXPECT_FALSE(sketch.turn(0.8, 1.2));
  sketch.down.send(embedded::fix_packet({8, 5000, {1, 2, 0}}));
  EXPECT_FALSE(sketch.turn(0.8, 1.2));
}

TEST(Reckoner, SwapsInOnlyWholeSetsOverALinkThatLosesAndDamages) {
  Random random(1);
  Sketch sketch;
  sketch.turn(0, 0);
  std::set<std::uint32_t> sent{0};
  std::set<std::uint32_t> used;
  for (int set = 0; set < 60; ++set) {
    const std::vector<float> weights = random_weights(random);
    sent.insert(embedded::name_of_weights(weights.data(), kWeights));
    // Some sets are given up before all of their parts can have come.
    for (std::size_t count = random.below(120); count > 0; --count) {
      if (random.uniform() < 0.3) continue;
      send_part(weights, count % embedded::parts_for(kWeights), sketch.down);
      if (random.uniform() < 0.3) sketch.down.bytes[random.below(sketch.down.bytes.size())] ^= 4U;
      sketch.turn(0, 0);
      used.insert(sketch.reckoner.weights());
    }
  }
  // The name is worked out from the weights in use, so a blend would have one that was never sent.
  EXPECT_TRUE(std::ranges::includes(sent, used));
  EXPECT_GT(used.size(), 25);
  EXPECT_LT(used.size(), sent.size());
}

TEST(Reckoner, RefusesWeightsOfAnotherShapeOrNameOrThatAreNoNumbers) {
  Random random(2);
  Sketch sketch;
  sketch.turn(0, 0);
  std::vector<float> broken = random_weights(random);
  broken[100] = NAN;
  const std::vector<float> sound = random_weights(random);
  for (const std::vector<float>& weights : {broken, std::vector<float>(kWeights + 4, 1)}) {
    for (std::size_t part = 0; part < embedded::parts_for(weights.size()); ++part) {
      send_part(weights, part, sketch.down);
    }
  }
  for (std::size_t part = 0; part < embedded::parts_for(kWeights); ++part) {
    sketch.down.send(embedded::weights_packet(123, sound.data(), kWeights, part));
  }
  sketch.turn(0, 0);
  EXPECT_EQ(sketch.reckoner.weights(), 0);
}

/// A robot that goes to and fro along x, and whose poses come 200 ms late.
struct Shuttle {
  /// Returns its error at the end, at full speed.
  double run(int seconds) {
    for (int i = 0; i < 100 * seconds; ++i) {
      const double speed = std::round(100 * std::cos(way.size() * kPi / 100)) / 100;
      way.push_back(way.back() + 0.01 * grip * speed);
      const double now = way.size() / 100.0;
      const TimedPose seen{{{way[way.size() - 21], 0}}, now};
      trainer.cycle(now, std::span(&seen, i % 3 == 0 ? 1 : 0), [&](auto packet) {
        weight_packets += packet.size() > 25 ? 1 : 0;
        sketch.down.send(packet);
      });
      sketch.turn(speed, speed);
      Wire up;
      sketch.reckoner.send_estimate(up);
      embedded::PacketReader reader;
      for (const std::uint8_t byte : up.bytes) {
        if (!reader.push(byte)) continue;
        embedded::Cursor content = reader.content();
        const embedded::Kind kind = take_kind(content);
        trainer.take(kind, content);
      }
    }
    return std::abs(sketch.reckoner.pose().x - way.back());
  }

  double grip = 1;
  Sketch sketch;
  SplitTrainer trainer{0.2};
  std::vector<double> way = std::vector<double>(21, 0.0);
  int weight_packets = 0;
};

TEST(SplitTraining, LearnsSlipAndTeachesARestartedRobotAgain) {
  Shuttle shuttle{.grip = 0.75};
  EXPECT_GT(shuttle.run(2), 0.04);
  EXPECT_LT(shuttle.run(20), 0.005);
  shuttle.sketch = {};
  EXPECT_LT(shuttle.run(2), 0.005);
  EXPECT_GT(shuttle.trainer.tally().encoder_error, 5 * shuttle.trainer.tally().robot_error);
}

TEST(SplitTraining, SendsNothingThatIsNoBetter) {
  Shuttle shuttle;
  EXPECT_LT(shuttle.run(22), 0.002);
  EXPECT_GT(shuttle.trainer.tally().rounds, 2);
  EXPECT_EQ(shuttle.weight_packets, 0);
}

}  // namespace
}  // namespace ocellus
