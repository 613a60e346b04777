// The fit alone, on corners that other detectors found. The figures to beat are OpenCV 4.6's.

#include <filesystem>
#include <set>

#include "io/scratch.hpp"
#include "ocellus/optics/board_calibration.hpp"

namespace ocellus {
namespace {

class GivenCorners : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(data)) GTEST_SKIP() << "../shared, with the corners, is absent";
  }

  static void expect_fit(BoardCalibrator& calibrator, std::size_t views, double opencv_rms) {
    const BoardCalibration calibration = std::move(calibrator).finish().value();
    fmt::print("{:.3f} px, {} outliers\n", calibration.rms_px, calibration.outliers);
    EXPECT_EQ(calibration.views.size(), views);
    EXPECT_LE(calibration.outliers, 2);
    EXPECT_LE(calibration.rms_px, opencv_rms);
  }

  const std::filesystem::path data = SHARED_DIR "/data/omni";
};

TEST_F(GivenCorners, OfWholeBoards) {
  const std::string xml = bytes_of(data / "corners-opencv-tutorial/omni_calib_data.xml");
  std::istringstream pixels(xml);
  std::istringstream places(xml.substr(xml.find("<objectPoints>")));
  const auto skip_to_data = [](std::istream& words) {
    for (std::string word; words >> word;) {
      if (word == "<data>") return true;
    }
    return false;
  };
  BoardCalibrator calibrator({7, 10});
  while (skip_to_data(places) && skip_to_data(pixels)) {
    std::vector<BoardCorner> corners(70);
    for (BoardCorner& corner : corners) {
      Vec3 place;
      places >> place.x >> place.y >> place.z;
      corner = {static_cast<int>(place.x) / 50, static_cast<int>(place.y) / 50};
      pixels >> corner.pixel.x >> corner.pixel.y;
    }
    calibrator.add({1280, 960}, corners, "");
  }
  expect_fit(calibrator, 21, 0.118);
}

TEST_F(GivenCorners, OfPartsOfALargeBoard) {
  const std::filesystem::directory_iterator files(data / "corners-babelcalib-plane/test");
  BoardCalibrator calibrator({22, 22});
  for (const auto& file : std::set(begin(files), end(files))) {
    std::string text = bytes_of(file);
    std::ranges::replace(text, ',', ' ');
    std::istringstream rows(text.substr(text.find('\n', text.find("encoding"))));
    std::vector<BoardCorner> corners;
    Vec2 pixel;
    for (int id = 0, unused = 0; rows >> unused >> id >> unused >> pixel.x >> pixel.y;) {
      corners.push_back({id % 22, id / 22, pixel});
    }
    calibrator.add({1280, 800}, corners, "");
  }
  expect_fit(calibrator, 7, 0.487);
}

}  // namespace
}  // namespace ocellus
