// One profile over several lights.

#include <gmock/gmock.h>

#include "ocellus/calibrate/carry_over.hpp"
#include "ocellus/color/signature_watch.hpp"
#include "ocellus/field/description.hpp"
#include "support/lights.hpp"

namespace ocellus::test {
namespace {

using sim::BallPlace;
using testing::Contains;
using testing::ElementsAre;

auto lists(const char* code) { return Contains(testing::Field(&Problem::code, code)); }

class Lights : public testing::Test {
 protected:
  [[nodiscard]] Calibration learn(sim::Color light, const Profile* previous = nullptr,
                                  BallPlace ball = BallPlace::kNearby) const {
    return calibrate_colors(field, render_frames(relit(world, light), 4, ball), {}, previous)
        .value();
  }

  Field field = preset_field("rcj-2026").value();
  Label orange = *field.label_of("orange");
  sim::World world = sim::draw_world(field, View::kMirror, {320, 240}, 3);
  sim::Color warm = sim::color_of_temperature(3000);
};

TEST_F(Lights, InterleavedFramesAreSortedAndShareOneGeometry) {
  const std::vector lights{lux(1000), lux(400), warm};
  const std::vector<RgbImage> frames = render_mixed(world, lights, 12);
  const Calibration calibration = calibrate(field, frames).value();
  ASSERT_EQ(calibration.profile.palette_count(), 3);
  EXPECT_THAT(calibration.lights[0].frames, ElementsAre(2, 5, 8, 11));
  EXPECT_THAT(calibration.lights[1].frames, ElementsAre(1, 4, 7, 10));
  EXPECT_EQ(calibration.profile.camera.view, View::kMirror);
  ASSERT_TRUE(calibration.geometry);
  EXPECT_GT(calibration.geometry->check.frames.size(), 8);
  for (int i = 0; i < 3; ++i) {
    EXPECT_GT(score_of(calibration.profile, 2 - i, relit(world, lights[i])).accuracy(), 0.95) << i;
    EXPECT_EQ(calibration.profile.palette_at(i).signatures.size(), 4);
  }

  const Profile& profile = calibration.profile;
  SignatureWatch watch(profile.palette, profile.other_palettes, profile.camera.hidden,
                       {.persistence = 1});
  EXPECT_EQ(watch.update(view_of(frames[2])).kind, SignatureVerdict::Kind::kKeep);
  EXPECT_EQ(watch.update(view_of(frames[0])).kind, SignatureVerdict::Kind::kSwitch);
}

TEST_F(Lights, AStillCameraTellsThreeLevelsApart) {
  const Field vsss = preset_field("vsss").value();
  const sim::World above = sim::draw_world(vsss, View::kOverhead, {320, 240}, 1);
  const Calibration calibration =
      calibrate_colors(vsss, render_mixed(above, {lux(450), lux(1000), lux(1600)}, 9)).value();
  ASSERT_EQ(calibration.profile.palette_count(), 3);
  EXPECT_THAT(calibration.lights[1].frames, ElementsAre(1, 4, 7));
  EXPECT_LT(calibration.lights[2].shift.brightness(), calibration.lights[1].shift.brightness());
}

TEST_F(Lights, OneLightSeenFromManyPlacesStaysOne) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    const sim::World forward = sim::draw_world(field, View::kForward, {208, 160}, seed);
    EXPECT_EQ(calibrate_colors(field, render_frames(forward, 14)).value().profile.palette_count(),
              1);
  }
}

TEST_F(Lights, AWallOrARobotThatFillsTheViewIsNoOtherFloor) {
  const sim::World ahead =
      relit(sim::draw_world(field, View::kForward, {208, 160}, 335), lux(1600));
  std::vector<RgbImage> frames(10);
  for (int i = 0; i < 10; ++i)
    frames[i] = sim::render(ahead, sim::draw_moment(ahead, 20 + i)).frame;
  const Calibration calibration = calibrate_colors(field, frames, {.view = View::kForward}).value();
  EXPECT_EQ(calibration.profile.palette_count(), 1);
}

TEST_F(Lights, ABallShownUnderOneLightIsKnownUnderTheOther) {
  std::vector<RgbImage> frames = render_frames(world, 4);
  std::ranges::move(render_frames(relit(world, lux(300)), 4, BallPlace::kAbsent),
                    std::back_inserter(frames));
  const Calibration calibration = calibrate_colors(field, frames).value();
  ASSERT_EQ(calibration.lights.size(), 2);
  EXPECT_THAT(calibration.learned, Contains(orange));
  EXPECT_THAT(calibration.lights[0].unseen, Contains(orange));
  EXPECT_THAT(calibration.problems, lists("carried_color"));
  EXPECT_GT(score_of(calibration.profile, 0, relit(world, lux(300))).recall(orange), 0.85);
}

TEST_F(Lights, ANewLightGoesFirstAndOneLearnedAgainIsReplaced) {
  const Profile day = learn(lux(1000)).profile;
  const Calibration evening = learn(0.5F * warm, &day, BallPlace::kAbsent);
  EXPECT_THAT(evening.profile.other_palettes, ElementsAre(day.palette));
  EXPECT_THAT(evening.lights.at(1).frames, testing::IsEmpty());
  EXPECT_THAT(evening.problems, lists("kept_color"));
  EXPECT_GT(score_of(evening.profile, 0, relit(world, 0.5F * warm)).recall(orange), 0.85);
  EXPECT_THAT(learn(lux(1100), &evening.profile).profile.other_palettes,
              ElementsAre(evening.profile.palette));
}

TEST_F(Lights, AKeptLightGainsAClassThatItLacked) {
  const Profile day = learn(lux(1000), nullptr, BallPlace::kAbsent).profile;
  ASSERT_EQ(day.palette.find(orange), nullptr);
  const Profile both = learn(lux(400), &day).profile;
  EXPECT_GT(score_of(both, 1, world).recall(orange), 0.85);
  EXPECT_EQ(both.palette_at(1).signatures, day.palette.signatures);
}

TEST_F(Lights, DroppedLightsAreReported) {
  Profile full = learn(lux(300)).profile;
  full.other_palettes.assign(Profile::kMostPalettes - 1, full.palette);
  const Calibration crowded = learn(lux(1000), &full);
  EXPECT_EQ(crowded.profile.palette_count(), Profile::kMostPalettes);
  EXPECT_THAT(crowded.problems, lists("lights_dropped"));

  full.camera.size = {640, 480};
  const Calibration resized = learn(lux(1000), &full);
  EXPECT_EQ(resized.profile.palette_count(), 1);
  EXPECT_THAT(resized.problems, lists("lights_dropped"));
}

TEST(ShiftBetween, IsNotMisledByAClassThatWasLearnedWrongly) {
  const LogColor shift{0.3F, 0.1F, -0.2F};
  const std::vector<LearnedColor> before{{.label = 1, .samples = {{60, 120, 80}}},
                                         {.label = 2, .samples = {{150, 150, 150}}},
                                         {.label = 3, .samples = {{170, 90, 20}}}};
  std::vector<LearnedColor> after(before.size());
  std::ranges::transform(before, after.begin(), Relight(shift));
  after[2].samples = {{20, 40, 200}};
  EXPECT_LT(size_of(shift_between(before, after, 1) - shift), 0.2);
}

}  // namespace
}  // namespace ocellus::test
