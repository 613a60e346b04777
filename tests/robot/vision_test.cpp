#include <gmock/gmock.h>

#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "support/allocations.hpp"
#include "support/rendered.hpp"

namespace ocellus::test {
namespace {

class Seeing : public testing::Test {
 protected:
  Field field = preset_field("rcj-2026").value();
  sim::World world = sim::draw_world(field, View::kMirror, {320, 240}, 3, {.distractors = true});
  std::vector<RgbImage> frames = render_frames(world, 6);
  Profile profile = calibrate_colors(field, frames).value().profile;
  Vision vision{profile};
};

TEST_F(Seeing, AllocatesNothingAfterTheFirstFrame) {
  const RgbImage blank(world.camera.size);
  ASSERT_TRUE(vision.process(view_of(blank), 0));
  const std::size_t before = allocations();
  std::size_t objects = 0;
  for (int i = 0; i < std::ssize(frames); ++i) {
    objects += vision.process(view_of(frames[i]), i).value()->objects.size();
  }
  EXPECT_EQ(allocations(), before);
  EXPECT_GT(objects, 2 * frames.size());
}

TEST_F(Seeing, FollowsARollingBall) {
  sim::Moment moment = sim::draw_moment(world, 7);
  moment.robot = {};
  moment.others.clear();
  moment.distractors.clear();
  std::vector<int> tracks;
  for (int i = 0; i < 30; ++i) {
    moment.balls.at(0).position = {-0.3 + 0.02 * i, 0.25};
    const RgbImage frame = sim::render(world, moment).frame;
    for (const SeenObject& object : vision.process(view_of(frame), i / 30.0).value()->objects) {
      if (object.kind == "ball") tracks.push_back(object.track);
    }
  }
  ASSERT_GE(tracks.size(), 28);
  EXPECT_THAT(tracks, testing::Each(tracks.front()));
}

TEST_F(Seeing, SeesNothingInNoiseOrAFrameOfOneColour) {
  Random random(1);
  RgbImage noise(world.camera.size);
  for (Rgb& pixel : noise.values()) pixel = ColorTable::color_of(random.below(ColorTable::kCells));
  EXPECT_THAT(vision.process(view_of(noise), 0).value()->objects, testing::IsEmpty());
  for (const LearnedColor& color : profile.palette.colors) {
    const RgbImage plain(world.camera.size, color.typical);
    EXPECT_THAT(vision.process(view_of(plain), 0).value()->objects, testing::IsEmpty());
  }
}

TEST_F(Seeing, LabelsNothingOnTheBodyNorAmongTheOnlookers) {
  const sim::Rendering rendering = sim::render(world, sim::draw_moment(world, 9));
  ASSERT_TRUE(vision.process(view_of(rendering.frame), 0));
  const LabelImage labels = vision.labels(view_of(rendering.frame));
  for (std::size_t i = 0; i < labels.values().size(); ++i) {
    if (profile.camera.hidden.values()[i] != 0) {
      ASSERT_EQ(labels.values()[i], kUnknown);
    }
  }
  sim::Score score(field);
  score.add(rendering.truth, labels, {});
  EXPECT_GT(score.recall(kUnknown), 0.99);
}

TEST_F(Seeing, NamesBothSizesOfAFrameThatDoesNotFit) {
  EXPECT_THAT(vision.process(view_of(RgbImage({64, 48})), 0).error().message,
              testing::ContainsRegex("64x48.*320x240"));
}

}  // namespace
}  // namespace ocellus::test
