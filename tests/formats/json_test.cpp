#include <nlohmann/json.hpp>

#include "formats/made_calibration.hpp"
#include "formats/made_profile.hpp"
#include "formats/refusal.hpp"
#include "io/scratch.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/formats/results_json.hpp"

namespace ocellus {
namespace {

using Json = nlohmann::json;

bool reads_as(const std::string& text, const Profile& profile) {
  const auto read = parse_profile(text, "robot.json");
  EXPECT_EQ(refusal(read), "accepted");
  return read && *read == profile;
}

TEST(ProfileJson, ReadsBackTheSame) {
  std::uint64_t seed = 0;
  for (const std::string_view preset : preset_names()) {
    const Profile profile = made_profile(++seed, preset);
    EXPECT_TRUE(reads_as(to_json(profile), profile)) << preset;
  }
}

TEST(ProfileJson, NamesThatLookLikeValuesStayNames) {
  Profile profile = made_profile(1);
  int i = 0;
  for (const char* name : {"1e3", "null", "true", "7", "007"}) {
    profile.field.colors[i++].name = name;
  }
  EXPECT_TRUE(reads_as(to_json(profile), profile));
}

TEST(ProfileJson, SurvivesToolsThatSortKeysAndEditorsThatAddAMark) {
  const Profile profile = made_profile(1);
  EXPECT_TRUE(reads_as("\xef\xbb\xbf" + Json::parse(to_json(profile)).dump(4), profile));
}

TEST(ProfileJson, TheFirstFormatStaysReadable) {
  const Profile profile = parse_profile(bytes_of(SAMPLES "/format-1.json"), "sample").value();
  EXPECT_EQ(profile.field.floor.size, (Vec2{2.43, 1.82}));
  EXPECT_EQ(profile.camera.view, View::kForward);
  EXPECT_EQ(profile.camera.forward, Forward::kLeft);
  EXPECT_EQ(profile.camera.height, 0.15);
  EXPECT_EQ(profile.camera.hidden(63, 39), 0);
  EXPECT_EQ(profile.camera.hidden(0, 40), 1);
  EXPECT_EQ(profile.palette.colors.at(1).samples.at(1), (Rgb{0xe0, 0x60, 0x10}));
  EXPECT_EQ(profile.field.name_of(profile.palette.table[{40, 140, 60}]), "field");
  EXPECT_EQ(profile.field.name_of(profile.palette.table[{240, 110, 20}]), "orange");
  EXPECT_EQ(profile.field.name_of(profile.palette.table[{20, 110, 240}]), "unknown");
}

TEST(ProfileJson, TheThirdFormatStaysReadable) {
  const std::string sample = bytes_of(SAMPLES "/format-3.json");
  const Profile profile = parse_profile(sample, "sample").value();
  EXPECT_EQ(Json::parse(to_json(profile)), Json::parse(sample));
  EXPECT_EQ(profile.serial.value().baud, 230400);
  EXPECT_EQ(profile.camera.sensor.value().values.at("format"), SensorValue("yuyv"));
  ASSERT_EQ(profile.camera_count(), 3);
  const Profile& rear = profile.camera_at(1);
  EXPECT_EQ(rear.camera.mount, (Mount{{-0.08, 0.01}, 3.14}));
  EXPECT_EQ(rear.field.name_of(rear.palette.table[{40, 140, 60}]), "field");
  EXPECT_EQ(profile.camera_at(2).camera.overhead.id, 2);
}

TEST(ProfileJson, KeepsWhatItDoesNotKnowAndNothingStale) {
  Json earlier = Json::parse(to_json(made_profile(1, "vsss")));
  earlier["weather"] = {{"latency", 0.08}};
  earlier["camera"]["serial"] = "A7";
  earlier["palettes"]["evening"] = 5;
  const std::string text = to_json(made_profile(2), earlier.dump());
  EXPECT_TRUE(reads_as(text, made_profile(2)));
  const Json saved = Json::parse(text);
  EXPECT_EQ(saved["weather"], earlier["weather"]);
  EXPECT_EQ(saved["camera"]["serial"], "A7");
  EXPECT_EQ(saved["palettes"]["evening"], 5);
}

/// Each palette has as many signatures as there are palettes after it.
Profile with_lights(int count) {
  Profile profile = made_profile(1);
  Random random(count);
  for (int i = 0; i < count; ++i) {
    Palette& palette =
        i == 0 ? profile.palette : profile.other_palettes.emplace_back(made_profile(1 + i).palette);
    palette.signatures.resize(count - 1 - i);
    for (Signature& signature : palette.signatures) {
      for (std::uint32_t& pixels : signature.counts)
        pixels = random.below(9) / 8 * random.below(999);
    }
  }
  return profile;
}

TEST(ProfileJson, LightsKeepTheirOrderAndDroppedOnesStayAway) {
  const Profile many = with_lights(Profile::kMostPalettes);
  const std::string text = to_json(many);
  EXPECT_TRUE(reads_as(text, many));
  EXPECT_TRUE(reads_as(Json::parse(text).dump(), many));
  for (const int count : {1, 2}) {
    EXPECT_TRUE(reads_as(to_json(with_lights(count), text), with_lights(count)));
  }
}

TEST(ProfileJson, LightsThatAnOlderProgramCarriedToAnotherFieldAreLeftOut) {
  Json json = Json::parse(to_json(made_profile(1, "vsss")));
  json["palettes"]["others"] = Json::parse(to_json(with_lights(2)))["palettes"]["others"];
  EXPECT_TRUE(reads_as(json.dump(), made_profile(1, "vsss")));
}

TEST(ProfileJson, TheSampleOfTwoLightsStaysReadable) {
  const Profile profile = parse_profile(bytes_of(SAMPLES "/two-lights.json"), "sample").value();
  ASSERT_EQ(profile.palette_count(), 2);
  EXPECT_EQ(profile.palette.signatures.at(0).counts[Signature::bin_of({40, 140, 60})], 2400);
  const Palette& dim = profile.palette_at(1);
  EXPECT_EQ(dim.colors.at(0).typical, (Rgb{20, 70, 30}));
  EXPECT_EQ(profile.field.name_of(dim.table[{20, 70, 30}]), "field");
  EXPECT_EQ(profile.field.name_of(dim.table[{40, 140, 60}]), "unknown");
  EXPECT_TRUE(dim.signatures.empty());
}

TEST(ProfileJson, AMistakeIsRefusedByItsKey) {
  const Json good = Json::parse(to_json(made_profile(1)));
  struct Case {
    const char* place;
    const char* value;
    const char* message;
  };
  for (const auto& [place, value, message] : std::initializer_list<Case>{
           {"/format", "5", "format 5"},
           {"/format", R"("1")", "not a profile"},
           {"/field/floor/color", R"("rug")", "floor.color"},
           {"/classes/1", R"("white")", "field"},
           {"/classes/0", "3", "classes"},
           {"/camera", "[]", "camera should be an object"},
           {"/camera/view", R"("fisheye")", "camera.view should be one of mirror"},
           {"/camera/size", "[16000, 16000]", "camera.size"},
           {"/camera/size", "[300, 300]", "camera.hidden"},
           {"/camera/flipped", "1", "camera.flipped"},
           {"/camera/height", "-1", "camera.height"},
           {"/palettes", "{}", "palettes.default is missing"},
           {"/palettes/default/table", R"("a262143")", "table"},
           {"/palettes/default/table", R"("a262144b")", "table"},
           {"/palettes/default/table", R"("h262144")", "table"},
           {"/palettes/default/signatures", R"(["-4095"])", "signatures[0]"},
           {"/palettes/default/signatures", R"(["-4095,1"])", "signatures[0]"},
           {"/palettes/default/signatures", R"(["-4096 1"])", "signatures[0]"},
           {"/palettes/others", "{}", "others should be a list"},
           {"/palettes/others", "[{}]", "others[0].classes is missing"},
           {"/palettes/others", "[1,2,3,4,5,6,7,8,9,10,11,12]", "at most 11"},
           {"/palettes/default/colors/mauve", "{}", "does not have"},
           {"/palettes/default/colors/white/samples", R"("12345g")", "white.samples"},
           {"/palettes/default/colors/white/typical", R"("#")", "white.typical"}}) {
    Json spoiled = good;
    spoiled[Json::json_pointer(place)] = Json::parse(value);
    EXPECT_THAT(refusal(parse_profile(spoiled.dump(), "robot.json")), says("robot.json", message));
  }
}

TEST(ProfileJson, OtherTextIsRefusedWithTheCause) {
  const std::string whole = to_json(made_profile(1));
  for (std::size_t size = 0; size < whole.size() - 2; size += 211) {
    EXPECT_THAT(refusal(parse_profile(whole.substr(0, size), "a")), says("ends too soon")) << size;
  }
  EXPECT_THAT(refusal(parse_profile("{\n\"format\": 1,\n}", "a")), says("line 3"));
  EXPECT_THAT(refusal(parse_profile(std::string(100000, '['), "a")), says("nested"));
  EXPECT_THAT(refusal(parse_profile("[1e999]", "a")), says("too large"));
}

TEST(SceneJson, HasTheDocumentedKeys) {
  Scene scene{.time = 0.5};
  EXPECT_EQ(scene_json(scene, 3, "caf\xe9 \"1\".jpg"),
            R"({"frame":3,"source":"caf)"
            "\uFFFD"
            R"( \"1\".jpg","t":0.5,"pose":null,"localisation":{"status":"lost",)"
            R"("position_error":null,"heading_error":null,"candidates":[]},)"
            R"("light":{"status":"known","palette":0,"flicker":null},"events":[],"objects":[]})");

  scene.pose = Pose{{0.31, -0.2}, 1.57};
  scene.localisation = {PoseStatus::kAmbiguous, scene.pose, 0.00412, 0.01, 0.9, {*scene.pose, {}}};
  scene.events = {"flicker"};
  scene.light = {LightStatus::kFailed, 2, FlickerDiagnosis{0.12345, 1 / 120.0}};
  scene.objects = {{"ball", 4, {412.5, 300.1004}, {1, 2, 3, 4}, Vec2{0.41, -0.12}, 0.98, 7, 0.02},
                   {"goal", 5, {}, {}}};
  EXPECT_EQ(Json::parse(scene_json(scene, 0, "a.jpg")), Json::parse(R"({
      "frame": 0, "source": "a.jpg", "t": 0.5, "pose": [0.31, -0.2, 1.57], "events": ["flicker"],
      "light": {"status": "failed", "palette": 2,
                "flicker": {"depth": 0.123, "exposure": 0.008333}},
      "localisation": {"status": "ambiguous", "position_error": 0.0041, "heading_error": 0.01,
                       "candidates": [[0.31, -0.2, 1.57], [0, 0, 0]]},
      "objects": [{"kind": "ball", "pixel": [412.5, 300.1], "position": [0.41, -0.12],
                   "position_error": 0.02, "confidence": 0.98, "box": [1, 2, 3, 4], "track": 7},
                  {"kind": "goal", "pixel": [0, 0], "position": null, "position_error": null,
                   "confidence": 0, "box": [0, 0, -1, -1], "track": 0}]})"));
}

TEST(CalibrationJson, GivesTheGeometryThatTheseFramesTaught) {
  Calibration calibration = made_calibration();
  const Json taught = Json::parse(calibration_json(calibration));
  EXPECT_EQ(taught["geometry"], true);
  EXPECT_EQ(taught["camera"], Json::parse(R"({
      "model": "pinhole", "height": 0.5, "height_error": 0.015, "height_source": "given",
      "range": 0.6, "residual_px": 0.42,
      "error_by_range": [{"from": 0, "to": 0.25, "points": 90, "median": 0.0012, "p90": 0.0034},
                         {"from": 0.25, "to": 0.5, "points": 70, "median": 0.0056, "p90": 0.0178}],
      "left_out": [{"frame": 1, "localised": true, "residual_px": 0.37},
                   {"frame": 4, "localised": false, "residual_px": null}]})"));

  calibration.geometry.reset();
  const Json kept = Json::parse(calibration_json(calibration));
  EXPECT_EQ(kept["geometry"], false);
  EXPECT_EQ(kept["camera"], nullptr);
}

}  // namespace
}  // namespace ocellus
