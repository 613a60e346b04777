#include <nlohmann/json.hpp>

#include "formats/painted_profile.hpp"
#include "formats/refusal.hpp"
#include "ocellus/io/profile_file.hpp"
#include "program.hpp"

namespace ocellus {
namespace {

class Exporting : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    ASSERT_TRUE(save_profile(painted_profile(), "robot.json"));
  }
};

TEST_F(Exporting, PrintsTheLossOfEachClass) {
  EXPECT_THAT(succeed("export OpenCV --profile robot.json -o a.json"),
              says("loss", "orange", "Saved a.json"));
  const auto json =
      nlohmann::json::parse(succeed("export cmvision --profile robot.json -o a.txt --json"));
  EXPECT_EQ(json["format"], "cmvision");
  EXPECT_GT(json["classes"]["blue"]["file"]["found"], 97);
  EXPECT_THAT(bytes_of("a.txt"), says("[Colors]\n", "\n\n[Thresholds]\n"));
}

TEST_F(Exporting, NeverOverwritesAProfile) {
  const std::string profile = bytes_of("robot.json");
  put("other.json", profile);
  put("cut.json", profile.substr(0, profile.size() / 2));
  std::filesystem::create_symlink("robot.json", "link.json");
  for (const std::string name : {"robot.json", "link.json", "other.json", "cut.json"}) {
    const std::string before = bytes_of(name);
    EXPECT_THAT(refuse("export opencv --profile robot.json -o " + name),
                says(name, "nothing is written"));
    EXPECT_TRUE(bytes_of(name) == before);
  }
}

TEST_F(Exporting, KeepsTheOldFileWhenItRefuses) {
  put("a.h", "old");
  const std::string rest = " --profile robot.json -o a.h";
  EXPECT_THAT(refuse("export c-header --budget 1" + rest), says("too small"));
  EXPECT_THAT(refuse("export c-header --light 1" + rest), says("robot.json", "no light 1"));
  EXPECT_THAT(refuse("export c-header --boxes 2" + rest, 2), says("--boxes"));
  EXPECT_THAT(refuse("export pixy" + rest, 2), says("ssl-vision"));
  EXPECT_EQ(bytes_of("a.h"), "old");
}

TEST_F(Exporting, ImportsBesideTheLearnedColoursOrIntoANewProfile) {
  succeed("export ssl-vision --profile robot.json -o lut.xml");
  EXPECT_THAT(succeed("import lut.xml -o robot.json"), says("ssl-vision", "loss", "light 0"));
  EXPECT_TRUE(load_profile("robot.json").value().palette_at(1) == painted_profile().palette);
  EXPECT_THAT(refuse("import lut.xml -o robot.json --field msl"), says("another field"));
  EXPECT_THAT(refuse("import lut.xml -o robot.json --size 64x48"), says("320x240"));

  succeed("import lut.xml -o new.json --size 64x48");
  const Profile fresh = load_profile("new.json").value();
  EXPECT_EQ(fresh.camera.size, (Size{64, 48}));
  EXPECT_EQ(fresh.field.name_of(fresh.palette.table[kFieldPaints[5]]), "blue");
}

constexpr std::string_view kHeaderUser = R"(#include <stdio.h>
#include "robot.h"
int main(void) {
  printf("%d %s %d\n", (int)(sizeof ocellus_table + sizeof ocellus_floor_map),
         ocellus_class_name(OCELLUS_CLASS_A_B_6), ocellus_classify_rgb565(0xD965));
  for (long i = 0; i < 1 << 18; ++i) {
    putchar('0' + ocellus_classify(i >> 12 << 2, (i >> 6 & 63) << 2, (i & 63) << 2));
  }
  for (int v = 0; v < 240; v += 7) {
    for (int u = 0; u < 320; u += 11) {
      float x = 0, y = 0;
      const int seen = ocellus_floor_point(u, v, &x, &y);
      printf("\n%d %d %d %f %f", u, v, seen, x, y);
    }
  }
  float x, y;
  return ocellus_floor_point(-1, 200, &x, &y) || ocellus_floor_point(9, 240, &x, &y);
})";

TEST_F(Exporting, WritesAHeaderThatCompilesAndAgreesWithTheLibrary) {
  Profile profile = painted_profile();
  profile.field.colors[4].name = "a b";
  profile.field.colors[5].name = "a-b";
  profile.camera.optics = Pinhole{{200, 200, {160, 120}}, {-0.05}};
  Mounting mounting = assumed_mounting(profile.camera);
  mounting.position = {0.05, -0.02, 0.3};
  profile.camera.placement = Placement{mounting};
  ASSERT_EQ(refusal(save_profile(profile, "robot.json")), "accepted");
  const auto json = nlohmann::json::parse(
      succeed("export c-header --profile robot.json -o robot.h --budget 160 --json"));
  put("user.c", kHeaderUser);
  const Outcome ran = shell(
      "c++ -x c++ -std=c++11 -Wall -Wextra -Werror -fsyntax-only user.c && "
      "cc -std=c99 -pedantic -Wall -Wextra -Werror user.c -o user && ./user");
  ASSERT_EQ(ran.status, 0) << ran.err;

  std::istringstream printed(ran.out);
  int bytes = 0;
  int ball = 0;
  std::string name;
  std::string table;
  printed >> bytes >> name >> ball >> table;
  EXPECT_EQ(json["bytes"], bytes);
  EXPECT_LE(bytes, 160 << 10);
  EXPECT_EQ(name, "a-b");
  EXPECT_EQ(ball, 4);
  EXPECT_TRUE(
      std::ranges::equal(table, profile.palette.table.cells(), {}, [](char c) { return c - '0'; }));

  const Camera camera = camera_of(profile.camera).value();
  int near = 0;
  Vec2 pixel;
  Vec2 point;
  for (bool seen = false; printed >> pixel.x >> pixel.y >> seen >> point.x >> point.y;) {
    const std::optional<Vec2> exact = camera.floor_point(pixel);
    EXPECT_TRUE(exact || !seen);
    if (!exact || norm(*exact) > 3) continue;
    ++near;
    EXPECT_LT(norm(point - *exact), 0.002) << pixel.x << ' ' << pixel.y;
  }
  EXPECT_GT(near, 300);
}

}  // namespace
}  // namespace ocellus
