#include <gmock/gmock.h>

#include <cmath>

#include "ocellus/calibrate/frame_store.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "support/rendered.hpp"

namespace ocellus::test {
namespace {

using sim::BallPlace;
using testing::Contains;
using testing::IsEmpty;
using testing::UnorderedElementsAreArray;

std::vector<std::string_view> objects_learned(const Calibration& calibration) {
  const Field& field = calibration.profile.field;
  std::vector<std::string_view> names;
  for (const Label label : field.object_colors()) {
    if (std::ranges::count(calibration.learned, label) > 0) names.push_back(field.name_of(label));
  }
  return names;
}

std::vector<std::string_view> markers_of(const Field& field) {
  if (field.markers == Markers::kSsl) return {"yellow", "blue", "pink", "green"};
  return {"yellow", "blue", "pink", "green", "red", "cyan"};
}

void expect_to_learn(const char* preset, Size size, int frames, std::uint64_t seed) {
  SCOPED_TRACE(seed);
  const Field field = preset_field(preset).value();
  const sim::World world = sim::draw_world(field, View::kOverhead, size, seed);
  const Calibration calibration = calibrate_colors(field, render_frames(world, frames)).value();
  EXPECT_EQ(calibration.profile.camera.view, View::kOverhead);
  std::vector<std::string_view> shown = markers_of(field);
  shown.emplace_back("orange");
  EXPECT_THAT(objects_learned(calibration), UnorderedElementsAreArray(shown));
  sim::Score score(field);
  score_new_frames(world, calibration.profile, frames, BallPlace::kNearby, score);
  EXPECT_GT(score.accuracy(), 0.95);
  EXPECT_EQ(score.found, score.wanted);
  EXPECT_EQ(score.invented, 0);
}

TEST(Overhead, LearnsVerySmallSizeColours) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) expect_to_learn("vsss", {480, 360}, 2, seed);
}

// The dots are two pixels across in the shrunk frame.
TEST(Overhead, LearnsSmallSizeColoursFromOneFrame) { expect_to_learn("ssl-b", {1280, 960}, 1, 1); }

TEST(Overhead, TakesNoMarkerForAMissingBall) {
  const Field field = preset_field("vsss").value();
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const sim::World world = sim::draw_world(field, View::kOverhead, {400, 300}, seed);
    const Calibration calibration =
        calibrate_colors(field, render_frames(world, 2, BallPlace::kAbsent)).value();
    EXPECT_THAT(objects_learned(calibration), UnorderedElementsAreArray(markers_of(field)));
    EXPECT_THAT(
        calibration.problems,
        Contains(testing::Field(&Problem::message, testing::HasSubstr("ball will not be found"))));
  }
}

// A black table with square paper tags of a layout that the renderer's robots do not wear.
class Table : public testing::Test {
 protected:
  static constexpr Rgb kBall{240, 110, 30};
  static constexpr Rgb kYellow{235, 220, 70};
  static constexpr Rgb kBlue{50, 110, 220};
  static constexpr Rgb kGreen{70, 180, 90};
  static constexpr Rgb kPink{240, 130, 190};
  static constexpr Rgb kRed{215, 35, 45};
  static constexpr Vec2 kBallAt{250, 170};

  Table() {
    paint({200, 150}, {40, 40, 44},
          [](Vec2 at) { return std::abs(at.x) < 170 && std::abs(at.y) < 145; });
    paint({200, 150}, {225, 225, 225},
          [](Vec2 at) { return std::abs(at.x) < 2 && std::abs(at.y) < 145; });
    add_tag({90, 70}, 0.3, kYellow, kGreen);
    add_tag({120, 220}, 1.2, kBlue, kPink);
    add_tag({300, 80}, 2.4, kYellow, kRed);
  }

  void paint(Vec2 centre, Rgb color, FunctionRef<bool(Vec2)> covers) {
    for (int y = 0; y < frame_.height(); ++y) {
      for (int x = 0; x < frame_.width(); ++x) {
        if (covers(Vec2{1.0 * x, 1.0 * y} - centre)) frame_(x, y) = color;
      }
    }
  }

  void add_tag(Vec2 centre, double angle, Rgb team, Rgb identity) {
    const Vec2 ahead{std::cos(angle), std::sin(angle)};
    for (const auto& [offset, color] : {std::pair(-5.0, team), std::pair(5.0, identity)}) {
      paint(centre + offset * ahead, color, [&](Vec2 at) {
        return std::abs(dot(at, ahead)) <= 5 && std::abs(cross(at, ahead)) <= 5;
      });
    }
  }

  void add_ball(Vec2 centre) {
    paint(centre, kBall, [](Vec2 at) { return norm(at) < 5.5; });
  }

  [[nodiscard]] Calibration learn(const CalibrationOptions& options = {}) const {
    return calibrate_colors(field_, {&frame_, 1}, options).value();
  }

  [[nodiscard]] std::vector<Vec2> balls(const Profile& profile) const {
    Vision vision(profile, {.stills = true});
    std::vector<Vec2> places;
    for (const SeenObject& object : vision.process(view_of(frame_), 0).value()->objects) {
      if (object.kind == "ball") places.push_back(object.pixel);
    }
    return places;
  }

  Field field_ = preset_field("vsss").value();
  RgbImage frame_{{400, 300}, {120, 110, 95}};
};

TEST_F(Table, NamesEachPaperAndNoOther) {
  add_ball(kBallAt);
  const Calibration calibration = learn();
  const auto name = [&](Rgb color) {
    return field_.name_of(calibration.profile.palette.table[color]);
  };
  EXPECT_EQ(name(kBall), "orange");
  EXPECT_EQ(name(kYellow), "yellow");
  EXPECT_EQ(name(kBlue), "blue");
  EXPECT_EQ(name(kGreen), "green");
  EXPECT_EQ(name(kPink), "pink");
  EXPECT_EQ(name(kRed), "red");
  EXPECT_EQ(objects_learned(calibration).size(), 6);
}

TEST_F(Table, LearnsAndFindsABallThatIsBeingPushed) {
  add_tag(kBallAt - Vec2{16, 0}, 0, kGreen, kBlue);
  add_ball(kBallAt);
  const std::vector<Vec2> found = balls(learn().profile);
  ASSERT_EQ(found.size(), 1);
  EXPECT_LT(norm(found[0] - kBallAt), 1);
}

TEST_F(Table, ReportsNoTagAsTheBallEvenOfItsColour) {
  const RgbImage ballless = frame_;
  add_ball(kBallAt);
  const Profile profile = learn().profile;
  for (const double angle : {0.0, 0.2, 0.4, 0.6, 0.8}) {
    frame_ = ballless;
    add_tag({280, 230}, angle, kBlue, kBall);
    EXPECT_THAT(balls(profile), IsEmpty()) << angle;
  }
}

TEST_F(Table, HeedsHintsAboveWords) {
  const Label purple = *field_.label_of("purple");
  const Calibration calibration =
      learn({.hints = {{.frame = 0, .x = 122, .y = 225, .label = purple},
                       {.frame = 0, .x = 296, .y = 83, .label = kUnknown}}});
  EXPECT_EQ(calibration.profile.palette.table[kPink], purple);
  EXPECT_EQ(calibration.profile.palette.table[kRed], kUnknown);
}

TEST(CloseUps, KeepASpeckThatShrinkingLoses) {
  Random random(1);
  RgbImage frame({2003, 1501}, {30, 80, 50});
  for (int i = 0; i < 50; ++i) frame(random.below(2000), random.below(1500)) = {250, 100, 200};
  const RgbImage small = shrink(frame, 4);
  const RgbImage restored = CloseUps(frame, small, 4).restore(small, 4);
  ASSERT_EQ(restored.size(), (Size{2000, 1500}));
  for (int y = 0; y < restored.height(); ++y) {
    ASSERT_TRUE(std::equal(restored.row(y), restored.row(y) + restored.width(), frame.row(y))) << y;
  }
}

}  // namespace
}  // namespace ocellus::test
