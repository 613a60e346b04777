// What calibration is told besides the frames, and what it tells in return.

#include <gmock/gmock.h>

#include "ocellus/field/description.hpp"
#include "support/rendered.hpp"

namespace ocellus::test {
namespace {

using sim::BallPlace;
using testing::Contains;

auto has_code(const char* code) { return Contains(testing::Field(&Problem::code, code)); }

class Advice : public testing::Test {
 protected:
  // A pixel of the first frame that lies well inside a class.
  [[nodiscard]] Hint point_at(Label label) const {
    const Plane<Label> truth = sim::render(world, sim::draw_moment(world, 0)).truth.labels;
    for (int y = 2; y < truth.height() - 2; ++y) {
      for (int x = 2; x < truth.width() - 2; ++x) {
        if (truth(x, y) == label && truth(x - 2, y) == label && truth(x + 2, y) == label &&
            truth(x, y - 2) == label && truth(x, y + 2) == label) {
          return {0, x, y, label};
        }
      }
    }
    ADD_FAILURE() << "the class is not in view";
    return {};
  }

  [[nodiscard]] sim::Score score_of(const Calibration& calibration) const {
    sim::Score score(field);
    score_new_frames(world, calibration.profile, 4, BallPlace::kNearby, score);
    return score;
  }

  Field field = preset_field("rcj-2026").value();
  Label orange = *field.label_of("orange");
  Label yellow = *field.label_of("yellow");
  Label blue = *field.label_of("blue");
  sim::World world = sim::draw_world(field, View::kMirror, {400, 300}, 3);
};

TEST_F(Advice, AGoodCalibrationHasNoProblems) {
  EXPECT_THAT(calibrate_colors(field, render_frames(world, 6)).value().problems,
              testing::IsEmpty());
}

TEST_F(Advice, GoalsWithNoWordsMayBeSwappedUntilAHintSettlesThem) {
  Field vague = field;
  vague.colors[yellow - 1].word = vague.colors[blue - 1].word = "any";
  const std::vector<RgbImage> frames = render_frames(world, 4);
  EXPECT_THAT(calibrate_colors(vague, frames).value().problems, has_code("may_be_swapped"));
  for (const Label label : {yellow, blue}) {
    const Calibration hinted =
        calibrate_colors(vague, frames, {.hints = {point_at(label)}}).value();
    EXPECT_THAT(hinted.problems, Not(has_code("may_be_swapped")));
    EXPECT_GT(score_of(hinted).recall(yellow), 0.9);
    EXPECT_GT(score_of(hinted).recall(blue), 0.9);
  }
}

TEST_F(Advice, AHintTeachesAClassThatHasNoShapeToGoBy) {
  Field bare = field;
  std::erase_if(bare.landmarks, [&](const Landmark& landmark) { return landmark.color == yellow; });
  const std::vector<RgbImage> frames = render_frames(world, 4);
  EXPECT_THAT(calibrate_colors(bare, frames).value().unseen, Contains(yellow));
  EXPECT_GT(score_of(calibrate_colors(bare, frames, {.hints = {point_at(yellow)}}).value())
                .recall(yellow),
            0.8);
}

TEST_F(Advice, AHintCanSayThatSomethingIsNoClass) {
  Hint hint = point_at(yellow);
  hint.label = kUnknown;
  const std::vector<RgbImage> frames = render_frames(world, 4);
  EXPECT_EQ(calibrate_colors(field, frames, {.hints = {hint}})
                .value()
                .profile.palette.table[frames[0](hint.x, hint.y)],
            kUnknown);
}

TEST_F(Advice, AHintOutsideItsFrameIsRefused) {
  EXPECT_EQ(calibrate_colors(field, render_frames(world, 1), {.hints = {{0, 400, 10, blue}}})
                .error()
                .code,
            "bad_hint");
}

TEST_F(Advice, ABallThatIsNotShownAgainKeepsItsColour) {
  const Profile before = calibrate_colors(field, render_frames(world, 6)).value().profile;
  const Calibration after =
      calibrate_colors(field, render_frames(world, 4, BallPlace::kAbsent), {}, &before).value();
  EXPECT_THAT(after.unseen, Contains(orange));
  EXPECT_THAT(after.problems, has_code("kept_color"));
  EXPECT_GT(score_of(after).recall(orange), 0.9);
}

TEST_F(Advice, GoalsOfOnePaintAreTooAlike) {
  world.paints[blue] = world.paints[yellow];
  field.colors[blue - 1].word = "gold";
  EXPECT_THAT(calibrate_colors(field, render_frames(world, 8)).value().problems,
              Contains(testing::Field(
                  &Problem::message,
                  testing::ContainsRegex("(blue and yellow|yellow and blue) are too alike"))));
}

TEST_F(Advice, BadExposureIsPointedOut) {
  sim::World dim = world;
  dim.sensor.gain = 0.02F * world.sensor.gain;
  dim.sensor.noise = 1;
  EXPECT_THAT(calibrate_colors(field, render_frames(dim, 3)).value().problems,
              has_code("too_dark"));
  world.sensor.gain = 4 * world.sensor.gain;
  EXPECT_THAT(calibrate_colors(field, render_frames(world, 3)).value().problems,
              has_code("overexposed"));
}

TEST_F(Advice, AFloorOfAnotherColourThanDescribedIsPointedOut) {
  field.colors[field.floor.color - 1].word = "magenta";
  EXPECT_THAT(calibrate_colors(field, render_frames(world, 3)).value().problems,
              has_code("odd_floor"));
}

}  // namespace
}  // namespace ocellus::test
