#include "formats/made_profile.hpp"
#include "formats/refusal.hpp"
#include "support/made_optics.hpp"

namespace ocellus {
namespace {

TEST(WithOptics, KeepsTheColoursAndDropsThePlacement) {
  Profile before = made_profile(1);
  before.camera.optics = Pinhole{};
  before.camera.placement = Placement{};
  const Profile after =
      with_optics(before, before.camera.size, Fisheye{}, OpticsOrigin::kBoard).value();
  before.camera.optics = Fisheye{};
  before.camera.optics_origin = OpticsOrigin::kBoard;
  before.camera.placement.reset();
  EXPECT_TRUE(after == before);
}

TEST(WithOptics, AnotherSizeIsRefusedOnlyIfColoursWereLearned) {
  EXPECT_THAT(refusal(with_optics(made_profile(1), {640, 480}, Pinhole{}, OpticsOrigin::kImport)),
              says("wrong_size", "640x480", "ocellus calibrate"));
  const Profile bare = with_optics({}, {64, 48}, Pinhole{}, OpticsOrigin::kImport).value();
  EXPECT_THAT(refusal(check_has_colors(bare)), says("only a camera"));
  EXPECT_EQ(with_optics(bare, {640, 480}, Pinhole{}, OpticsOrigin::kImport)->camera.size,
            (Size{640, 480}));
  EXPECT_THAT(
      refusal(with_optics(bare, {64, 48}, Unified{.xi = std::nan("")}, OpticsOrigin::kBoard)),
      says("xi"));
}

TEST(LikelyView, TellsMirrorsFromLenses) {
  using enum View;
  const std::vector<Optics> made = made_optics();
  const std::array views{kForward, kForward, kMirror, kForward,
                         kForward, kForward, kMirror, kMirror};
  for (std::size_t i = 0; i < made.size(); ++i) {
    EXPECT_EQ(likely_view(made[i], {640, 480}), views.at(i)) << i;
  }
}

TEST(AssumedMounting, PutsForwardAndLeftWhereTheUserSaid) {
  using enum View;
  struct Case {
    View view;
    Forward forward;
    bool flipped;
    Vec3 image_right;
    Vec3 image_down;
  };
  const Vec3 ahead{1, 0, 0};
  const Vec3 left{0, 1, 0};
  const Vec3 up{0, 0, 1};
  for (const auto& [view, forward, flipped, image_right, image_down] :
       std::initializer_list<Case>{{kMirror, Forward::kUp, false, left, -1 * ahead},
                                   {kMirror, Forward::kUp, true, -1 * left, -1 * ahead},
                                   {kMirror, Forward::kRight, false, ahead, left},
                                   {kOverhead, Forward::kUp, false, -1 * left, -1 * ahead},
                                   {kOverhead, Forward::kLeft, false, -1 * ahead, left},
                                   {kForward, Forward::kUp, false, -1 * left, -1 * up},
                                   {kForward, Forward::kDown, false, left, up}}) {
    const Mounting mounting =
        assumed_mounting({.view = view, .forward = forward, .flipped = flipped, .height = 0.3});
    EXPECT_EQ(mounting.axes, (Mat3{image_right, image_down, view == kForward ? ahead : -1 * up}));
    EXPECT_EQ(mounting.position, 0.3 * up);
  }
}

}  // namespace
}  // namespace ocellus
