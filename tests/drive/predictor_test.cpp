#include "ocellus/drive/predictor.hpp"

#include <gtest/gtest.h>

#include "ocellus/drive/learn.hpp"
#include "support/allocations.hpp"
#include "support/made_drive.hpp"

namespace ocellus {
namespace {

constexpr test::MadeRobot kScrubbing{.scrub = 0.15};
constexpr int kFramesAhead = 6;

DriveModel quickly_learned(const DriveLog& log) {
  return learn_drive({&log, 1}, {.hidden = HiddenLayers{32}, .effort = 0.6}).value().model;
}

/// The mean error 0.2 s ahead, over the second half of a log.
double late_error(const DriveModel& model, const DriveLog& log, bool adapt = true) {
  const std::vector<PosePrediction> predictions = predict_log(model, log, 0.2, adapt);
  double sum = 0;
  double count = 0;
  for (std::size_t i = log.poses.size() / 2; i + kFramesAhead < log.poses.size(); ++i, ++count) {
    sum += norm(predictions[i].pose.position - log.poses[i + kFramesAhead].pose.position);
  }
  return sum / count;
}

TEST(PosePredicting, PhysicsSeesThroughTheDelay) {
  const DriveLog log = test::made_log({.delay = 0.22});
  const DriveModel model = learn_drive({&log, 1}, {.network = false}).value().model;
  const DriveLog other = test::made_log({.delay = 0.22}, {.seconds = 10, .seed = 2});
  EXPECT_LT(late_error(model, other), 0.003);
  EXPECT_GT(late_error({.input = DriveInput::kNone}, other), 0.02);
}

TEST(PosePredicting, ANetworkLearnsTheRestAdaptsAndKnowsItsLimits) {
  const DriveModel model = quickly_learned(test::made_log(kScrubbing, {.seconds = 90}));
  ASSERT_TRUE(model.own);
  const DriveModel physics{.response = model.response};
  const DriveLog log = test::made_log(kScrubbing, {.seconds = 20, .seed = 2});
  EXPECT_LT(late_error(model, log), 0.7 * late_error(physics, log));

  test::MadeRobot tired = kScrubbing;
  tired.speed = 0.55;
  tired.delay += 0.04;
  const DriveLog later = test::made_log(tired, {.seconds = 60, .seed = 3});
  EXPECT_LT(late_error(model, later), 0.85 * late_error(model, later, false));

  const DriveLog wild = test::made_log({.grip = 40}, {.seconds = 5, .speed = 9});
  const PosePrediction beyond = predict_log(model, wild, 0.2).back();
  EXPECT_EQ(beyond.trust, 0);
  EXPECT_EQ(beyond.pose.position, predict_log(physics, wild, 0.2).back().pose.position);

  DriveLog cut = log;
  cut.poses.resize(250);
  cut.commands.resize(250);
  const PosePrediction last = predict_log(model, cut, 0.2).back();
  EXPECT_EQ(last.trust, 1);
  EXPECT_EQ(last.pose.position, predict_log(model, log, 0.2)[249].pose.position);

  PosePredictor predictor(model);
  const std::size_t before = test::allocations();
  for (std::size_t i = 0; i < log.poses.size(); ++i) {
    predictor.add_input(log.commands[i].time, log.commands[i].twist);
    predictor.add_pose(log.poses[i].time, log.poses[i].pose);
    std::ignore = predictor.predict(0.3);
  }
  EXPECT_EQ(test::allocations(), before);
}

TEST(PosePredicting, OthersAreLearnedFromPosesAlone) {
  const auto unheard = [](DriveLog log) {
    log.commands.clear();
    return log;
  };
  const DriveModel model = quickly_learned(unheard(test::made_log({}, {.seconds = 90})));
  EXPECT_EQ(model.input, DriveInput::kNone);
  const DriveLog log = unheard(test::made_log({}, {.seconds = 20, .seed = 2}));
  EXPECT_LT(late_error(model, log), 0.75 * late_error({.input = DriveInput::kNone}, log));

  const DriveModel ours{.response = {.delay = 0.1}, .on_board = {1, 2}};
  const DriveModel both = merged(ours, model);
  EXPECT_EQ(both.response, ours.response);
  EXPECT_EQ(both.others, model.others);
  EXPECT_EQ(merged(both, DriveModel{}), (DriveModel{.others = model.others, .on_board = {1, 2}}));
}

TEST(PosePredicting, OddSamplesHaveDefinedAnswers) {
  const double nan = std::nan("");
  PosePredictor predictor(DriveModel{});
  predictor.add_pose(0, {{nan, 0}, 0});
  EXPECT_FALSE(predictor.predict(0.1));
  predictor.add_input(0, {1, 0, 0});
  predictor.add_input(0.01, {nan, 0, 0});
  for (int i = 0; i <= 10; ++i) predictor.add_pose(1 + 0.03 * i, {{0, 0.03 * i}, kPi / 2});
  predictor.add_pose(1.1, {{5, 5}, 0});
  EXPECT_NEAR(norm(predictor.predict(0.5)->pose.position - Vec2{0, 0.8}), 0, 1e-3);
  EXPECT_NEAR(predictor.predict(0.5)->velocity.y, 1, 1e-3);
  EXPECT_NEAR(predictor.predict(nan)->pose.position.y, 0.3, 1e-3);

  // A robot that turns up elsewhere after a gap did not fly there.
  predictor.add_pose(9, {{4, 4}, 0});
  EXPECT_NEAR(norm(predictor.predict(0.1)->pose.position - Vec2{4.1, 4}), 0, 1e-3);
}

}  // namespace
}  // namespace ocellus
