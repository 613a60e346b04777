#include <gmock/gmock.h>

#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "support/rendered.hpp"

namespace ocellus::test {
namespace {

using sim::BallPlace;
using testing::Contains;

constexpr Size kSize{320, 240};

Field junior() { return preset_field("rcj-2026").value(); }

void reword(Field& field, std::string_view name, std::string word) {
  field.colors[*field.label_of(name) - 1].word = std::move(word);
}

// Pools three worlds, so that no single awkward frame decides.
void expect_to_learn(const Field& field, View view, sim::WorldOptions options = {},
                     Size size = kSize) {
  sim::Score score(field);
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const sim::World world = sim::draw_world(field, view, size, seed, options);
    const Calibration calibration = calibrate_colors(field, render_frames(world, 8)).value();
    EXPECT_EQ(calibration.profile.camera.view, view);
    score_new_frames(world, calibration.profile, 5, BallPlace::kNearby, score);
  }
  EXPECT_GT(score.accuracy(), 0.95);
  EXPECT_GE(score.found, 0.88 * score.wanted);
  EXPECT_LE(score.invented, 1);
}

class Learning : public testing::TestWithParam<View> {};
INSTANTIATE_TEST_SUITE_P(Views, Learning, testing::Values(View::kMirror, View::kForward),
                         [](const auto& view) { return std::string(name_of(view.param)); });

TEST_P(Learning, AmongHandsAndCables) {
  expect_to_learn(junior(), GetParam(), {.distractors = true});
}

TEST_P(Learning, UnderAHardShadow) { expect_to_learn(junior(), GetParam(), {.hard_shadow = true}); }

TEST_P(Learning, OnAFieldOfOtherColours) {
  Field field = junior();
  reword(field, "field", "blue");
  reword(field, "orange", "green");
  reword(field, "yellow", "red");
  reword(field, "blue", "yellow");
  // At 320x240 the mirror view falls just short, as few pixels of the green ball are pure.
  expect_to_learn(field, GetParam(), {}, {400, 300});
}

TEST_P(Learning, WithNoWordForTheFloorTheLinesOrTheBall) {
  const sim::World world = sim::draw_world(junior(), GetParam(), kSize, 4);
  Field vague = junior();
  for (const char* name : {"field", "white", "orange"}) reword(vague, name, "any");
  sim::Score score(vague);
  score_new_frames(world, calibrate_colors(vague, render_frames(world, 8)).value().profile, 6,
                   BallPlace::kNearby, score);
  EXPECT_GT(score.accuracy(), 0.95);
}

TEST_P(Learning, InventsNoBall) {
  const Field field = junior();
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const sim::World world = sim::draw_world(field, GetParam(), kSize, seed, {.distractors = true});
    const Calibration calibration =
        calibrate_colors(field, render_frames(world, 8, BallPlace::kAbsent)).value();
    EXPECT_THAT(calibration.unseen, Contains(*field.label_of("orange")));
    EXPECT_EQ(
        std::ranges::count(calibration.profile.palette.table.cells(), *field.label_of("orange")),
        0);
    EXPECT_THAT(
        calibration.problems,
        Contains(testing::Field(&Problem::message, testing::HasSubstr("ball will not be found"))));
  }
}

TEST_P(Learning, FromOneFrame) {
  const Field field = junior();
  const sim::World world = sim::draw_world(field, GetParam(), kSize, 2);
  const Calibration calibration =
      calibrate_colors(field, render_frames(world, 1), {.view = GetParam()}).value();
  sim::Score score(field);
  score_new_frames(world, calibration.profile, 6, BallPlace::kNearby, score);
  for (const char* name : {"field", "white", "orange"}) {
    EXPECT_GT(score.recall(*field.label_of(name)), 0.85) << name;
  }
}

TEST_P(Learning, FromABallThatNeverLeavesTheDribbler) {
  const Field field = junior();
  int worlds = 0;
  int seen = 0;
  for (std::uint64_t seed = 1; worlds < 8; ++seed) {
    const sim::World world = sim::draw_world(field, GetParam(), kSize, seed);
    // Many forward cameras look over the dribbler.
    const sim::Truth truth =
        sim::render(world, sim::draw_moment(world, 0, BallPlace::kInDribbler)).truth;
    const auto ball = std::ranges::find(truth.objects, "ball", &sim::TrueObject::name);
    if (ball == truth.objects.end() || ball->area < (GetParam() == View::kForward ? 1000 : 30)) {
      continue;
    }
    ++worlds;
    const Profile profile =
        calibrate_colors(field, render_frames(world, 6, BallPlace::kInDribbler)).value().profile;
    const RgbImage frame =
        sim::render(world, sim::draw_moment(world, 99, BallPlace::kInDribbler)).frame;
    seen += std::ranges::count(Vision(profile).process(view_of(frame), 0).value()->objects, "ball",
                               &SeenObject::kind);
  }
  EXPECT_GE(seen, 6);
}

TEST(Masking, HidesTheBodyAndBeyondTheRimButNotTheField) {
  const Field field = junior();
  for (const int frames : {1, 8}) {
    const sim::World world = sim::draw_world(field, View::kMirror, kSize, 3);
    const Mask hidden =
        calibrate_colors(field, render_frames(world, frames)).value().profile.camera.hidden;
    const sim::Truth truth = sim::render(world, sim::draw_moment(world, 50)).truth;
    std::array<std::array<double, 2>, 2> counts{};  // By whether it should be hidden, and is.
    for (std::size_t i = 0; i < hidden.values().size(); ++i) {
      if (truth.hidden.values()[i] != 0 || truth.labels.values()[i] != kUnknown) {
        ++counts[truth.hidden.values()[i]][hidden.values()[i]];
      }
    }
    EXPECT_GT(counts[1][1], 9 * counts[1][0]);
    EXPECT_LT(counts[0][1], 0.02 * counts[0][0]);
  }
}

TEST(Calibration, IsTheSameWithAnyNumberOfThreads) {
  const std::vector<RgbImage> frames =
      render_frames(sim::draw_world(junior(), View::kMirror, kSize, 5), 4);
  ThreadPool pool(3);
  EXPECT_TRUE(calibrate_colors(junior(), frames).value().profile ==
              calibrate_colors(junior(), frames, {.executor = &pool}).value().profile);
}

TEST(Calibration, RefusesFramesThatItCannotLearnFrom) {
  const auto code = [](std::vector<RgbImage> frames) {
    return calibrate_colors(junior(), frames).error().code;
  };
  RgbImage noise(kSize);
  Random random(1);
  for (Rgb& pixel : noise.values()) pixel = ColorTable::color_of(random.below(ColorTable::kCells));
  EXPECT_EQ(code({}), "no_frames");
  EXPECT_EQ(code({noise}), "no_floor");
  EXPECT_EQ(code({RgbImage(kSize, {90, 90, 90})}), "grey_frame");
  EXPECT_EQ(code({RgbImage({20, 20}, {0, 90, 0})}), "frame_too_small");
  EXPECT_THAT(calibrate_colors(junior(), std::vector{noise, RgbImage({64, 48}, {0, 90, 0})})
                  .error()
                  .message,
              testing::HasSubstr("frame 1 is 64x48, but frame 0 is 320x240"));
}

TEST(Calibration, LeavesOutABlankFrameAndSaysSo) {
  std::vector<RgbImage> frames =
      render_frames(sim::draw_world(junior(), View::kMirror, kSize, 5), 3);
  frames[0].reset(kSize);
  const Calibration calibration = calibrate_colors(junior(), frames).value();
  EXPECT_THAT(calibration.frames_used, testing::ElementsAre(1, 2));
  EXPECT_THAT(calibration.problems,
              Contains(testing::Field(&Problem::message, testing::HasSubstr("frame 0"))));
}

TEST(Calibration, DoesNotGuessTheBallAmongMarkersFromTheSide) {
  const Field field = preset_field("vsss").value();
  const Calibration calibration =
      calibrate_colors(field, render_frames(sim::draw_world(field, View::kForward, kSize, 1), 3),
                       {.view = View::kForward})
          .value();
  EXPECT_THAT(calibration.learned, Contains(field.floor.color));
  EXPECT_THAT(calibration.unseen, Contains(*field.label_of("orange")));
  EXPECT_THAT(calibration.problems,
              Contains(testing::Field(&Problem::code, "markers_not_learned")));
}

// Whatever the picture and the preset, calibration ends with a usable profile or a refusal.
TEST(Calibration, SurvivesArbitraryPictures) {
  Random random(2);
  int profiles = 0;
  for (int trial = 0; trial < 28; ++trial) {
    const Field field = preset_field(preset_names()[trial % preset_names().size()]).value();
    const Size size{48 + static_cast<int>(random.below(100)),
                    48 + static_cast<int>(random.below(100))};
    std::vector<RgbImage> frames(1 + random.below(3), RgbImage(size, {200, 10, 10}));
    for (RgbImage& frame : frames) {
      for (std::size_t blot = random.below(12); blot > 0; --blot) {
        const Rgb color = ColorTable::color_of(random.below(ColorTable::kCells));
        const Vec2 centre{random.uniform(0, size.width), random.uniform(0, size.height)};
        const double radius = std::exp(random.uniform(0.5, 4));
        for (int i = 0; i < size.width * size.height; ++i) {
          const auto [y, x] = std::div(i, size.width);
          if (norm(Vec2{1.0 * x, 1.0 * y} - centre) < radius) frame(x, y) = color;
        }
      }
    }
    const Result<Calibration> calibration = calibrate_colors(field, frames);
    if (!calibration) continue;
    ++profiles;
    Vision vision(calibration->profile);
    ASSERT_TRUE(vision.process(view_of(frames[0]), 0));
    EXPECT_EQ(vision.labels(view_of(frames[0])).size(), size);
    EXPECT_EQ(calibration->learned.size() + calibration->unseen.size(), field.colors.size());
  }
  EXPECT_GT(profiles, 10);
}

}  // namespace
}  // namespace ocellus::test
