#include "ocellus/optics/mirror_design.hpp"

#include <gmock/gmock.h>

#include <limits>

#include "ocellus/core/numbers.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/robot/designed_mirror.hpp"

namespace ocellus {
namespace {

using enum MirrorFamily;
using testing::HasSubstr;

/// Gaspar and others' prototype, on a robot that hides nothing to speak of.
MirrorBrief prototype(MirrorFamily family, double lens_degrees = 15) {
  return {.family = family,
          .body_height = 0,
          .fov = 2 * lens_degrees * kDegree,
          .camera_diameter = 0,
          .distance = 0.25,
          .height = 5,
          .view = 100 * kDegree,
          .fit_from = 1,
          .fit_to = 10};
}

TEST(MirrorDesign, ThePrototypeSphereHasItsKnownSize) {
  const MirrorDesign design = design_mirror(prototype(kSphere)).value();
  EXPECT_NEAR(design.conic.value().a, 0.1107, 5e-5);
  EXPECT_NEAR(design.conic.value().centre, 0.3607, 5e-5);
  EXPECT_NEAR(design.mirror.radii.back(), 0.0748, 5e-5);

  // An 8 mm lens on a sensor 4.8 mm high is really a little wider.
  const double true_lens = std::atan(2.4 / 8) / kDegree;
  EXPECT_NEAR(design_mirror(prototype(kSphere, true_lens)).value().conic.value().a, 0.127, 5e-4);
}

TEST(MirrorDesign, ThePrototypeSphereNearlyHasASingleViewpoint) {
  const SingleViewpoint fit = design_mirror(prototype(kSphere)).value().single_viewpoint;
  EXPECT_NEAR(fit.model.xi, 2.43, 0.04);
  EXPECT_NEAR(fit.mean_error_px, 0.79, 0.04);
  EXPECT_NEAR(fit.worst_error_px, 3.6, 0.6);
}

TEST(MirrorDesign, TheFitToAHyperboloidFindsItsClosedForm) {
  const MirrorDesign design = design_mirror(prototype(kHyperboloid)).value();
  const auto [centre, a, b] = design.conic.value();
  const SingleViewpoint& fit = design.single_viewpoint;
  const double sum = a * a + centre * centre;
  EXPECT_NEAR(fit.model.xi, 2 * a * centre / sum, 1e-6);
  EXPECT_NEAR(fit.model.intrinsics.fx, design.mirror.focal * b * b / sum, 1e-3);
  EXPECT_NEAR(fit.behind_tip, 2 * centre - 0.25, 1e-6);
  EXPECT_LT(fit.worst_error_px, 1e-4);
}

TEST(MirrorDesign, TheGainIsConstantOnlyAtThree) {
  MirrorBrief brief = prototype(kHyperboloid);
  brief.constant_gain = true;
  const MirrorDesign uneven = design_mirror(brief).value();
  const Conic conic = uneven.conic.value();
  EXPECT_NEAR(uneven.gain[1], 1 + 2 * std::pow(conic.a / conic.b, 2), 1e-3);
  EXPECT_EQ(uneven.notes.at(0).code, "uneven_gain");

  brief.view = 45 * kDegree;
  const MirrorDesign even = design_mirror(brief).value();
  EXPECT_THAT(even.gain, testing::Each(testing::DoubleNear(3, 1e-9)));
  EXPECT_TRUE(even.notes.empty());
}

TEST(MirrorDesign, AFieldIsAllThatAnyFamilyNeeds) {
  for (const char* name : {"rcj-2026", "ssl-a", "vsss", "msl"}) {
    const League league = league_of(preset_field(name).value()).value();
    for (const auto& [word, family] : kMirrorFamilyNames) {
      SCOPED_TRACE(fmt::format("{} {}", name, word));
      const MirrorDesign design = design_mirror({.family = family, .league = league}).value();
      EXPECT_TRUE(std::ranges::is_sorted(design.mirror.slopes));
      EXPECT_NEAR(design.mirror.rim_px(), 240, 1e-6);
      EXPECT_NEAR(design.height + solid_outline(design).back().y, league.robot_height, 1e-8);
      const auto [nearest, furthest] = floor_in_view(design).value();
      EXPECT_LT(nearest, league.robot_diameter);
      EXPECT_GE(furthest, family == kHorizontal ? 1.8 * league.robot_height : norm(league.floor));
    }
  }
}

TEST(MirrorDesign, AWideLensGetsASmallerMirrorThatIsConvex) {
  const MirrorDesign design = design_mirror({.family = kVertical, .fov = 90 * kDegree}).value();
  EXPECT_TRUE(std::ranges::is_sorted(design.mirror.slopes));
  EXPECT_LT(design.mirror.rim_px(), 200);
  EXPECT_EQ(design.notes.at(0).code, "small_image");
}

TEST(MirrorDesign, DiameterAndDistanceAreKept) {
  for (const auto& [word, family] : kMirrorFamilyNames) {
    const ProfiledMirror filling =
        design_mirror({.family = family, .diameter = 0.06}).value().mirror;
    EXPECT_NEAR(filling.radii.back(), 0.03, 1e-8);
    EXPECT_NEAR(filling.rim_px(), 240, 1e-4);
    const ProfiledMirror smaller =
        design_mirror({.family = family, .distance = 0.06, .diameter = 0.04}).value().mirror;
    EXPECT_NEAR(smaller.radii.back(), 0.02, 1e-8);
    EXPECT_EQ(smaller.distance, 0.06);
  }
}

TEST(MirrorDesign, ImpossibleMirrorsAreRefusedByCause) {
  const std::vector<std::tuple<MirrorBrief, std::string, std::string>> cases{
      {{.family = kHorizontal, .range = 2}, "not_convex", "--allow-concave"},
      {{.family = kSphere, .view = 20 * kDegree}, "not_convex", "--view-deg"},
      {{.family = kSphere, .view = 160 * kDegree}, "blocked_by_mirror", "--view-deg"},
      {{.family = kAngular, .view = 160 * kDegree}, "blocked_by_mirror", "--view-deg"},
      {{.family = kSphere, .camera_diameter = 0.5}, "blocked_by_camera", "--camera-diameter"},
      {{.body_height = 0.17}, "blocked_by_robot", "--body-height"},
      {{.family = kVertical, .near = 0.13}, "blocked_by_robot", "--near"},
      {{.distance = 0.03, .diameter = 0.08}, "out_of_view", "--diameter"},
      {{.distance = 0.3}, "too_tall", "--distance"},
      {{.robot_height = 0.2, .height = 0.2}, "too_tall", "--height"},
      {{.robot_diameter = 0.05, .distance = 0.08}, "too_wide", "--robot-diameter"},
      {{.family = kVertical, .near = 0}, "bad_view", "--near"},
      {{.family = kVertical, .bottom = 0.3, .top = 0.1}, "bad_view", "--top"},
      {{.family = kCombined, .middle = 2, .range = 1}, "bad_view", "--middle"},
      {{.family = kAngular, .range = 0.03}, "bad_view", "--range"},
      {{.distance = std::numeric_limits<double>::quiet_NaN()}, "usage", "--distance"},
      {{.robot_diameter = 180}, "usage", "in metres"},
      {{.family = kSphere, .near = 0.2}, "usage", "--near"},
      {{.fovea = 0.3}, "usage", "--log-polar"}};
  for (const auto& [brief, code, words] : cases) {
    const Result<MirrorDesign> design = design_mirror(brief);
    ASSERT_FALSE(design) << code << ' ' << words;
    EXPECT_EQ(design.error().code, code) << design.error().message;
    EXPECT_THAT(design.error().message, HasSubstr(words));
  }
}

TEST(MirrorDesign, TheValueThatARefusalSuggestsWorks) {
  const std::vector<std::pair<MirrorBrief, std::optional<double> MirrorBrief::*>> cases{
      {{.family = kHorizontal, .range = 2}, &MirrorBrief::range},
      {{.family = kCombined, .middle = 1.3}, &MirrorBrief::middle},
      {{.family = kAngular, .near = 0.05}, &MirrorBrief::near}};
  for (auto [brief, setting] : cases) {
    const std::string message = design_mirror(brief).error().message;
    const std::size_t advice = message.find("give --");
    ASSERT_NE(advice, std::string::npos) << message;
    brief.*setting = std::stod(message.substr(message.find_first_of("0123456789", advice)));
    EXPECT_TRUE(design_mirror(brief)) << message;
  }
}

/// A few settings, from anywhere in their ranges.
MirrorBrief wild_brief(Random& random) {
  MirrorBrief brief{.family = kMirrorFamilyNames[random.below(6)].second,
                    .allow_concave = random.below(2) == 0};
  brief.constant_gain = brief.family == kHyperboloid && random.below(2) == 0;
  for (const MirrorSetting& setting : mirror_settings()) {
    const bool applies =
        setting.families.empty() || std::ranges::count(setting.families, brief.family) > 0;
    if (!applies || random.below(7) != 0) continue;
    const double low = std::max(setting.least, 1e-4);
    const std::array values{setting.least, setting.most,
                            low * std::pow(setting.most / low, random.uniform())};
    brief.*setting.member = setting.scale() * values[std::min<std::size_t>(random.below(8), 2)];
  }
  return brief;
}

TEST(MirrorDesign, WildBriefsGiveASoundMirrorOrAMessage) {
  Random random(1);
  int made = 0;
  for (int trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    const Result<MirrorDesign> design = design_mirror(wild_brief(random));
    if (!design) {
      EXPECT_THAT(design.error().message, HasSubstr("--"));
      EXPECT_THAT(design.error().message, testing::Not(testing::ContainsRegex("nan|inf")));
      continue;
    }
    ++made;
    EXPECT_LT(design->law_error, 1e-4);
    EXPECT_TRUE(std::isfinite(design->single_viewpoint.mean_error_px + design->gain[1]));
    EXPECT_TRUE(with_mirror(std::nullopt, *design));
  }
  EXPECT_GT(made, 50);
}

TEST(MirrorDesign, ItsProfileHasForwardOnTopAndLeftOnTheRight) {
  const MirrorDesign design = design_mirror({.family = kHorizontal, .range = 0.36}).value();
  const Profile profile = with_mirror(std::nullopt, design).value();
  EXPECT_EQ(profile.camera.optics_origin, OpticsOrigin::kDesign);
  const Camera camera = profile.camera.placed().value();
  EXPECT_LT(norm(camera.floor_point({319.5, 239.5 - 200}).value() - Vec2{0.3, 0}), 1e-8);
  EXPECT_LT(norm(camera.floor_point({319.5 + 100, 239.5}).value() - Vec2{0, 0.15}), 1e-8);
}

TEST(MirrorDesign, ASheetOverTheSolidMakesTheMirror) {
  MirrorBrief brief{.family = kSphere, .sheet = 0.001};
  const MirrorDesign sphere = design_mirror(brief).value();
  const double radius = sphere.conic.value().a;
  const std::vector<Vec2> outline = solid_outline(sphere);
  for (const Vec2 point : std::span(outline).first(outline.size() - 2)) {
    EXPECT_NEAR(norm(point - Vec2{0, radius}), radius - 0.001, 1e-9);
  }

  brief.family = kVertical;
  const MirrorDesign pointed = design_mirror(brief).value();
  EXPECT_NEAR(solid_outline(pointed).front().y, 0.001 * std::hypot(1, pointed.mirror.slopes[0]),
              1e-5);
}

}  // namespace
}  // namespace ocellus
