#include <gmock/gmock.h>

#include "ocellus/color/light.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/io/own_thread.hpp"
#include "ocellus/sim/simulator.hpp"
#include "support/allocations.hpp"
#include "support/played.hpp"
#include "support/raw_frame.hpp"

namespace ocellus::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

constexpr sim::Color kDim{0.45F, 0.45F, 0.45F};
constexpr sim::Color kDimAndBlue{0.2F, 0.35F, 0.7F};

/// Cloth of one colour with folds and weave, over the frame from its left edge to `right`.
void cover(RgbImage& frame, Rgb color, int right, double folds) {
  Random random(right);
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < std::min(right, frame.width()); ++x) {
      const double shade = 0.8 + folds * std::sin(0.05 * x + 0.08 * y) + random.normal(0, 0.02);
      const auto level = [&](int channel) { return static_cast<std::uint8_t>(shade * channel); };
      frame(x, y) = {level(color.r), level(color.g), level(color.b)};
    }
  }
}

class Adapting : public testing::TestWithParam<View> {
 protected:
  Field field = preset_field("rcj-2026").value();
  sim::World world = sim::draw_world(field, GetParam(), {208, 160}, 5);
  Profile profile = calibrated(world);

  [[nodiscard]] Profile calibrated(const sim::World& in) const {
    return calibrate_colors(field, render_frames(in, 8), {.view = GetParam()}).value().profile;
  }
};

TEST_P(Adapting, SwitchesToALightThatItKnowsAndBack) {
  const sim::World dim = lit(world, kDim);
  profile.other_palettes = {calibrated(dim).palette};
  for (const LightMethod method : {LightMethod::kFloor, LightMethod::kOff}) {
    Play play(profile, {.light_method = method});
    const bool follows = method == LightMethod::kFloor;
    EXPECT_THAT(play.run(world, 20), IsEmpty());
    EXPECT_EQ(std::ranges::count(play.run(dim, 4), "light_switched"), follows ? 1 : 0);
    EXPECT_EQ(play.scene->light.palette, follows ? 1 : 0);
    EXPECT_THAT(play.run(dim, 20), IsEmpty());
    play.run(world, 4);
    EXPECT_EQ(play.scene->light.palette, 0);
    EXPECT_TRUE(play.vision.profile() == profile);
  }
  Play stills(profile, {.stills = true});
  EXPECT_THAT(stills.run(dim, 1), IsEmpty());
  EXPECT_EQ(stills.scene->light.palette, 1);
}

TEST_P(Adapting, LearnsANewLightAndCanUndoThat) {
  const sim::World changed = lit(world, kDimAndBlue);
  Play fixed(profile, {.light_method = LightMethod::kOff});
  ASSERT_LT(fixed.accuracy(changed), 0.8);

  Play play(profile);
  play.run(world, 10);
  EXPECT_FALSE(play.vision.roll_back());
  EXPECT_THAT(play.run(changed, 5), ElementsAre("light_changed"));
  EXPECT_EQ(play.scene->light.status, LightStatus::kChanged);
  EXPECT_TRUE(play.sees_ball());
  EXPECT_TRUE(play.vision.profile() == profile) << "a guess is not kept";
  EXPECT_THAT(play.run(changed, 15), ElementsAre("light_relearned"));
  EXPECT_EQ(play.scene->light.status, LightStatus::kKnown);
  EXPECT_GT(play.accuracy(changed), 0.93);

  const Profile adapted = play.vision.profile();
  ASSERT_EQ(adapted.palette_count(), 2);
  EXPECT_TRUE(adapted.palette == profile.palette);
  Play later(adapted);
  EXPECT_THAT(later.run(changed, 10), IsEmpty());
  EXPECT_TRUE(later.sees_ball());

  EXPECT_TRUE(play.vision.roll_back());
  EXPECT_TRUE(play.vision.profile() == profile);
  EXPECT_THAT(play.run(changed, 30), IsEmpty());
  EXPECT_EQ(play.scene->light.palette, 0);
}

TEST_P(Adapting, LearnsTheSameOnAThreadOfItsOwn) {
  std::vector<Profile> adapted;
  for (const Launcher launcher : {Launcher(when_needed), Launcher(on_own_thread)}) {
    Play play(profile, {.launcher = launcher});
    play.run(world, 10);
    // The first lesson is dropped while it is being worked out.
    play.run(lit(world, kDim), 10);
    EXPECT_THAT(play.run(lit(world, kDimAndBlue), 16), Contains("light_relearned"));
    adapted.push_back(play.vision.profile());
  }
  EXPECT_TRUE(adapted[0] == adapted[1]);
}

TEST_P(Adapting, LearnsFromFramesInACamerasOwnFormats) {
  const sim::World changed = lit(world, kDimAndBlue);
  for (const PixelFormat format : {PixelFormat::kYuyv, PixelFormat::kI420, PixelFormat::kGrbg}) {
    Vision vision(profile);
    std::vector<std::string> events;
    for (int i = 0; i < 28; ++i) {
      const RgbImage image = sim::render(i < 10 ? world : changed, circling(world, i)).frame;
      const RawFrame frame(image, {.format = format, .padding = 6});
      const Scene& scene = *vision.process(frame.view(), i / 30.0).value();
      events.insert(events.end(), scene.events.begin(), scene.events.end());
    }
    EXPECT_THAT(events, ElementsAre("light_changed", "light_relearned")) << name_of(format);
  }
}

TEST_P(Adapting, MakesRoomOnlyAmongLightsLearnedInPlay) {
  for (int i = 1; i < Profile::kMostPalettes; ++i) {
    profile.other_palettes.push_back(profile.palette);
    profile.other_palettes.back().learned_in_play = i % 2 == 0;
  }
  Play play(profile);
  play.run(world, 10);
  EXPECT_THAT(play.run(lit(world, kDimAndBlue), 18), Contains("light_relearned"));
  const Profile adapted = play.vision.profile();
  EXPECT_EQ(adapted.palette_count(), Profile::kMostPalettes);
  EXPECT_EQ(std::ranges::count(adapted.other_palettes, profile.palette), 6);
  EXPECT_EQ(play.scene->light.palette, Profile::kMostPalettes - 1);
}

TEST_P(Adapting, LearnsNothingFromAHandAShirtOrAFlash) {
  Play play(profile);
  play.run(world, 10);
  const int width = world.camera.size.width;
  const auto expect_no_lesson = [&](int frames, const Play::Meddling& meddle) {
    EXPECT_THAT(play.run(world, frames, meddle), IsEmpty());
    EXPECT_EQ(play.scene->light.status, LightStatus::kKnown);
    EXPECT_THAT(play.run(world, 8), IsEmpty());
    EXPECT_TRUE(play.sees_ball());
  };
  for (const Rgb skin : {Rgb{200, 130, 105}, Rgb{70, 35, 28}, Rgb{12, 10, 10}}) {
    SCOPED_TRACE(testing::Message() << "skin " << int{skin.r});
    expect_no_lesson(25, [&](RgbImage& frame, int) { cover(frame, skin, width, 0.05); });
  }
  for (const Rgb shirt :
       {Rgb{190, 40, 50}, Rgb{50, 90, 200}, Rgb{120, 200, 110}, Rgb{150, 150, 150}}) {
    SCOPED_TRACE(testing::Message() << "shirt " << int{shirt.r});
    expect_no_lesson(shirt.g == 200 ? 120 : 20, [&](RgbImage& frame, int i) {
      cover(frame, shirt, width * std::min(i + 1, 4) / 6, 0.15);
    });
  }
  expect_no_lesson(6, [](RgbImage& frame, int i) {
    for (Rgb& pixel : frame.values()) pixel = i < 2 ? Relight({0.4F, 0.4F, 0.4F})(pixel) : pixel;
  });
  EXPECT_TRUE(play.vision.profile() == profile);
}

TEST_P(Adapting, FollowsASlowDriftWithoutAnAlarm) {
  constexpr int kStages = 40;
  Play play(profile);
  std::vector<std::string> events;
  sim::World now = world;
  for (int stage = 0; stage <= kStages + 12; ++stage) {
    const float share = std::min(1.0F, static_cast<float>(stage) / kStages);
    now = lit(world, {std::pow(0.3F, share), std::pow(0.4F, share), std::pow(0.6F, share)});
    std::ranges::copy(play.run(now, 8), std::back_inserter(events));
  }
  EXPECT_THAT(events, Contains("light_relearned"));
  EXPECT_THAT(events, Not(Contains("light_changed")));
  EXPECT_TRUE(play.sees_ball());
  EXPECT_GT(play.accuracy(now), 0.93);
}

TEST_P(Adapting, GivesUpInALightOfOneColourUntilItEnds) {
  Play play(profile);
  play.run(world, 10);
  play.run(lit(world, {3, 0.004F, 0.004F}), 100);
  EXPECT_EQ(play.scene->light.status, LightStatus::kFailed);
  play.run(world, 8);
  EXPECT_EQ(play.scene->light.status, LightStatus::kKnown);
  EXPECT_TRUE(play.sees_ball());
  EXPECT_TRUE(play.vision.profile() == profile);
}

TEST_P(Adapting, KeepsItsCalibrationThroughAnyRunOfLightsAndNonsense) {
  Random random(static_cast<std::uint64_t>(GetParam()));
  Play play(profile);
  for (int stretch = 0; stretch < 14; ++stretch) {
    const auto gain = [&] { return static_cast<float>(std::exp(random.normal(-0.2, 0.6))); };
    const std::size_t kind = random.below(5);
    play.run(lit(world, {gain(), gain(), gain()}), 1 + static_cast<int>(random.below(16)),
             [&](RgbImage& frame, int) {
               for (Rgb& pixel : frame.values()) {
                 if (kind == 0) pixel = ColorTable::color_of(random.below(ColorTable::kCells));
                 if (kind == 1) pixel = {pixel.g, pixel.b, pixel.r};
               }
             });
    if (random.below(4) == 0) play.vision.roll_back();
    ASSERT_TRUE(play.vision.profile().palette == profile.palette);
  }
  play.run(world, 30);
  EXPECT_EQ(play.scene->light.status, LightStatus::kKnown);
  EXPECT_TRUE(play.sees_ball());
}

struct Drive {
  std::vector<std::string> events;
  double accuracy = 0;  // Of the last few frames.
};

Drive drive(sim::Simulator& simulator, Vision& vision, int first, int end) {
  Drive done;
  sim::Score score(simulator.world().field);
  for (int i = first; i < end; ++i) {
    const Senses senses = simulator.body().sense(i / sim::kFrameRate).value();
    EXPECT_TRUE(simulator.body().drive({0.15, 0, 0.6}, i / sim::kFrameRate));
    if (!senses.frame) continue;
    const Scene& scene = *vision.process(senses.frame->image, senses.frame->time).value();
    done.events.insert(done.events.end(), scene.events.begin(), scene.events.end());
    if (i + 4 >= end) score.add(simulator.shot().truth, vision.labels(senses.frame->image), {});
  }
  done.accuracy = score.accuracy();
  return done;
}

TEST_P(Adapting, DiagnosesFlickerAndDoesNotRelearn) {
  const sim::Physique physique = sim::draw_physique(sim::Wheels::kThreeOmni, world.robot_radius, 1);
  for (const sim::Flicker flicker : {sim::Flicker{.depth = 0.8},
                                     {.depth = 0.6, .readout_time = 0},
                                     {.depth = 0.8, .hertz = 120}}) {
    sim::Simulator simulator(world, circling(world, 0), physique, {.flicker = flicker});
    Vision vision(profile);
    EXPECT_THAT(drive(simulator, vision, 0, 110).events, ElementsAre("flicker"))
        << flicker.hertz << " Hz, read out in " << flicker.readout_time;
  }
}

TEST_P(Adapting, FollowsACameraThatUndoesTheStep) {
  const sim::Physique physique = sim::draw_physique(sim::Wheels::kThreeOmni, world.robot_radius, 1);
  sim::Simulator simulator(world, circling(world, 0), physique, {.auto_exposure = true});
  Vision vision(profile);
  EXPECT_THAT(drive(simulator, vision, 0, 20).events, IsEmpty());
  simulator.set_world(lit(world, {0.25F, 0.25F, 0.25F}));
  const Drive after = drive(simulator, vision, 20, 110);
  EXPECT_THAT(after.events, Contains("light_changed"));
  EXPECT_GT(after.accuracy, 0.93);
}

TEST_P(Adapting, AllocatesNothingToSwitchBetweenLightsThatItHasUsed) {
  const sim::World dim = lit(world, kDim);
  profile.other_palettes = {calibrated(dim).palette};
  std::vector<RgbImage> frames(20);
  for (int i = 0; i < 20; ++i)
    frames[i] = sim::render(i < 10 ? world : dim, circling(world, 0)).frame;
  Vision vision(profile);
  std::size_t before = 0;
  std::size_t events = 0;
  for (int i = 0; i < 80; ++i) {
    if (i == 40) before = allocations();
    events += vision.process(view_of(frames[i % 20]), i / 30.0).value()->events.size();
  }
  EXPECT_EQ(allocations(), before);
  EXPECT_EQ(events, 7);
}

INSTANTIATE_TEST_SUITE_P(Views, Adapting, testing::Values(View::kMirror, View::kForward),
                         [](const auto& test) { return std::string(name_of(test.param)); });

}  // namespace
}  // namespace ocellus::test
