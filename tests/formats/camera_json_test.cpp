#include <nlohmann/json.hpp>

#include "formats/made_profile.hpp"
#include "formats/refusal.hpp"
#include "io/scratch.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "support/made_optics.hpp"

namespace ocellus {
namespace {

using Json = nlohmann::json;

Profile placed_profile(const Optics& optics) {
  Profile profile = made_profile(1);
  profile.camera.optics = optics;
  profile.camera.optics_origin = static_cast<OpticsOrigin>(optics.index() % 4);
  profile.camera.placement = {
      {{0.01, -0.02, 1.0 / 7}, rotation({3, 0.1, 0.2})}, 0.3, 1.1, 1e-3, 0.02};
  return profile;
}

TEST(CameraJson, EveryModelReadsBackExactly) {
  ASSERT_EQ(made_optics().size(), std::variant_size_v<Optics>);
  for (const Optics& optics : made_optics()) {
    const Profile profile = placed_profile(optics);
    EXPECT_TRUE(parse_profile(to_json(profile), "a") == profile) << name_of(optics);
    const Profile bare = with_optics({}, {640, 480}, optics, OpticsOrigin::kImport).value();
    EXPECT_TRUE(parse_profile(to_json(bare), "a") == bare) << name_of(optics);
  }
}

TEST(CameraJson, NothingStaleSurvivesSavingOverAnother) {
  const Profile placed = placed_profile(made_optics().back());
  const Profile bare = with_optics({}, {64, 48}, Pinhole{}, OpticsOrigin::kBoard).value();
  for (const Profile& next : {made_profile(2), bare}) {
    EXPECT_TRUE(parse_profile(to_json(next, to_json(placed)), "a") == next);
    EXPECT_TRUE(parse_profile(to_json(placed, to_json(next)), "a") == placed);
  }
}

TEST(CameraJson, OnlyOpticsNeedTheSecondFormat) {
  EXPECT_EQ(Json::parse(to_json(made_profile(1)))["format"], 1);
  EXPECT_EQ(Json::parse(to_json(placed_profile(Pinhole{})))["format"], 2);
}

TEST(CameraJson, TheSecondFormatStaysReadable) {
  const Profile profile = parse_profile(bytes_of(SAMPLES "/format-2.json"), "sample").value();
  EXPECT_TRUE(profile.has_colors());
  EXPECT_EQ(profile.camera.placement.value().range, 1.2);
  // Halfway out is 0.75 radians from straight down, and the image's right is the robot's left.
  const Vec2 point = profile.camera.placed().value().floor_point({41.5, 23.5}).value();
  EXPECT_NEAR(point.x, 0.01, 1e-12);
  EXPECT_NEAR(point.y, 0.15 * std::tan(0.75), 1e-12);
}

TEST(CameraJson, AMistakeIsRefusedByItsKey) {
  struct Case {
    int model;
    const char* place;
    const char* value;
    const char* message;
  };
  for (const auto& [model, place, value, message] : std::initializer_list<Case>{
           {0, "/optics/model", R"("fov")", "optics.model should be one of pinhole"},
           {0, "/optics/fx", "0", "optics.fx should be above 0"},
           {0, "/optics/skew", "null", "optics.skew should be a number"},
           {0, "/optics/centre", "[1e300, 0]", "optics.centre should be finite"},
           {0, "/optics/distortion", "[0, 0]", "optics.distortion should be 8 numbers"},
           {2, "/optics/xi", "-1", "optics.xi"},
           {3, "/optics/beta", "-1", "optics.beta"},
           {4, "/optics/alpha", "1.5", "optics.alpha"},
           {5, "/optics/depth", "[]", "optics.depth"},
           {6, "/optics/radii", "[0, 0.01, 0.01]", "optics.radii"},
           {6, "/optics/slopes", "[0]", "optics.slopes"},
           {6, "/optics/heights/2", "-0.07", "optics.heights"},
           {7, "/optics/angles", "[0, 1, 2]", "optics.angles"},
           {7, "/optics/lift/1", "[]", "optics.lift"},
           {7, "/optics/swing/0/2", "[]", "optics.swing[0][2]"},
           {7, "/optics", "null", "placement needs camera.optics"},
           {7, "/optics_origin", "1", "optics_origin"},
           {7, "/placement/position/2", "0", "placement.position"},
           {7, "/placement/axes/y", "[0, 0, 0]", "placement.axes"},
           {7, "/placement/range", "-1", "placement.range"}}) {
    Json spoiled = Json::parse(to_json(placed_profile(made_optics().at(model))));
    spoiled["camera"][Json::json_pointer(place)] = Json::parse(value);
    EXPECT_THAT(refusal(parse_profile(spoiled.dump(), "robot.json")), says("robot.json", message));
  }
}

}  // namespace
}  // namespace ocellus
