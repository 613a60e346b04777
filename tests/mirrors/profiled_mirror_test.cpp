#include "ocellus/optics/profiled_mirror.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace ocellus {
namespace {

constexpr double kRim = 0.03;
constexpr Vec2 kCentre{320, 240};

template <class Height, class Slope>
ProfiledMirror sampled(double distance, Height height, Slope slope) {
  ProfiledMirror mirror{.focal = 600, .centre = kCentre, .distance = distance};
  for (int i = 0; i <= 60; ++i) {
    const double radius = kRim * i / 60;
    mirror.radii.push_back(radius);
    mirror.heights.push_back(height(radius));
    mirror.slopes.push_back(slope(radius));
  }
  return mirror;
}

ProfiledMirror cone(double slope) {
  return sampled(0.06, [=](double t) { return slope * t; }, [=](double) { return slope; });
}

/// Its foci are 0.1 apart, and the pinhole is at one of them.
ProfiledMirror hyperboloid() {
  return sampled(
      0.09, [](double t) { return 0.04 / 0.03 * std::hypot(0.03, t) - 0.04; },
      [](double t) { return 0.04 / 0.03 * t / std::hypot(0.03, t); });
}

TEST(ProfiledMirror, AHyperboloidsRaysComeFromItsOtherFocus) {
  const ProfiledMirror mirror = hyperboloid();
  for (int radius = 0; radius < 165; radius += 7) {
    const Ray ray = mirror.ray(kCentre + radius * towards(radius)).value();
    EXPECT_LT(norm(cross(ray.origin - Vec3{0, 0, -0.01}, ray.direction)), 1e-8);
  }
}

TEST(ProfiledMirror, AConeAtFortyFiveDegreesShowsTheHorizonAtItsTip) {
  const Ray ray = cone(1).ray(kCentre + Vec2{0, 1e-6}).value();
  EXPECT_LT(norm(ray.direction - Vec3{0, 1, 0}), 1e-8);
}

TEST(ProfiledMirror, PixelsComeBack) {
  for (const ProfiledMirror& mirror : {hyperboloid(), cone(0.3), cone(1.2)}) {
    for (int radius = 1; radius < 165; radius += 3) {
      const Vec2 pixel = kCentre + radius * towards(radius);
      for (const double range : {0.001, 0.3, 100.0}) {
        EXPECT_LT(norm(mirror.pixel(mirror.ray(pixel).value().at(range)).value() - pixel), 1e-6);
      }
    }
  }
}

TEST(ProfiledMirror, HasNoAnswerForWhatItCannotSee) {
  EXPECT_FALSE(hyperboloid().ray(kCentre + Vec2{200, 0}));
  EXPECT_FALSE(hyperboloid().ray({std::numeric_limits<double>::quiet_NaN(), 0}));
  EXPECT_FALSE(hyperboloid().pixel({0.1, 0, -1}));        // Above the rim's view.
  EXPECT_FALSE(hyperboloid().pixel({0.005, 0, -0.005}));  // Inside the mirror.
  EXPECT_FALSE(cone(0.3).pixel({0.05, 0, 0.2}));          // In the blind cone.
  EXPECT_FALSE(ProfiledMirror{}.pixel({0, 0, 1}));
  EXPECT_EQ(hyperboloid().pixel({0, 0, 1}), kCentre);
}

}  // namespace
}  // namespace ocellus
