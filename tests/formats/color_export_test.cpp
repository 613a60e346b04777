#include "ocellus/formats/color_export.hpp"

#include <nlohmann/json.hpp>

#include "ocellus/formats/color_import.hpp"
#include "painted_profile.hpp"
#include "refusal.hpp"

namespace ocellus {
namespace {

using ::testing::ElementsAre;

constexpr Label kOrange = 4;

TEST(ColorSpaces, GiveKnownValues) {
  EXPECT_THAT(opencv_hsv({255, 0, 0}), ElementsAre(0, 255, 255));
  EXPECT_THAT(opencv_hsv({0, 128, 0}), ElementsAre(60, 255, 128));
  EXPECT_THAT(opencv_hsv({100, 100, 200}), ElementsAre(120, 127, 200));
  EXPECT_THAT(opencv_hsv({255, 0, 9}), ElementsAre(179, 255, 255));
  EXPECT_THAT(opencv_hsv({0, 0, 0}), ElementsAre(0, 0, 0));
  EXPECT_THAT(full_range_yuv({255, 255, 255}), ElementsAre(255, 128, 128));
  EXPECT_THAT(full_range_yuv({255, 0, 0}), ElementsAre(76, 85, 255));
  EXPECT_THAT(full_range_yuv({0, 0, 255}), ElementsAre(29, 255, 107));
}

TEST(ColorSpaces, MatchOpenMvsTable) {
  EXPECT_THAT(openmv_lab({255, 0, 0}), ElementsAre(53, kLabZero + 80, kLabZero + 66));
  EXPECT_THAT(openmv_lab({255, 255, 255}), ElementsAre(100, kLabZero, kLabZero + 2));
  std::uint32_t checksum = 0;
  for (int entry = 0; entry < 32768; ++entry) {
    const auto byte = [](int level) { return static_cast<std::uint8_t>(level); };
    const Rgb color{byte(entry / 1024 * 8), byte(entry / 16 % 64 * 4), byte(entry % 16 * 16)};
    for (const std::uint8_t level : openmv_lab(color)) checksum = 31 * checksum + level;
  }
  EXPECT_EQ(checksum, 1394574926U) << "the same sum over lab_table in OpenMV's lab_tab.c";
}

TEST(BoxFit, HoldsFreshShadesOfEachPaintAndNoOthers) {
  const Profile& profile = painted_profile();
  const auto classes = fit_boxes(profile.field, profile.palette, kHsvSpace, 4);
  ASSERT_EQ(classes.size(), kFieldPaints.size());
  EXPECT_EQ(classes.front().label, kOrange) << "objects come first";
  EXPECT_TRUE(classes.front().boxes.front().wraps());
  for (const ClassBoxes& each : classes) {
    const auto held = [&](Rgb paint) {
      return std::ranges::count_if(shades_of(paint, 99), [&](Rgb shade) {
        return any_holds(each.boxes, opencv_hsv(shade));
      });
    };
    for (Label label = 1; const Rgb paint : kFieldPaints) {
      EXPECT_NEAR(held(paint), label++ == each.label ? 400 : 0, 4);
    }
    EXPECT_LE(held(kClutterPaint), 4);
  }
}

TEST(BoxFit, SpendsASecondBoxOnASecondPaint) {
  Profile profile = painted_profile();
  std::vector<LearnedColor> colors = profile.palette.colors;
  // Every box around black and white holds the grey between them.
  std::ranges::copy(colors[2].samples, std::back_inserter(colors[1].samples));
  colors[2].samples = shades_of({100, 100, 100}, 1);
  colors[2].weight = 4;
  profile.palette = fit_palette(colors, {}, ColorMethod::kHistogram, 0);
  const auto white = [&](int boxes) {
    return export_colors(profile, {.boxes = boxes}).value().scores[1];
  };
  EXPECT_NEAR(white(1).loss(), 0.5, 0.05);
  EXPECT_LT(white(4).loss(), 0.02);
}

TEST(ColorScore, CountsOwnAndOtherSamples) {
  const Palette& palette = painted_profile().palette;
  const auto scores =
      score_classes(palette, [](Rgb c) { return c.r > 2 * c.b + 20 ? kOrange : kUnknown; });
  EXPECT_EQ(scores[kOrange - 1].file.found, 1);
  EXPECT_DOUBLE_EQ(scores[kOrange - 1].file.stray, 1.0 / 6) << "yellow, of six other paints";
  EXPECT_EQ(scores[0].loss(), 1);
}

TEST(ColorExport, ScoresWhatTheFileReallyHolds) {
  const Profile& profile = painted_profile();
  for (const auto& [name, format] : kColorFormatNames) {
    if (format == ColorFormat::kCHeader || format == ColorFormat::kMaix) continue;
    SCOPED_TRACE(name);
    const Export made = export_colors(profile, {format}).value();
    EXPECT_EQ(made.problems.size(), format == ColorFormat::kOpenMv ? 2 : 0) << "no map or sensor";
    const Thresholds read = parse_color_file(made.text, "file").value();
    EXPECT_EQ(read.format, format);
    const ColorImport back = with_thresholds(profile, read).value();
    ASSERT_EQ(back.scores.size(), kFieldPaints.size());
    for (std::size_t i = 0; i < back.scores.size(); ++i) {
      EXPECT_GT(made.scores[i].file.found, 0.97);
      EXPECT_EQ(back.scores[i].file.found, made.scores[i].file.found);
      EXPECT_EQ(back.scores[i].file.stray, made.scores[i].file.stray);
    }
  }
}

TEST(ColorExport, InvertsPhotonVisionsHueThroughZero) {
  const Export made = export_colors(painted_profile(), {ColorFormat::kPhotonVision}).value();
  const nlohmann::json ball = nlohmann::json::parse(made.text)[0][1];
  EXPECT_EQ(ball["pipelineNickname"], "orange");
  EXPECT_EQ(ball["hueInverted"], true);
  EXPECT_LT(ball["hsvHue"]["first"], 25);
  EXPECT_GT(ball["hsvHue"]["second"], 160);
}

TEST(ColorExport, SaysWhatIsLeftOut) {
  Profile profile = painted_profile();
  profile.field.colors[kOrange - 1] = {"red", "red"};
  profile.field.colors.push_back({"pink", "pink"});
  const Export made = export_colors(profile, {ColorFormat::kSslVision}).value();
  ASSERT_EQ(made.problems.size(), 2);
  EXPECT_THAT(made.problems[0].message, says("no channel", "red"));
  EXPECT_THAT(made.problems[1].message, says("never learned", "pink"));
  EXPECT_EQ(made.scores[kOrange - 1].file.found, 0);
}

TEST(ColorExport, TakesTheLightThatIsAskedFor) {
  Profile profile = painted_profile();
  profile.other_palettes.push_back(profile.palette);
  profile.palette = {};
  EXPECT_THAT(refusal(export_colors(profile, {})), says("no_samples"));
  EXPECT_EQ(export_colors(profile, {.light = 1}).value().scores.size(), kFieldPaints.size());
  EXPECT_THAT(refusal(export_colors(profile, {.light = 2})), says("no light 2", "2 lights"));
  EXPECT_THAT(refusal(export_colors({}, {})), says("no_colors"));
}

TEST(ColorExport, KeepsNamesAsText) {
  Profile profile = painted_profile();
  const std::string name = "a\"*/\n[Thresholds]";
  profile.field.colors[kOrange - 1].name = name;
  const auto text = [&](ColorFormat format) { return export_colors(profile, {format})->text; };
  EXPECT_TRUE(nlohmann::json::parse(text(ColorFormat::kOpenCv)).contains(name));
  EXPECT_THAT(text(ColorFormat::kOpenMv), says(R"("a\"*/\n[Thresholds]": [)"));
  EXPECT_THAT(text(ColorFormat::kCmVision), says(" a_____Thresholds_\n"));
  EXPECT_THAT(text(ColorFormat::kCHeader), says(R"("a\042\052\057\012\133Thresholds\135")"));
}

TEST(ColorExport, KeepsAHeaderWithinItsBudget) {
  Profile profile = painted_profile();
  profile.camera.optics = Pinhole{{200, 200, {160, 120}}};
  profile.camera.placement = Placement{assumed_mounting(profile.camera)};
  for (const std::size_t budget : {4096, 5000, 32768, 200'000}) {
    const Export made =
        export_colors(profile, {.format = ColorFormat::kCHeader, .budget = budget}).value();
    EXPECT_LE(made.bytes, budget);
    EXPECT_GT(made.bytes, budget / 2);
    EXPECT_LT(made.map_error.value_or(MapError{.high = 1}).high, 0.01);
  }
  EXPECT_THAT(refusal(export_colors(profile, {.format = ColorFormat::kCHeader, .budget = 4095})),
              says("small_budget", "4096"));
}

}  // namespace
}  // namespace ocellus
