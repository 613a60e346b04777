#include "ocellus/formats/color_import.hpp"

#include "io/scratch.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/formats/text.hpp"
#include "painted_profile.hpp"
#include "refusal.hpp"

namespace ocellus {
namespace {

using ::testing::ElementsAre;

std::string color_sample(const std::string& name) { return bytes_of(SAMPLES "/colors/" + name); }

Result<ColorImport> import_into(const Profile& profile, std::string_view text) {
  return parse_color_file(text, "file").and_then([&](const Thresholds& thresholds) {
    return with_thresholds(profile, thresholds);
  });
}

Profile bare_profile() { return {painted_profile().field, painted_profile().camera}; }

std::vector<int> labels_of_paints(const Palette& palette) {
  std::vector<int> labels(kFieldPaints.size());
  std::ranges::transform(kFieldPaints, labels.begin(), [&](Rgb c) { return palette.table[c]; });
  return labels;
}

TEST(ColorImport, ReadsEachFormatAsItIsSavedOnAnySystem) {
  for (const char* name : {"opencv.json", "photonvision.json", "cmvision.txt", "openmv.txt"}) {
    SCOPED_TRACE(name);
    const Profile profile = import_into(bare_profile(), color_sample(name)).value().profile;
    EXPECT_THAT(labels_of_paints(profile.palette), ElementsAre(1, 0, 0, 4, 0, 6));
    EXPECT_EQ(profile.palette_count(), 1);
    EXPECT_TRUE(parse_profile(to_json(profile), "profile").value() == profile);

    std::string windows = "\xEF\xBB\xBF";
    for (const char c : ascii_lower(color_sample(name)))
      windows += c == '\n' ? "\r\n" : std::string{c};
    EXPECT_TRUE(import_into(bare_profile(), windows).value().profile == profile);
  }
}

TEST(ColorImport, NamesTuplesAsAScriptDoes) {
  const Thresholds read =
      parse_color_file(
          "yellowGoalThresh = [[1,2,3,4,5,6]]\nd = {'Ball': (1,2,3,4,5,6)}\nroi = (0,0,9,9)", "")
          .value();
  ASSERT_EQ(read.classes.size(), 2);
  EXPECT_EQ(read.classes[0].name, "yellow_goal");
  EXPECT_EQ(read.classes[1].name, "Ball");
}

TEST(ColorImport, TakesALongerNameIfItsWordsAgree) {
  const ColorImport imported = import_into(bare_profile(), R"(thresholds = [
      (40, 60, 40, 80, 30, 60),  # orange ball
      (0, 30, -9, 9, -9, 9),  # black ball
      (60, 90, 40, 80, 30, 60)]  # ball in the sun)")
                                   .value();
  EXPECT_THAT(imported.taken, ElementsAre(4));
  EXPECT_THAT(imported.problems.at(0).message, says("black_ball", "left out"));
  EXPECT_THAT(imported.problems.at(1).message, says("ball_in_the_sun", "more of 'orange'"));
}

TEST(ColorImport, LosesNothingOfAProfile) {
  const Profile& before = painted_profile();
  const std::string text = R"({"yellow": [[0, 100, 100], [40, 255, 255]], "cone": []})";
  const ColorImport imported = import_into(before, text).value();
  const Profile& after = imported.profile;
  EXPECT_THAT(labels_of_paints(after.palette), ElementsAre(1, 2, 3, 5, 5, 6));
  ASSERT_EQ(after.palette_count(), 2);
  EXPECT_TRUE(after.palette_at(1) == before.palette);
  EXPECT_TRUE(after.camera == before.camera);
  ASSERT_EQ(imported.scores.size(), 1);
  EXPECT_EQ(imported.scores[0].file.found, 1);
  EXPECT_NEAR(imported.scores[0].file.stray, 0.7 / 6, 0.2 / 6) << "the ball's hues from 0 up";
  ASSERT_EQ(imported.problems.size(), 1);
  EXPECT_THAT(imported.problems[0].message, says("cone", "left out"));

  EXPECT_TRUE(import_into(after, text).value().profile == after);
  Profile full = before;
  full.other_palettes.assign(Profile::kMostPalettes - 1, before.palette);
  EXPECT_THAT(refusal(import_into(full, text)), says("too_many_lights"));
}

TEST(ColorImport, SaysThatAFloorIsNeeded) {
  const auto imported = import_into(bare_profile(), R"({"ball": [[0, 99, 99], [9, 255, 255]]})");
  EXPECT_EQ(imported.value().problems.at(0).code, "no_floor");
}

TEST(ColorImport, GuessesAFieldThatHasTheClasses) {
  const auto preset = [](std::string_view name) {
    return likely_preset(parse_color_file(fmt::format("{}: [[0,0,0], [9,9,9]]", name), "").value());
  };
  EXPECT_EQ(preset("ball"), "rcj-2026");
  EXPECT_EQ(preset("pink"), "ssl-b");
  EXPECT_EQ(preset("purple"), "vsss");
}

TEST(ColorImport, NamesWhatIsWrong) {
  const auto blob = [](const std::string& base64) {
    return R"(<VarXML><Var name="LUT Data" type="blob">)" + base64 + "</Var></VarXML>";
  };
  const std::string zeros(174'759, 'A');
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not a colour file"},
      {R"({"blue": [[[170, 0, 0], [10, 9, 9]]]})", "two ranges"},
      {R"({"blue": [[[200, 0, 0], [240, 9, 9]]]})", "half of the angle"},
      {R"({"blue": [[[0, 0.5, 0], [9, 1, 1]]]})", "blue[0][0][1] should be a whole number"},
      {R"({"blue": [[[0, 0, 0], [9, 256, 1]]]})", "from 0 to 255"},
      {R"({"blue": [[[0, 9, 0], [9, 1, 1]]]})", "matches nothing"},
      {R"({"blue": [[[0, 0], [9, 1, 1]]]})", "should be [h, s, v]"},
      {R"({"cone": [[[0, 0, 0], [9, 1, 1]]]})", "no class \"cone\""},
      {R"({"hsvHue": [0, 9], "hsvValue": [0, 9]})", "hsvsaturation is missing"},
      {"[Colors]\n(1,2,3) 0 1 Blue\n\n[Thresholds]\n", "1 line under [Colors] but 0"},
      {"[Colors]\n(1,2,3) 0 1 Blue\n\n[Thresholds]\n(1:2,3:4)", "line 5 should be like"},
      {"ball = (1,2,3,4,5,6)\n\nBALL_TH = (1,2,3,4,5,7)", "lines 1 and 3 both set 'ball'"},
      {"thresholds = [(1,2,3,4,5,6)]", "unnamed tuple in row 1"},
      {"<VarXML><Var", "cut short"},
      {"<VarXML/>", "no LUT Data"},
      {blob("A\xDB"), "not base64"},
      {blob("AAAA"), "131072 bytes"},
      {blob("AAAA" + zeros + "="), "no colour has been marked"},
      {blob("AAAK" + zeros + "="), "the value 10"},
      {std::string(kMaxColorFileBytes + 1, ' '), "too large"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(refusal(import_into(painted_profile(), text)), says(cause));
  }
}

}  // namespace
}  // namespace ocellus
