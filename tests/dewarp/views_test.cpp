#include "ocellus/dewarp/views.hpp"

#include "formats/refusal.hpp"
#include "support/made_optics.hpp"

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

constexpr Size kSize{640, 480};
constexpr Vec2 kMiddle{319.5, 239.5};

/// A parabolic mirror shows the angle `a` from straight down at `200 tan(a / 2)` pixels.
CameraSetup mirror() {
  return {.size = kSize, .height = 0.2, .optics = Unified{{200, 200, kMiddle}, 1}};
}

CameraSetup pinhole(View view) {
  return {.view = view, .size = kSize, .height = 2, .optics = Pinhole{{400, 400, kMiddle}}};
}

template <class Picture>
PixelMap map_for(const CameraSetup& setup, const Result<Picture>& view) {
  return dewarper_for(setup, view).value().map();
}

void expect_at(SourcePoint point, Vec2 expected, double tolerance = 0.05) {
  EXPECT_NEAR(point.x, expected.x, tolerance);
  EXPECT_NEAR(point.y, expected.y, tolerance);
}

TEST(Views, APanoramaHasForwardInTheMiddleAndLeftOnTheLeft) {
  CameraSetup setup = mirror();
  const ViewOptions options{
      .width = 6, .height = 3, .fov = 3 * kPi / 2, .top = 0.3, .bottom = -0.3};
  const Panorama view = panorama_for(setup, options).value();
  // The first column looks 112.5 degrees left, which a mirror shows on the image's right.
  const Vec2 left{std::sin(5 * kPi / 8), -std::cos(5 * kPi / 8)};
  expect_at(map_of(camera_of(setup).value(), view)(0, 1), kMiddle + 200 * left);
  expect_at(map_of(camera_of(setup).value(), view)(0, 2),
            kMiddle + 200 * std::tan(kPi / 4 - 0.1) * left);
  setup.flipped = true;
  expect_at(map_of(camera_of(setup).value(), view)(5, 1), kMiddle + 200 * left);
  setup.forward = Forward::kLeft;
  expect_at(map_for(setup, panorama_for(setup, {1, 1, 0, 1, {}, 0.1, -0.1}))(0, 0),
            kMiddle - Vec2{200, 0});
}

TEST(Views, AUsualPanoramaReachesTheRimWithSquarePixels) {
  const Panorama view = panorama_for(mirror()).value();
  EXPECT_EQ(view.fov, 2 * kPi);
  EXPECT_NEAR(view.top, 2 * std::atan(240.0 / 200) - kPi / 2, 0.01);
  EXPECT_NEAR(view.size.width / view.fov, view.size.height / (view.top - view.bottom), 1);
  EXPECT_NEAR(panorama_for(mirror(), {.width = 720})->size.height,
              720.0 * view.size.height / view.size.width, 1);

  CameraSetup masked = mirror();
  masked.hidden.reset(kSize);
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      const double radius = norm(Vec2{1.0 * x, 1.0 * y} - kMiddle);
      masked.hidden(x, y) = radius < 80 || radius > 200 ? 1 : 0;
    }
  }
  EXPECT_NEAR(panorama_for(masked)->top, 0, 0.02);
  EXPECT_NEAR(panorama_for(masked)->bottom, 2 * std::atan(0.4) - kPi / 2, 0.02);
}

TEST(Views, ABirdseyeViewHasForwardUpAndLeftOnTheLeft) {
  const auto view = birdseye_for(mirror(), {.width = 5, .reach = 0.5});
  const PixelMap map = map_for(mirror(), view);
  const double radius = 200 * std::tan(kPi / 8);  // 0.2 m away, from 0.2 m up.
  expect_at(map(2, 1), kMiddle + Vec2{0, -radius});
  expect_at(map(1, 2), kMiddle + Vec2{radius, 0});
  EXPECT_LT(norm(view->floor_point({1, 0}) - Vec2{0.4, 0.2}), 1e-12);
  EXPECT_LT(norm(view->pixel({0.4, 0.2}) - Vec2{1, 0}), 1e-12);
}

TEST(Views, APerfectCameraIsLeftAsItIs) {
  const CameraSetup forward = pinhole(View::kForward);
  const CameraSetup overhead = pinhole(View::kOverhead);
  for (const PixelMap& map :
       {map_for(forward, perspective_for(forward)), map_for(overhead, perspective_for(overhead)),
        map_for(overhead, birdseye_for(overhead))}) {
    EXPECT_EQ(map.size(), kSize);
    expect_at(map(20, 30), {20, 30}, 1.5);
    expect_at(map(600, 400), {600, 400}, 1.5);
  }
}

TEST(Views, WhatTheCameraCannotSeeHasNoSource) {
  const CameraSetup setup = pinhole(View::kForward);
  const PixelMap map =
      map_for(setup, panorama_for(setup, {.width = 9, .height = 1, .fov = 2 * kPi}));
  for (int x = 0; x < 9; ++x) EXPECT_EQ(map(x, 0).x >= 0, x == 4) << x;
}

TEST(Views, UsualViewsOfEveryModelAreMostlyFilled) {
  const auto filled = [](const PixelMap& map) {
    const auto count = std::ranges::count_if(map.values(), [](SourcePoint p) { return p.x >= 0; });
    return static_cast<double>(count) / static_cast<double>(map.values().size());
  };
  for (const Optics& optics : made_optics()) {
    const CameraSetup setup = with_optics({}, kSize, optics, OpticsOrigin::kImport)->camera;
    const ViewOptions small{.width = 40};
    EXPECT_GT(filled(map_for(setup, panorama_for(setup, small))), 0.75) << name_of(optics);
    EXPECT_GT(filled(map_for(setup, perspective_for(setup, small))), 0.9) << name_of(optics);
    EXPECT_GT(filled(map_for(setup, birdseye_for(setup, small))), 0.4) << name_of(optics);
  }
}

TEST(Views, RefuseWhatMakesNoPicture) {
  EXPECT_THAT(refusal(panorama_for({.size = kSize})), says("no_optics", "ocellus import"));
  EXPECT_THAT(refusal(panorama_for(mirror(), {.width = 0})), says("width"));
  EXPECT_THAT(refusal(panorama_for(mirror(), {9000, 9000})), says("too large"));
  EXPECT_THAT(refusal(panorama_for(mirror(), {.top = -1, .bottom = 0})), says("above the bottom"));
  EXPECT_THAT(refusal(perspective_for(mirror(), {.fov = 90})), says("fov", "radians"));
  EXPECT_THAT(refusal(birdseye_for(mirror(), {.reach = std::nan("")})), says("reach"));

  CameraSetup skyward = pinhole(View::kForward);
  skyward.placement = {{.position = {0, 0, 1}}};
  EXPECT_THAT(refusal(birdseye_for(skyward)), says("does not see the floor"));
}

}  // namespace
}  // namespace ocellus
