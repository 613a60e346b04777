#include "formats/made_profile.hpp"
#include "formats/refusal.hpp"
#include "ocellus/formats/overlay.hpp"
#include "ocellus/formats/report_html.hpp"

namespace ocellus {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr Rgb kGrey{150, 150, 150};

TEST(Overlay, TintsDimsOutlinesAndBoxes) {
  const Profile profile = made_profile(1);
  const RgbImage frame({720, 540}, kGrey);
  LabelImage labels(frame.size(), profile.field.floor.color);
  labels(5, 5) = kUnknown;
  const Label orange = profile.field.label_of("orange").value();
  const Scene scene{.objects = {{"ball", orange, {320, 320}, {300, 300, 340, 340}}},
                    .floor_outline = {{20, 20}, {700, 20}, {20, 500}}};
  const RgbImage overlay = draw_overlay(view_of(frame), labels, scene, profile);

  const Rgb floor = overlay(600, 500);
  EXPECT_GT(floor.g, floor.r + 30);
  EXPECT_LT(overlay(5, 5).g, 100);
  EXPECT_GT(overlay(20, 200).b, floor.b + 30) << "the outline's closing edge";
  EXPECT_EQ(overlay(295, 320), label_colors(profile)[orange]) << "the box";
  EXPECT_EQ(overlay(320, 320), floor) << "the object itself stays in view";
  EXPECT_EQ(overlay(320, 288), label_colors(profile)[orange]) << "the tag above";
}

TEST(Overlay, StaysWithinAnyFrame) {
  const Profile profile = made_profile(1);
  Random random(5);
  for (int trial = 0; trial < 40; ++trial) {
    const auto side = [&] { return 1 + static_cast<int>(random.below(60)); };
    const RgbImage frame({side(), side()}, kGrey);
    const Scene scene{
        .objects = {{"abcdefghijklmnopqrstuvwxyz_-0123456789", 1, {}, {0, 0, side(), side()}}},
        .floor_outline = {{-500, 3}, {random.normal(0, 99), random.normal(0, 99)}, {9, 900}}};
    EXPECT_EQ(draw_overlay(view_of(frame), LabelImage(frame.size()), scene, profile).size(),
              frame.size());
  }
}

TEST(Overlay, ShrinksByAveraging) {
  RgbImage image({5, 2}, {10, 20, 30});
  image(3, 1) = {50, 20, 70};
  const RgbImage small = shrink_to_width(image, 3);
  ASSERT_EQ(small.size(), (Size{2, 1}));
  EXPECT_EQ(small(1, 0), (Rgb{20, 20, 40}));
  EXPECT_EQ(shrink_to_width(image, 5), image);
}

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
  EXPECT_THAT(html, says("base64,Zm9vYg=='", "base64,Zm9vYmE='", "base64,/9j/'"));
}

}  // namespace
}  // namespace ocellus
