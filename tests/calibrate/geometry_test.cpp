#include <gmock/gmock.h>

#include "ocellus/field/description.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "support/allocations.hpp"
#include "support/located.hpp"

namespace ocellus::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

constexpr Size kMirrorSize{400, 300};

auto has_problem(const std::string& code, const std::string& words = "") {
  return Contains(AllOf(testing::Field(&Problem::code, code),
                        testing::Field(&Problem::message, HasSubstr(words))));
}

// The described field, with its lines' layout changed.
template <class Change>
Field with_lines(Field field, const Change& change) {
  Lines lines = field.lines.value_or(Lines{});
  change(lines);
  field.lines = lines;
  return field;
}

Field stretched(const Field& field, Vec2 by) {
  return with_lines(field, [&](Lines& lines) {
    for (auto& [from, to] : lines.segments) {
      for (Vec2* end : {&from, &to}) *end = {by.x * end->x, by.y * end->y};
    }
  });
}

class Geometry : public testing::Test {
 protected:
  void film(const Field& painted, View view, std::uint64_t seed, int count = 7) {
    world = sim::draw_world(painted, view, kMirrorSize, seed, {.home_made = true});
    frames = render_frames(world, count);
  }
  [[nodiscard]] Calibration learn(const Field& described, CalibrationOptions options = {},
                                  const Profile* previous = nullptr) {
    options.executor = &pool;
    return calibrate(described, frames, options, previous).value();
  }
  [[nodiscard]] Errors errors_of(const Calibration& calibration, int count = 4) const {
    Errors errors;
    locate_new_frames(world, calibration.profile, count, errors);
    return errors;
  }

  Field field = preset_field("rcj-2020").value();
  ThreadPool pool{2};
  sim::World world;
  std::vector<RgbImage> frames;
};

TEST_F(Geometry, AHomeMadeMirrorGivesPosesBallsAndRobotsWithoutAllocating) {
  film(field, View::kMirror, 3);
  const Calibration calibration = learn(field);
  const GeometryLearning learned = calibration.geometry.value_or(GeometryLearning{});
  EXPECT_EQ(learned.height_source, HeightSource::kLandmarks);
  EXPECT_NEAR(learned.camera.mounting.position.z, world.camera.position.z, 0.03);
  EXPECT_EQ(calibration.profile.field, field);

  const Errors errors = errors_of(calibration, 8);
  ASSERT_EQ(errors.position.size(), 8);
  EXPECT_LT(median(errors.position), 0.0075);
  EXPECT_LT(quantile(errors.heading, 1), 0.017);
  EXPECT_LT(quantile(errors.sigmas, 1), 3);
  ASSERT_GT(errors.ball.size(), 4);
  EXPECT_LT(median(errors.ball), 0.02);
  EXPECT_GT(errors.robots_found, errors.robots / 2);
  EXPECT_EQ(errors.obstacles_invented, 0);

  Vision vision(calibration.profile);
  ASSERT_TRUE(vision.process(view_of(RgbImage(kMirrorSize)), 0));
  const std::size_t before = allocations();
  for (int i = 0; i < 2 * std::ssize(frames); ++i) {
    EXPECT_TRUE(vision.process(view_of(frames[i / 2]), i / 30.0).value()->pose);
  }
  EXPECT_EQ(allocations(), before);
}

TEST_F(Geometry, AConeOnAFieldThatLacksItsPenaltyAreas) {
  film(with_lines(field, [](Lines& lines) { lines.segments.resize(4); }), View::kMirror, 13);
  ASSERT_EQ(std::get<sim::Mirror>(world.camera.optics).profile, sim::MirrorProfile::kCone);
  const Errors errors = errors_of(learn(field));
  ASSERT_EQ(errors.position.size(), 4);
  EXPECT_LT(quantile(errors.position, 1), 0.02);
}

TEST_F(Geometry, AForwardCameraShowsItsOwnHeightAndAWrongOneIsRefused) {
  film(field, View::kForward, 5, 10);
  const Calibration calibration = learn(field);
  const GeometryLearning learned = calibration.geometry.value_or(GeometryLearning{});
  EXPECT_NEAR(learned.camera.mounting.position.z, world.camera.position.z, 0.004);
  const Errors errors = errors_of(calibration);
  ASSERT_GE(errors.position.size(), 2);
  EXPECT_LT(quantile(errors.position, 1), 0.02);
  EXPECT_THAT(learn(field, {.height = 10 * world.camera.position.z}).problems,
              has_problem("wrong_height"));
}

TEST_F(Geometry, OverheadPositionsAreInTheFieldFrameAndTheHeightIsAskedFor) {
  film(field, View::kOverhead, 1, 3);
  const Calibration calibration = learn(field);
  EXPECT_THAT(calibration.problems, has_problem("needs_height", "--height"));
  const Errors errors = errors_of(calibration, 6);
  ASSERT_GE(errors.ball.size(), 2);
  EXPECT_LT(quantile(errors.ball, 1), 0.02);
  EXPECT_TRUE(errors.position.empty());

  // The goals tell which way round the camera hangs.
  world.camera.right = -1 * world.camera.right;
  world.camera.down = -1 * world.camera.down;
  frames = render_frames(world, 3);
  const Errors turned = errors_of(learn(field, {.view = View::kOverhead}), 6);
  ASSERT_GE(turned.ball.size(), 2);
  EXPECT_LT(quantile(turned.ball, 1), 0.02);
}

TEST_F(Geometry, LinesALittleElsewhereAreMeasuredByTheWalls) {
  film(stretched(field, {1, 0.91}), View::kMirror, 2);
  const Calibration calibration = learn(field);
  EXPECT_THAT(calibration.problems, has_problem("lines_moved"));
  const Vec2 corner = LineMap(calibration.profile.field.lines.value_or(Lines{})).corner();
  EXPECT_NEAR(corner.x, 0.955, 0.015);
  EXPECT_NEAR(corner.y, 0.91 * 0.65, 0.01);

  // New colours at home keep the measured lines, and new colours at a proper field do not.
  EXPECT_EQ(learn(field, {.colors_only = true}, &calibration.profile).profile.field,
            calibration.profile.field);
  film(field, View::kMirror, 2, 4);
  EXPECT_EQ(learn(field, {.colors_only = true}, &calibration.profile).profile.field, field);
}

TEST_F(Geometry, AnotherFieldIsRefusedAndTheColoursAreKept) {
  film(field, View::kMirror, 1, 6);
  Field twice = stretched(field, {2, 2});
  twice.floor.size = {4.86, 3.64};
  for (const Field& wrong :
       {preset_field("rcj-2026").value(), stretched(field, {1.2, 0.8}), twice}) {
    const Calibration calibration = learn(wrong);
    EXPECT_FALSE(calibration.profile.camera.optics);
    EXPECT_THAT(calibration.problems, has_problem("wrong_field", "--field"));
    EXPECT_EQ(calibration.learned.size(), field.colors.size());
  }
  Field larger = stretched(field, {1.3, 1.3});
  larger.floor.size = 1.3 * Vec2{2.43, 1.82};
  EXPECT_THAT(learn(larger).problems, has_problem("odd_line_width"));
}

TEST_F(Geometry, AParkedRobotAndAFieldWithNoLayoutAreNamedAsTheCause) {
  world = sim::draw_world(field, View::kMirror, kMirrorSize, 1);
  for (sim::Moment moment = sim::draw_moment(world, 0); frames.size() < 4; ++moment.seed) {
    frames.push_back(sim::render(world, moment).frame);
  }
  EXPECT_THAT(learn(field).problems,
              AllOf(has_problem("identical_views", "Move"), has_problem("no_geometry")));
  EXPECT_THAT(learn(with_lines(field, [](Lines& lines) { lines.segments.clear(); })).problems,
              has_problem("no_layout"));
}

TEST_F(Geometry, LinesOnOneSideOfTheMirrorAreNotEnough) {
  film(field, View::kMirror, 1, 8);
  const Rgb floor = learn(field, {.colors_only = true}).profile.palette.colors.front().typical;
  for (RgbImage& frame : frames) {
    for (int y = 0; y < kMirrorSize.height; ++y) {
      for (int x = 0; x < world.camera.centre.x; ++x) {
        const double radius = norm(Vec2{1.0 * x, 1.0 * y} - world.camera.centre);
        if (radius > 35 && radius < 135) frame(x, y) = floor;
      }
    }
  }
  const Calibration calibration = learn(field);
  EXPECT_FALSE(calibration.geometry);
  EXPECT_THAT(calibration.problems, has_problem("poor_coverage", "degrees of the mirror"));
}

TEST_F(Geometry, RecalibratingKeepsWhatStillHolds) {
  film(field, View::kMirror, 2, 6);
  const Profile first = calibrate(field, frames).value().profile;
  ASSERT_TRUE(first.camera.placement);
  EXPECT_EQ(learn(field).profile, first) << "threads changed the result";
  EXPECT_EQ(learn(field, {.colors_only = true}, &first).profile.camera.placed(),
            first.camera.placed());

  // Optics from a board stay as they are, and only their mounting is learned again.
  Profile from_board = first;
  from_board.camera.optics_origin = OpticsOrigin::kBoard;
  from_board.camera.placement.reset();
  const Calibration mounted = learn(field, {}, &from_board);
  EXPECT_EQ(mounted.profile.camera.optics, first.camera.optics);
  EXPECT_LT(quantile(errors_of(mounted).position, 1), 0.01);

  const Calibration turned = learn(field, {.colors_only = true, .forward = Forward::kLeft}, &first);
  EXPECT_FALSE(turned.profile.camera.placement);
  EXPECT_THAT(turned.problems, has_problem("placement_dropped"));

  frames.resize(1);
  const Calibration one_frame = learn(field, {}, &first);
  EXPECT_EQ(one_frame.profile.camera.placed(), first.camera.placed());
  EXPECT_THAT(one_frame.problems, AllOf(has_problem("few_lines"), has_problem("geometry_kept")));
}

}  // namespace
}  // namespace ocellus::test
