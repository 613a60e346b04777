// The camera commands as users run them.

#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "formats/refusal.hpp"
#include "ocellus/io/picture.hpp"
#include "ocellus/io/profile_file.hpp"
#include "optics/boards.hpp"

namespace ocellus {
namespace {

class BoardPictures : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    Random random(4);
    for (int i = 0; i < 5; ++i) {
      sittings.push_back(draw_sitting(boards::kMirror, {}, random));
      put(fmt::format("boards/{}.png", i),
          encode_png(photograph(sittings.back(), {}, random)).value());
    }
    put("boards/5.png", encode_png(RgbImage(boards::kFrame)).value());
  }

  std::vector<boards::Sitting> sittings;
};

const std::string kFromBoards = "camera calibrate boards --board 7x4 ";

TEST_F(BoardPictures, GiveOpticsAndCornersWithAnyThreads) {
  const auto json = nlohmann::json::parse(
      succeed(kFromBoards + "-o a.json --corners a.csv --square 0.03 --json"));
  EXPECT_EQ(json["images"], 6);
  EXPECT_EQ(json["boards"], 5);
  EXPECT_EQ(json["views_used"], 5);
  EXPECT_LT(json["rms_px"], 0.1);
  const boards::Sitting& first = sittings.front();
  EXPECT_NEAR(json["views"][0]["distance"], 0.03 * norm(first.origin + first.axes * Vec3{3, 1.5}),
              0.002);

  const CameraSetup camera = load_profile("a.json").value().camera;
  EXPECT_EQ(camera.optics_origin, OpticsOrigin::kBoard);
  EXPECT_EQ(json["model"], name_of(camera.optics.value()));
  EXPECT_LT(norm(pixel_of(*camera.optics, {0, 1, 0}).value() - first.camera.pixel({0, 1, 0})), 0.5);
  EXPECT_EQ(std::ranges::count(bytes_of("a.csv"), '\n'), 1 + 5 * 28);

  EXPECT_THAT(succeed(kFromBoards + "-o b.json --corners b.csv --threads 1"),
              says("5 of 6 images", "5.png: no board"));
  EXPECT_EQ(bytes_of("a.json"), bytes_of("b.json"));
  EXPECT_EQ(bytes_of("a.csv"), bytes_of("b.csv"));

  put("pixels.csv", "x,y\n1,2\n");
  EXPECT_THAT(refuse("camera floor pixels.csv --profile a.json"),
              says("a.json knows the camera's optics", "ocellus calibrate"));
}

TEST_F(BoardPictures, MistakesAreExplainedAndLoseNothing) {
  const std::string picture = bytes_of("boards/0.png");
  EXPECT_THAT(refuse(kFromBoards + "-o a.json --corners boards/0.png"), says("one of the inputs"));
  EXPECT_THAT(refuse(kFromBoards + "-o boards/0.png"), says("one of the inputs"));
  EXPECT_THAT(refuse(kFromBoards + "-o a.json --corners ./a.json", 2), says("a file of its own"));
  EXPECT_EQ(bytes_of("boards/0.png"), picture);
  for (const char* board : {"7", "7x", "2x9", "7x4x3", "99999999999x4"}) {
    EXPECT_THAT(refuse(fmt::format("camera calibrate boards -o a.json --board {}", board), 2),
                says("inner corners"));
  }
  EXPECT_THAT(
      refuse("camera calibrate boards/0.png boards/0.png boards/0.png --board 7x4 -o a.json"),
      says("identical"));
  EXPECT_FALSE(std::filesystem::exists("a.json"));

  const Outcome squares = ocellus("camera calibrate boards --board 8X5 -o a.json");
  EXPECT_EQ(squares.status, 0);
  EXPECT_THAT(squares.err, says("counts the board's squares", "--board 7x4"));
}

TEST_F(Program, CameraFloorGivesMetresOrNothing) {
  // Level, half a metre up, and looking forward. Its distortion folds back 38 pixels out.
  Profile profile =
      with_optics({}, {100, 60}, Pinhole{{100, 100, {50, 20}}, {-1}}, OpticsOrigin::kImport)
          .value();
  profile.camera.placement = Placement{{{0, 0, 0.5}, {{0, -1, 0}, {0, 0, -1}, {1, 0, 0}}}, 1, 2};
  ASSERT_TRUE(save_profile(profile, "robot.json"));
  put("pixels.csv", "x,y\n40.5,39\n50,10\n50,60\n99,59\n");
  EXPECT_EQ(succeed("camera floor pixels.csv --profile robot.json"),
            "x,y,forward,left\n40.5,39,2.50000,0.25000\n50,10,,\n50,60,,\n99,59,,\n");
}

}  // namespace
}  // namespace ocellus
