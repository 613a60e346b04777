#include <gmock/gmock.h>

#include "boards.hpp"

namespace ocellus::boards {
namespace {

struct Trouble {
  std::string name;
  TrueCamera camera;
  Staging staging;
  Exposure exposure;
  double rms_px = 0.08;
  double least_found = 0.97;

  friend std::ostream& operator<<(std::ostream& out, const Trouble& trouble) {
    return out << trouble.name;
  }
};

class FindBoard : public ::testing::TestWithParam<Trouble> {};

TEST_P(FindBoard, PlacesTheCorners) {
  const Trouble& trouble = GetParam();
  Random random(1);
  double squares = 0;
  std::size_t found = 0;
  std::size_t shown = 0;
  for (int i = 0; i < 3; ++i) {
    const Sitting sitting = draw_sitting(trouble.camera, trouble.staging, random);
    const std::vector<BoardCorner> truth = sitting.corners();
    shown += truth.size();
    for (const BoardCorner& corner :
         find_board(view_of(photograph(sitting, trouble.exposure, random)), sitting.size)) {
      const double error = distance_to(truth, corner.pixel);
      // The truth leaves out corners at the very edge of the frame.
      if (error > 2 && trouble.staging.least_shown < 1) continue;
      squares += error * error;
      ++found;
    }
  }
  EXPECT_GE(found, trouble.least_found * shown);
  EXPECT_LT(std::sqrt(squares / found), trouble.rms_px);
}

INSTANTIATE_TEST_SUITE_P(
    Boards, FindBoard,
    ::testing::Values(Trouble{"Plain", kPinhole, {.square_px = 22}}, Trouble{"Curved", kMirror},
                      Trouble{"Steep", kPinhole, {.square_px = 24, .tilt = 1}},
                      Trouble{"Small", kFisheye, {.square_px = 6}, {}, 0.12},
                      Trouble{"Dim", kFisheye, {}, {.white = 20}, 0.25},
                      Trouble{"Noisy", kPinhole, {.square_px = 20}, {.noise = 20}, 0.25},
                      Trouble{"Blurred", kPinhole, {.square_px = 22}, {.blurs = 12}, 0.12},
                      Trouble{"Square", kFisheye, {.size = {5, 5}}},
                      Trouble{"EvenByEven", kFisheye, {.size = {6, 4}}},
                      Trouble{"Smallest", kPinhole, {.size = {3, 3}, .square_px = 40}},
                      Trouble{"RunningOut", kPinhole, {{14, 11}, 28, 0.5, 0.4}}),
    ::testing::PrintToStringParamName());

TEST(BoardNumbers, NameTheSameCornerHoweverTheBoardIsTurned) {
  Random random(2);
  for (int i = 0; i < 6; ++i) {
    const Sitting sitting = draw_sitting(kFisheye, {}, random);
    const std::vector<BoardCorner> truth = sitting.corners();
    const auto found = find_board(view_of(photograph(sitting, {}, random)), sitting.size);
    ASSERT_EQ(found.size(), truth.size());
    for (std::size_t k = 0; k < truth.size(); ++k) {
      EXPECT_EQ(found[k].place(), truth[k].place());
      EXPECT_LT(norm(found[k].pixel - truth[k].pixel), 0.5);
    }
  }
}

TEST(NoBoard, IsFoundInStripesNoiseOrATinyFrame) {
  Random random(3);
  const Sitting away{kPinhole, {7, 4}, {}, {0, 0, -5}};
  for (const double noise : {2, 15, 200}) {
    EXPECT_THAT(find_board(view_of(photograph(away, {.noise = noise}, random)), {7, 4}),
                ::testing::IsEmpty());
  }
  for (const Size size : {Size{1, 1}, {2, 50}, {50, 9}}) {
    EXPECT_THAT(find_board(view_of(RgbImage(size)), {7, 4}), ::testing::IsEmpty());
  }
}

}  // namespace
}  // namespace ocellus::boards
