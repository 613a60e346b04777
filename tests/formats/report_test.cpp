#include <numbers>

#include "formats/made_calibration.hpp"
#include "formats/refusal.hpp"
#include "ocellus/formats/geometry_text.hpp"
#include "ocellus/formats/report_html.hpp"

namespace ocellus {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(Report, HoldsEverythingAndKeepsTextAsText) {
  const std::string text = "<script>'\"&";
  Calibration calibration{
      .profile = made_profile(1), .learned = {1, 2, 3, 4}, .problems = {{text, text + "Do this."}}};
  calibration.profile.field.colors[0].name = text;
  const std::vector<ReportFrame> frames{
      {text, "foob", text}, {"b", "fooba", ""}, {"c", "\xff\xd8\xff", ""}};
  const std::string html = report_html(calibration, text, frames);

  EXPECT_THAT(html, Not(HasSubstr("<script")));
  EXPECT_THAT(html, says("&#60;script&#62;&#39;&#34;&#38;Do this.", "Learned 4 of 6 colours",
                         "kept from before", "will not be found"));
  EXPECT_THAT(html, Not(HasSubstr("<svg"))) << "there is no geometry to draw";
  EXPECT_THAT(html, says("base64,Zm9vYg=='", "base64,Zm9vYmE='", "base64,/9j/'"));
}

std::string page_of(const Calibration& calibration, const std::string& name = "a.png") {
  const Localisation seen{PoseStatus::kSeen, Pose{{0.6, 0.3}, 0}};
  const std::vector<ReportFrame> frames{
      {name, "", "", 1, seen}, {"b", "", "", 2}, {"c", "", "", 4}};
  return report_html(calibration, "robot.json", frames,
                     ReportBirdseye{name, "", {{240, 240}, {}, 0.005}});
}

TEST(Report, GivesTheGeometrysFigures) {
  const std::string html = page_of(made_calibration());
  EXPECT_THAT(html, says("50.0 cm (±1.5), as given", "1 of 2 frames localised",
                         "<td>25 to 50</td><td>0.56</td><td>1.78</td><td>70</td>"));
  const auto caption = [&](const std::string& number) {
    const std::size_t start = html.find("<figcaption><b>" + number);
    return html.substr(start, html.find("</figcaption>", start) - start);
  };
  EXPECT_THAT(caption("1"), says("x 60.0, y 30.0 cm", "0.37 px"));
  EXPECT_THAT(caption("2"), says("lost", "Not in the fit"));
  EXPECT_THAT(caption("4"), says("not localised"));
  EXPECT_THAT(html, Not(HasSubstr("<pre>")));
}

TEST(Report, TabulatesImageRadiusByDistance) {
  Calibration calibration = made_calibration();
  calibration.profile.field.movables[0].diameter = 0.2;
  // The camera is 5 cm ahead of the robot's centre, and the ball's middle a fifth of the way up.
  calibration.profile.camera.placement->mounting.position.x = 0.05;
  EXPECT_THAT(page_of(calibration), says("(320.0, 240.0)",
                                         "<td>30</td><td>120.8</td><td>100.0</td><td>121.7</td>"
                                         "<td>140.0</td><td>121.7</td><td>151.0</td>"));
}

TEST(Report, DrawsRingsAndTheMapToScale) {
  Calibration calibration = made_calibration();
  calibration.profile.field.floor.size = {4.8, 2.4};
  // The bird's-eye view is 120 cm wide, and the map 480 cm; both are drawn 480 units wide.
  EXPECT_THAT(page_of(calibration), says("cx='240.0' cy='240.0' r='200.0' class='ring'", ">50 cm<",
                                         ">FORWARD<", ">LEFT<", "<circle cx='300.0' cy='90.0'"));
}

TEST(Report, OffersTheMeasuredFieldAndKeepsNamesAsText) {
  Calibration calibration = made_calibration();
  calibration.problems = {{"lines_moved", "They are elsewhere."}};
  calibration.profile.field.lines->segments = {{{-0.912, 0.605}, {0.912, 0.605}}};
  calibration.profile.field.landmarks[0].name = "</pre><script>";
  const std::string html = page_of(calibration, "</title></svg><script>");
  EXPECT_THAT(html, says("<pre>colors:", "[-0.912, 0.605, 0.912, 0.605]"));
  EXPECT_THAT(html, Not(HasSubstr("<script")));
}

TEST(Report, ShowsKeptGeometryWithoutACheck) {
  Calibration calibration = made_calibration();
  calibration.geometry.reset();
  calibration.profile.camera.flipped = true;
  const std::string html = page_of(calibration);
  EXPECT_THAT(html, says("geometry is kept from before", "--no-flipped", "Where each frame"));
  EXPECT_THAT(html, Not(HasSubstr("left out")));
}

TEST(GeometryText, UsesCentimetresDegreesAndPlainWords) {
  const Pose pose{{0.31, -0.0001}, 1.5 * std::numbers::pi};
  EXPECT_EQ(pose_text({PoseStatus::kPredicted, pose, 0.004, 0.01}),
            "predicted at x 31.0, y 0.0 cm, facing -90.0° (±0.4 cm, ±0.6°)");
  EXPECT_EQ(pose_text({.status = PoseStatus::kAmbiguous, .candidates = {pose, {}}}),
            "ambiguous, 1 of 2: x 31.0, y 0.0 cm, facing -90.0°");

  const Scene scene{.objects = {{.kind = "ball", .position = Vec2{0.41, -0.12}},
                                {.kind = "obstacle", .position = Vec2{-0.2, 0.3}},
                                {.kind = "goal", .pixel = {80, 95}}}};
  EXPECT_EQ(objects_text(scene, View::kMirror),
            "ball 41 cm ahead and 12 cm right; obstacle 20 cm behind and 30 cm left; goal at "
            "pixel (80, 95)");
  EXPECT_THAT(objects_text(scene, View::kOverhead), says("ball at x 41, y -12 cm"));
}

}  // namespace
}  // namespace ocellus
