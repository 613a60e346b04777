// Geometry as the program shows it, against the renderer's truth.

#include "cli/json_lines.hpp"
#include "cli/program.hpp"
#include "formats/refusal.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/io/picture.hpp"
#include "ocellus/sim/render.hpp"

namespace ocellus {
namespace {

using ::testing::ContainsRegex;

constexpr Size kMirrorSize{480, 360};

class Geometry : public Program {
 protected:
  /// Saves `frames/1.png` and so on.
  void render(View view, int count) {
    const sim::World world =
        sim::draw_world(preset_field("rcj-2026").value(), view, kMirrorSize, 3);
    for (int i = 0; i < count; ++i) {
      moments.push_back(sim::draw_moment(world, i));
      put(fmt::format("frames/{}.png", i + 1),
          encode_png(sim::render(world, moments.back()).frame).value());
    }
  }

  /// How many frames have their ball within `reach` of where `truth_of` puts it.
  template <class Truth>
  int balls_within(double reach, const std::vector<Json>& lines, const Truth& truth_of) {
    int count = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      for (const Json& seen : lines[i]["objects"]) {
        EXPECT_EQ(seen["position"].is_null(), seen["position_error"].is_null());
        if (seen["kind"] != "ball" || seen["position"].is_null()) continue;
        count +=
            norm(Vec2{seen["position"][0], seen["position"][1]} - truth_of(moments[i])) < reach;
      }
    }
    return count;
  }

  std::vector<sim::Moment> moments;
};

TEST_F(Geometry, AMirrorGivesPosesAndPositions) {
  constexpr int kViews = 7;
  render(View::kMirror, kViews);
  put("blank.png", encode_png(RgbImage(kMirrorSize)).value());
  const std::string calibrate = "calibrate blank.png frames --field rcj-2026 -o robot.json ";
  const Json learned = Json::parse(succeed(calibrate + "--json --report r.html"));
  ASSERT_EQ(learned["geometry"], true);
  EXPECT_EQ(learned["camera"]["model"], "free-form");
  EXPECT_LT(learned["camera"]["error_by_range"][1]["median"], 0.01);
  ASSERT_EQ(learned["camera"]["left_out"].size(), kViews);
  for (int number = 1; const Json& frame : learned["camera"]["left_out"]) {
    EXPECT_EQ(frame["frame"], number++) << "the blank one is frame 0";
    EXPECT_LT(frame["residual_px"], 1);
  }
  EXPECT_EQ(shell("grep -c 'its lines were 0' r.html").out, fmt::format("{}\n", kViews));
  EXPECT_THAT(bytes_of("r.html"),
              says("<image", ">FORWARD<", "image radius", "<b>7</b> &nbsp;7.png"));

  const std::string run = "run frames --profile robot.json --stills";
  const std::vector<Json> lines = json_lines(succeed(run + " --json"));
  ASSERT_EQ(lines.size(), kViews);
  for (int i = 0; i < kViews; ++i) {
    ASSERT_EQ(lines[i]["localisation"]["status"], "seen") << i;
    const Json& pose = lines[i]["pose"];
    EXPECT_LT(norm(Vec2{pose[0], pose[1]} - moments[i].robot.position), 0.03);
    EXPECT_NEAR(wrapped(pose[2].get<double>() - moments[i].robot.heading), 0, 0.03);
    EXPECT_GT(lines[i]["localisation"]["position_error"], 0);
  }
  const auto ball = [](const sim::Moment& at) { return at.robot.to_robot(at.balls[0].position); };
  EXPECT_GE(balls_within(0.04, lines, ball), kViews - 2);
  EXPECT_THAT(succeed(run), says("forward cm", "left cm", "(robot)",
                                 fmt::format("at x {:.0f}",
                                             std::trunc(100 * lines[0]["pose"][0].get<double>()))));

  const Json kept = Json::parse(succeed(calibrate + "--json --colors-only"));
  EXPECT_EQ(kept["geometry"], false) << "these frames did not teach it";
  EXPECT_EQ(json_lines(succeed(run + " --json"))[0]["localisation"]["status"], "seen");
}

TEST_F(Geometry, AnOverheadCameraGivesPlacesOnTheField) {
  render(View::kOverhead, 4);
  const std::string summary =
      succeed("calibrate frames --field rcj-2026 --view overhead -o robot.json");
  EXPECT_THAT(summary, says("Learned the camera's geometry", "Parts of the lines", "error, cm"));
  const std::string table = succeed("run frames --profile robot.json --stills");
  EXPECT_THAT(table, ContainsRegex("x cm +y cm"));
  EXPECT_THAT(table, ::testing::Not(says("(robot)")));
  const auto lines = json_lines(succeed("run frames --profile robot.json --stills --json"));
  EXPECT_GE(balls_within(0.04, lines, [](const sim::Moment& at) { return at.balls[0].position; }),
            3);
}

}  // namespace
}  // namespace ocellus
