// A mirror that is knocked while its robot drives.

#include <gmock/gmock.h>

#include "ocellus/formats/profile_json.hpp"
#include "ocellus/io/own_thread.hpp"
#include "ocellus/vision/rig_watch.hpp"
#include "support/allocations.hpp"
#include "support/knocked.hpp"

namespace ocellus::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

double usual_error(const sim::World& world, const Profile& profile) {
  Errors errors;
  locate_new_frames(world, profile, 3, errors);
  return errors.position.size() < 2 ? 1 : median(errors.position);
}

// One test, as calibrating takes most of its time.
TEST(KnockedMirror, IsNoticedAndRefitted) {
  const Field field = preset_field("rcj-2026").value();
  const sim::World world = sim::draw_world(field, View::kMirror, {320, 320}, 100);
  const Profile profile = calibrate(field, render_frames(world, 8)).value().profile;
  const sim::World slid = knocked(world, {.slide = {5, -3}});
  ASSERT_GT(usual_error(slid, profile), 0.02);

  Vision vision(profile, {.launcher = on_own_thread});
  EXPECT_THAT(drive_about(vision, world, 0, 60).events, IsEmpty());
  EXPECT_FALSE(vision.roll_back_camera());

  // From the alarm to the refit, no position is given.
  EXPECT_THAT(drive_about(vision, slid, 60, 24).events, ElementsAre("camera_moved"));
  const Stretch waiting = drive_about(vision, slid, 84, 4);
  EXPECT_THAT(waiting.errors.position, IsEmpty());
  EXPECT_THAT(waiting.errors.ball, IsEmpty());
  EXPECT_THAT(drive_about(vision, slid, 88, 20).events, ElementsAre("camera_refitted"));
  const Stretch after = drive_about(vision, slid, 108, 70);
  EXPECT_THAT(after.events, IsEmpty());
  EXPECT_EQ(after.errors.position.size(), 70);
  EXPECT_LT(median(after.errors.ball), 0.02);

  const Profile saved = parse_profile(to_json(vision.profile()), "saved").value();
  EXPECT_LT(usual_error(slid, saved), 0.012);
  EXPECT_TRUE(vision.roll_back_camera());
  EXPECT_TRUE(vision.profile().camera == profile.camera);

  // A knock in the box, before the first frame, shows only in the lines.
  const sim::World leant = knocked(world, {.lean = {0.04, 0.02}});
  Vision unpacked(profile);
  EXPECT_THAT(drive_about(unpacked, leant, 0, 110).events,
              ElementsAre("camera_moved", "camera_refitted"));
  EXPECT_LT(usual_error(leant, unpacked.profile()), 0.01);
}

// A dark body within a bright ring, within a dark rim.
RgbImage rig_at(Vec2 centre, int shade) {
  RgbImage frame({200, 200}, {20, 20, 20});
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 200; ++x) {
      const double out = norm(Vec2{1.0 * x, 1.0 * y} - centre);
      if (out > 25 && out < 85) frame(x, y) = {60, static_cast<std::uint8_t>(shade), 60};
    }
  }
  return frame;
}

TEST(RigWatch, MeasuresAShiftThatLastsAndNoShaking) {
  const Vec2 centre{100, 100};
  const RgbImage still = rig_at(centre, 120);
  Mask hidden(still.size());
  std::ranges::transform(still.values(), hidden.values().begin(), [](Rgb c) { return c.r == 20; });
  RigWatch watch(hidden, centre);
  const std::array shaken{rig_at({104, 100}, 120), rig_at({97, 103}, 200), rig_at({99, 96}, 90)};
  const RgbImage brighter = rig_at(centre, 220);
  const RgbImage moved = rig_at({104, 95}, 120);

  const std::size_t before = allocations();
  for (int i = 0; i < 40; ++i) ASSERT_FALSE(watch.update(view_of(still)));
  for (int i = 0; i < 90; ++i) ASSERT_FALSE(watch.update(view_of(shaken[i / 2 % 3]))) << i;
  for (int i = 0; i < 40; ++i) ASSERT_FALSE(watch.update(view_of(brighter)));
  std::optional<RigShift> shift;
  for (int i = 0; i < 24 && !shift; ++i) shift = watch.update(view_of(moved));
  EXPECT_EQ(allocations(), before);
  ASSERT_TRUE(shift);
  EXPECT_LT(norm(shift->by - Vec2{4, -5}), 0.7);
}

}  // namespace
}  // namespace ocellus::test
