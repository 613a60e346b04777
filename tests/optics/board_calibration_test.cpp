#include "ocellus/optics/board_calibration.hpp"

#include "boards.hpp"
#include "formats/refusal.hpp"

namespace ocellus::boards {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

constexpr BoardSize kBoard = Staging{}.size;

std::vector<Sitting> draw_sittings(const TrueCamera& camera, const Staging& staging, int count) {
  Random random(5);
  std::vector<Sitting> sittings;
  while (std::ssize(sittings) < count) sittings.push_back(draw_sitting(camera, staging, random));
  return sittings;
}

void add_corners(BoardCalibrator& calibrator, const std::vector<Sitting>& sittings,
                 double noise = 0.05) {
  Random random(6);
  for (int number = 0; const Sitting& sitting : sittings) {
    std::vector<BoardCorner> corners = sitting.corners();
    for (BoardCorner& corner : corners) {
      corner.pixel = corner.pixel + noise * Vec2{random.normal(), random.normal()};
    }
    calibrator.add(kFrame, std::move(corners), std::to_string(number++));
  }
}

Result<BoardCalibration> calibrate(const std::vector<Sitting>& sittings, BoardSize board = kBoard,
                                   double noise = 0.05) {
  BoardCalibrator calibrator(board);
  add_corners(calibrator, sittings, noise);
  return std::move(calibrator).finish();
}

/// How far the learned optics put the boards' corners from their true pixels.
double worst_error(const Optics& optics, const std::vector<Sitting>& sittings) {
  double worst = 0;
  for (const Sitting& sitting : sittings) {
    for (const BoardCorner& corner : sitting.corners()) {
      const Vec2 pixel = pixel_of(optics, sitting.camera.ray(corner.pixel)).value_or(Vec2{});
      worst = std::max(worst, norm(pixel - corner.pixel));
    }
  }
  return worst;
}

auto has_code(const std::string& code) { return Contains(Field(&Problem::code, code)); }

std::vector<std::string> dropped_in(const BoardCalibration& calibration) {
  std::vector<std::string> words;
  words.reserve(calibration.dropped.size());
  for (const auto& [name, reason] : calibration.dropped) words.push_back(name + ' ' + reason.code);
  return words;
}

TEST(BoardCalibration, LearnsEveryKindOfCameraWithNoGuess) {
  for (const TrueCamera& camera : {kPinhole, kFisheye, kMirror, kCropped}) {
    const auto sittings = draw_sittings(camera, {.square_px = 18}, 12);
    const auto calibration = calibrate(sittings);
    ASSERT_EQ(refusal(calibration), "accepted") << camera.name;
    EXPECT_EQ(calibration->views.size(), 12) << camera.name;
    EXPECT_NEAR(calibration->rms_px, 0.067, 0.01) << camera.name;
    EXPECT_LT(worst_error(calibration->optics, sittings), camera.k == 1 ? 1.5 : 0.4) << camera.name;
    EXPECT_EQ(calibration->widest_angle > std::numbers::pi / 2, camera.k != 1) << camera.name;
    EXPECT_LE(calibration->trials.front().parameters, 6) << camera.name;
  }
}

TEST(BoardCalibration, TheLensFindsCornersBeyondWhatHidesABoard) {
  const Exposure behind_bars{.hidden = [](Vec2 at) { return std::fmod(at.x + 9, 70) < 14; }};
  const auto sittings = draw_sittings(kFisheye, {.square_px = 16}, 10);
  Random random(7);
  BoardCalibrator calibrator(kBoard);
  std::size_t alone = 0;
  int missed = 0;
  std::size_t clear = 0;
  for (int number = 0; const Sitting& sitting : sittings) {
    const bool hidden = number >= 4;
    const RgbImage image = photograph(sitting, hidden ? behind_bars : Exposure{}, random);
    const std::size_t found = find_board(view_of(image), kBoard).size();
    alone += found;
    missed += found == 0;
    clear += std::ranges::count_if(sitting.corners(), [&](const BoardCorner& corner) {
      return !hidden || (!behind_bars.hidden(corner.pixel - Vec2{4, 0}) &&
                         !behind_bars.hidden(corner.pixel + Vec2{4, 0}));
    });
    calibrator.add(view_of(image), std::to_string(number++));
  }
  const auto calibration = std::move(calibrator).finish();
  ASSERT_EQ(refusal(calibration), "accepted");
  std::size_t used = 0;
  for (const UsedView& view : calibration->views) used += view.corners.size();
  EXPECT_GT(missed, 0);
  EXPECT_THAT(calibration->dropped, IsEmpty());
  EXPECT_GT(used, alone + 20);
  EXPECT_GE(used, 0.97 * clear);
  EXPECT_LT(worst_error(calibration->optics, sittings), 0.6);
}

TEST(BoardCalibration, NamesEachViewThatItDrops) {
  auto sittings = draw_sittings(kMirror, {}, 11);
  const auto good = sittings;
  sittings[3].axes.x = 0.7 * sittings[3].axes.x;
  sittings.push_back(sittings[5]);
  BoardCalibrator calibrator(kBoard);
  calibrator.add({640, 480}, sittings[0].corners(), "large");
  add_corners(calibrator, sittings);
  calibrator.add(view_of(RgbImage(kFrame)), "blank");
  const auto calibration = std::move(calibrator).finish();
  ASSERT_EQ(refusal(calibration), "accepted");
  EXPECT_THAT(dropped_in(*calibration),
              ElementsAre("large other_size", "3 misfit", "11 repeat", "blank no_board"));
  EXPECT_EQ(calibration->images, 14);
  EXPECT_EQ(calibration->boards, 13);
  EXPECT_LT(worst_error(calibration->optics, good), 0.4);
}

TEST(BoardCalibration, AStrayCornerIsLeftOutAndCounted) {
  auto sittings = draw_sittings(kFisheye, {}, 9);
  std::vector<BoardCorner> corners = sittings.back().corners();
  corners[9].pixel.x += 4;
  sittings.pop_back();
  BoardCalibrator calibrator(kBoard);
  add_corners(calibrator, sittings);
  calibrator.add(kFrame, corners, "stray");
  const auto calibration = std::move(calibrator).finish().value();
  EXPECT_EQ(calibration.outliers, 1);
  EXPECT_GT(distance_to(calibration.views.back().corners, corners[9].pixel), 2);
}

TEST(BoardCalibration, KeepsAHundredViewsOfMany) {
  const auto calibration = calibrate(draw_sittings(kMirror, {{4, 3}, 20}, 130), {4, 3}).value();
  EXPECT_EQ(calibration.views.size(), 100);
  EXPECT_THAT(dropped_in(calibration),
              ::testing::AllOf(::testing::SizeIs(30), ::testing::Each(says("surplus"))));
}

TEST(BoardCalibration, SaysWhenTheBoardsSizeIsWrong) {
  const auto sittings = draw_sittings(kFisheye, {}, 5);
  const auto in_squares = calibrate(sittings, {5, 8}).value();
  EXPECT_THAT(in_squares.problems, has_code("board_in_squares"));
  EXPECT_EQ(in_squares.board, (BoardSize{4, 7}));
  EXPECT_THAT(calibrate(sittings, {9, 9}).value().problems, has_code("smaller_board"));
  EXPECT_THAT(refusal(calibrate(sittings, {6, 4})), says("wrong_board", "--board 7x4"));
}

TEST(BoardCalibration, RefusesTooFewViewsAndViewsThatAreAlike) {
  EXPECT_THAT(refusal(calibrate({})), says("no_board"));
  EXPECT_THAT(refusal(calibrate(draw_sittings(kMirror, {}, 2))), says("too_few_views"));
  std::vector<Sitting> sittings(8, draw_sittings(kMirror, {}, 1).front());
  EXPECT_THAT(refusal(calibrate(sittings)), says("same_views", "Move the board"));
  for (int i = 0; Sitting & sitting : sittings) {
    sitting.origin = sitting.origin + 0.1 * i++ * sitting.axes.x;
  }
  EXPECT_THAT(refusal(calibrate(sittings)), says("same_views", "stays in one place"));
}

TEST(BoardCalibration, RefusesViewsThatLeaveTheModelOpen) {
  for (const TrueCamera& camera : {kPinhole, kFisheye}) {
    std::vector<Sitting> parallel;
    for (int i = 0; i < 8; ++i) {
      const Vec2 at = 3 * towards(i) - Vec2{3, 1.5};
      parallel.push_back({camera, kBoard, {}, {at.x, at.y, (1 + 0.04 * i) * camera.focal / 16}});
    }
    EXPECT_THAT(refusal(calibrate(parallel)), says("undetermined", "tilted")) << camera.name;
  }
  const auto far = draw_sittings({"long lens", 1, 1500}, {.square_px = 6}, 4);
  EXPECT_THAT(refusal(calibrate(far, kBoard, 0.3)), says("undetermined"));
}

TEST(BoardCalibration, RefusesCornersThatNoModelFits) {
  EXPECT_THAT(refusal(calibrate(draw_sittings(kMirror, {}, 6), kBoard, 2)), says("no_fit"));
}

TEST(BoardCalibration, SaysWhenLittleOfTheFrameIsCovered) {
  auto sittings = draw_sittings(kFisheye, {}, 40);
  EXPECT_THAT(calibrate({sittings.begin(), sittings.begin() + 12}).value().problems, IsEmpty());
  std::erase_if(sittings,
                [](const Sitting& sitting) { return sitting.corners()[10].pixel.x > 130; });
  EXPECT_THAT(calibrate(sittings).value().problems, has_code("low_coverage"));
}

}  // namespace
}  // namespace ocellus::boards
