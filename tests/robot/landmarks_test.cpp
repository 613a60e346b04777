#include <gmock/gmock.h>

#include "ocellus/color/palette_fit.hpp"
#include "ocellus/robot/vision.hpp"
#include "support/allocations.hpp"
#include "support/known_camera.hpp"

namespace ocellus::test {
namespace {

using testing::IsSupersetOf;

/// `Vision` in a room with no lines, on a palette that is taken from the truth.
class ByLandmarks : public testing::TestWithParam<View> {
 protected:
  ByLandmarks() {
    std::vector<LearnedColor> colors(profile.field.colors.size() + 1);
    for (int i = 0; i < 16; ++i) {
      const auto [frame, truth] = sim::render(world, sim::draw_moment(world, i));
      for (std::size_t at = i; at < frame.values().size(); at += 11) {
        const Label label = truth.labels.values()[at];
        colors[label].label = label;
        colors[label].samples.push_back(frame.values()[at]);
      }
    }
    profile.palette = fit_palette({colors.begin() + 1, colors.end()}, colors.front().samples,
                                  ColorMethod::kAuto, 0);
  }

  [[nodiscard]] RgbImage frame_at(const Pose& pose) const {
    return sim::render(world, {.robot = pose}).frame;
  }

  sim::World world = world_with_known_camera(room(), GetParam(), 2);
  Profile profile{room(), known_camera(world)};
};

TEST_P(ByLandmarks, ARobotThatIsCarriedAboutFindsItselfAndIsNeverSurelyWrong) {
  constexpr int kSteps = 12;
  Vision vision(profile, {.light_method = LightMethod::kOff});
  int frames = 0;
  std::size_t allocated = 0;
  for (const Vec2 place : {Vec2{0, 0}, {-1.4, 0.6}, {1.5, 0.9}, {0.3, -1}}) {
    std::optional<Pose> last;
    for (int step = 0; step < kSteps; ++step, ++frames) {
      const Pose truth{place, wrapped(0.55 * frames)};
      const RgbImage frame = frame_at(truth);
      const std::size_t before = allocations();
      const Scene& scene =
          *vision.process(view_of(frame), 0.2 * frames, {Pose{{}, truth.heading}}).value();
      allocated += frames >= kSteps ? allocations() - before : 0;
      last = scene.pose;
      if (scene.localisation.status != PoseStatus::kSeen) continue;
      EXPECT_LT(norm(last.value_or(Pose{}).position - place), 0.08) << frames;
      EXPECT_LT(std::abs(wrapped(last.value_or(Pose{}).heading - truth.heading)), 0.05) << frames;
    }
    EXPECT_LT(norm(last.value_or(Pose{{9, 9}}).position - place), 0.04) << frames;
  }
  EXPECT_EQ(allocated, 0);
}

TEST_P(ByLandmarks, AnotherArrangementOfTheSameThingsGivesNoPose) {
  for (Landmark& landmark : profile.field.landmarks) {
    for (Vec2* end : {&landmark.from, &landmark.to}) end->x = 0.6 - 0.7 * end->x;
  }
  Vision vision(profile, {.light_method = LightMethod::kOff});
  for (int step = 0; step < 12; ++step) {
    const RgbImage frame = frame_at({{}, 0.55 * step});
    const Motion motion{Pose{{}, 0.55 * step}};
    EXPECT_NE(vision.process(view_of(frame), 0.2 * step, motion).value()->localisation.status,
              PoseStatus::kSeen);
  }
}

TEST_P(ByLandmarks, APosterAndTheTopOfABeaconAreObjects) {
  Vision vision(profile, {.stills = true});
  std::vector<std::string> kinds;
  for (const Pose& pose : {Pose{{-0.4, 0.4}, 1.57}, Pose{{-0.4, -0.3}, -2.6}}) {
    const RgbImage frame = frame_at(pose);
    for (const SeenObject& object : vision.process(view_of(frame), 0).value()->objects) {
      kinds.emplace_back(object.kind);
    }
  }
  EXPECT_THAT(kinds, IsSupersetOf({"poster", "foot", "head"}));
}

INSTANTIATE_TEST_SUITE_P(Views, ByLandmarks, testing::Values(View::kForward, View::kMirror));

}  // namespace
}  // namespace ocellus::test
