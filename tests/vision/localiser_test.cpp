#include "ocellus/vision/localiser.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "painted_field.hpp"

namespace ocellus::test {
namespace {

constexpr double kFrame = 1.0 / 30;

class Localising : public testing::Test {
 protected:
  const Localisation& show(Localiser& to, const Seen& seen, const Motion& motion = {}) {
    const Observation observation{time += kFrame, seen.marks, seen.sightings, motion};
    tracked = to.track(observation);
    if (!tracked) to.search(observation);
    return to.result();
  }
  const Localisation& show(const Seen& seen, const Motion& motion = {}) {
    return show(localiser, seen, motion);
  }
  Seen from(const Pose& pose) { return {field, pose, random}; }

  static testing::AssertionResult is_at(const Localisation& found, const Pose& truth,
                                        double metres = 0.01) {
    if (!found.pose) return testing::AssertionFailure() << "it is " << name_of(found.status);
    const double miss = norm(found.pose->position - truth.position);
    const double turn = std::abs(wrapped(found.pose->heading - truth.heading));
    if (miss < metres && turn < 2 * metres) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is off by " << miss << " m and " << turn << " rad";
  }

  Field field = preset_field("rcj-2020").value();
  Random random{7};
  Localiser localiser{field, 1};
  double time = 0;
  bool tracked = false;
  const Pose start{{0.4, -0.2}, 2};
};

TEST_F(Localising, FindsAnyPoseFromOneFrame) {
  for (int i = 0; i < 40; ++i) {
    const Pose truth{{random.uniform(-1.1, 1.1), random.uniform(-0.8, 0.8)},
                     random.uniform(-3.14, 3.14)};
    localiser.reset();
    const Localisation& found = show(from(truth));
    EXPECT_TRUE(is_at(found, truth)) << i;
    EXPECT_EQ(found.status, PoseStatus::kSeen);
  }
}

TEST_F(Localising, GivesBothHalvesAndNoPoseUntilAGoalShows) {
  const Localisation& found = show(from(start).without_goals());
  EXPECT_EQ(found.status, PoseStatus::kAmbiguous);
  EXPECT_FALSE(found.pose);
  ASSERT_EQ(found.candidates.size(), 2);
  EXPECT_NEAR(norm(found.candidates[0].position + found.candidates[1].position), 0, 1e-9);
  EXPECT_NEAR(std::abs(found.candidates[0].position.x), 0.4, 0.01);
  EXPECT_FALSE(show(from(start).without_goals()).pose);
  EXPECT_TRUE(is_at(show(from(start)), start));
}

TEST_F(Localising, KeepsItsSideThroughTheCentreWhileTheGoalsAreHidden) {
  show(from(start));
  for (int i = 1; i <= 40; ++i) {
    const Pose truth{(1 - i / 20.0) * start.position, start.heading + 0.08 * i};
    ASSERT_TRUE(is_at(show(from(truth).without_goals()), truth, 0.02)) << i;
    EXPECT_TRUE(tracked) << i;
  }
}

TEST_F(Localising, RecoversAtOnceFromBeingCarriedOff) {
  for (int i = 0; i < 30; ++i) {
    const Pose truth{{random.uniform(-1, 1), random.uniform(-0.7, 0.7)},
                     random.uniform(-3.14, 3.14)};
    EXPECT_TRUE(is_at(show(from(truth)), truth, 0.02)) << i;
    show(from(truth));
  }
}

TEST_F(Localising, GivesNoWrongPoseAfterBeingTurnedToTheOtherEndBetweenTwoFrames) {
  show(from(start));
  for (int i = 0; i < 6; ++i) {
    const Localisation& found = show(from(opposite(start)));
    EXPECT_TRUE(!found.pose || is_at(found, opposite(start))) << i;
  }
  EXPECT_TRUE(is_at(localiser.result(), opposite(start)));
}

TEST_F(Localising, KeepsItsSideWhenAShirtPassesForAGoal) {
  show(from(start));
  Seen fooled = from(start);
  fooled.sightings = {from(opposite(start)).sightings.front()};
  for (int i = 0; i < 100; ++i) ASSERT_TRUE(is_at(show(fooled), start));
  EXPECT_TRUE(is_at(show(from(start).without_goals()), start));
}

TEST_F(Localising, ASideThatOnlyAShirtGaveYieldsToAGoalThatStays) {
  Seen fooled = from(start);
  fooled.sightings = {from(opposite(start)).sightings.front()};
  EXPECT_TRUE(is_at(show(fooled), opposite(start)));
  Seen one_goal = from(start);
  one_goal.sightings.pop_back();
  for (int i = 0; i < 20; ++i) show(one_goal);
  EXPECT_TRUE(is_at(localiser.result(), start));
}

TEST_F(Localising, IsLostSoonAfterTheLinesGoAndThenDoesNotGuessItsSide) {
  show(from(start));
  EXPECT_EQ(show({}).status, PoseStatus::kPredicted);
  for (int i = 0; i < 20; ++i) show({});
  EXPECT_EQ(localiser.result().status, PoseStatus::kLost);
  EXPECT_FALSE(localiser.result().pose);
  EXPECT_FALSE(show(from(start).without_goals()).pose);
}

TEST_F(Localising, AGyroTellsTheSideAfterBeingCarriedOff) {
  const auto gyro = [](const Pose& pose) { return Motion{.gyro = pose.heading + 40}; };
  show(from(start), gyro(start));
  const Pose carried{{-0.5, 0.3}, -0.9};
  for (int i = 0; i < 60; ++i) show({}, gyro(carried));
  EXPECT_TRUE(is_at(show(from(carried).without_goals(), gyro(carried)), carried));
}

TEST_F(Localising, OdometryInAnyFrameCarriesThePoseAcrossABlindSpell) {
  const Pose wheels_origin{{30, -4}, 1};
  const auto wheels = [&](const Pose& pose) {
    return Motion{.odometry = Pose{wheels_origin.to_field(pose.position),
                                   pose.heading + wheels_origin.heading}};
  };
  show(from(start), wheels(start));
  Pose truth = start;
  double error = 0;
  for (int i = 0; i < 10; ++i) {
    truth = {truth.to_field({0.015, 0.005}), truth.heading + 0.03};
    const Localisation& found = show({}, wheels(truth));
    ASSERT_TRUE(is_at(found, truth)) << i;
    EXPECT_GT(found.position_error, std::exchange(error, found.position_error));
  }
  EXPECT_TRUE(is_at(show(from(truth).without_goals(), wheels(truth)), truth));
  EXPECT_TRUE(tracked);
}

TEST_F(Localising, IgnoresReadingsThatAreNotNumbers) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  for (int i = 0; i < 3; ++i) {
    EXPECT_TRUE(is_at(show(from(start), {Pose{{nan, 0}, 0}, nan}), start));
  }
}

TEST_F(Localising, OneStraightLineGivesNoPose) {
  const Pose by_the_side{{0, 0.5}, 0};
  Seen near(field, by_the_side, random, 0.45);
  near.marks.insert(near.marks.end(), near.marks.begin(), near.marks.begin() + 4);
  EXPECT_FALSE(show(near).pose);
}

TEST_F(Localising, AFieldWithNoGoalsIsAmbiguousUntilTheRobotIsPlaced) {
  field.landmarks.clear();
  Localiser plain(field, 1);
  EXPECT_TRUE(is_at(show(plain, from(start)), opposite(start)));
  EXPECT_EQ(plain.result().status, PoseStatus::kAmbiguous);
  plain.place({{0.5, 0}, 1.7});
  EXPECT_TRUE(is_at(show(plain, from(start)), start));
  EXPECT_EQ(plain.result().status, PoseStatus::kSeen);
}

TEST_F(Localising, LinesThatAreNotSymmetricNeedNoGoal) {
  field.landmarks.clear();
  Lines lines = field.lines.value_or(Lines{});
  lines.segments.resize(7);
  field.lines = lines;
  Localiser lopsided(field, 1);
  const Pose truth{{-0.3, 0.1}, -2.5};
  EXPECT_TRUE(is_at(show(lopsided, from(truth)), truth));
  EXPECT_EQ(lopsided.result().status, PoseStatus::kSeen);
}

}  // namespace
}  // namespace ocellus::test
