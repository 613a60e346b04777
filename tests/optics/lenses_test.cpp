#include <gtest/gtest.h>

#include "ocellus/core/numbers.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/optics/parameters.hpp"
#include "support/made_optics.hpp"

namespace ocellus {
namespace {

constexpr Intrinsics kPlain{100, 100};

Vec3 off_axis(double angle, double azimuth = 0) {
  const Vec2 aside = std::sin(angle) * towards(azimuth);
  return {aside.x, aside.y, std::cos(angle)};
}

void expect_pair(const Optics& optics, Vec3 point, Vec2 pixel) {
  EXPECT_LT(norm(pixel_of(optics, point).value() - pixel), 1e-8) << name_of(optics);
  EXPECT_LT(norm(ray_of(optics, pixel).value().direction - unit(point)), 1e-9) << name_of(optics);
}

TEST(Lenses, AgreeWithOpenCv) {
  // From cv::projectPoints, cv::fisheye::projectPoints and cv::omnidir::projectPoints, 4.6.
  const std::vector<Optics> made = made_optics();
  expect_pair(made[1], {0.3, -0.2, 1}, {362.634755857, 209.080812415});
  expect_pair(made[1], {-0.6, 0.45, 0.1}, {161.550303843, 357.054603688});
  expect_pair(made[2], {0.3, -0.2, 1}, {342.214753542, 222.718260402});
  expect_pair(made[2], {-0.6, 0.45, -0.2}, {168.624239795, 352.145339716});
  Pinhole pinhole = std::get<Pinhole>(made[0]);
  pinhole.intrinsics.skew = 0;
  expect_pair(pinhole, {0.3, -0.2, 1}, {440.617558859, 157.349325142});
  expect_pair(pinhole, {-0.6, 0.45, 0.9}, {95.017998312, 406.227077229});
}

TEST(Lenses, FourModelsOfAParabolicMirrorAgreePast90Degrees) {
  const Intrinsics half{50, 50};
  for (const Optics& optics : std::vector<Optics>{
           Unified{kPlain, 1}, ExtendedUnified{half, 0.5, 1}, DoubleSphere{half, 0, 0.5},
           DoubleSphere{kPlain, 1, 0}, Polynomial{{}, {50, 0, -0.005}}}) {
    for (const double angle : {0.0, 0.4, kPi / 2, 2.2, 2.9}) {
      expect_pair(optics, 3 * off_axis(angle, 1), 100 * std::tan(angle / 2) * towards(1));
    }
  }
}

TEST(Lenses, FollowTheirPublishedFormulas) {
  // The point is 7 from the origin; sqrt(2 * 13 + 36) and sqrt(13 + 4.6^2) are the other distances.
  const Vec3 point{2, 3, -6};
  expect_pair(ExtendedUnified{kPlain, 0.5, 2}, point,
              Vec2{200, 300} / (0.5 * std::sqrt(62) - 0.5 * 6));
  expect_pair(DoubleSphere{kPlain, 0.2, 0.52}, point,
              Vec2{200, 300} / (0.52 * std::sqrt(34.16) - 0.48 * 4.6));
  expect_pair(Fisheye{kPlain, {0.01}}, off_axis(3), {327, 0});
  expect_pair(Polynomial{{2, 1, {5, 6}, 0.5}, {10, 0, -1, 0.01}}, {3, 4, -13.75}, {13, 10});
}

TEST(Lenses, EndExactlyWhereTheyFoldBack) {
  struct Fold {
    Optics optics;
    double angle;
    double radius;
  };
  for (const auto& [optics, angle, radius] :
       std::vector<Fold>{{Pinhole{kPlain, {-1.0 / 3}}, kPi / 4, 200.0 / 3},
                         // Its slope is (1 - r^2)(1 - r^2 / 1.21), so it soon rises again.
                         {Pinhole{kPlain, {-2.21 / 1.21 / 3, 0.2 / 1.21}}, kPi / 4,
                          100 * (1 - 2.21 / 3.63 + 0.2 / 1.21)},
                         {Pinhole{kPlain, {0, 0, 0, 0, 0, 1}}, kPi / 4, 50},
                         {Pinhole{kPlain, {0, 0, 0, -1.0 / 6}}, kPi / 4, 50},
                         {Fisheye{kPlain, {-1.0 / 12}}, 2, 400.0 / 3},
                         {Fisheye{kPlain}, kPi, 100 * kPi},
                         {Unified{kPlain, 2}, 2 * kPi / 3, 100 / std::sqrt(3)},
                         {ExtendedUnified{kPlain, 1, 4}, kPi / 2, 50},
                         {DoubleSphere{kPlain, -0.5, 1}, kPi / 3, 100},
                         {Polynomial{{}, {50, 0, 0.005}}, kPi / 4, 100}}) {
    SCOPED_TRACE(::testing::Message() << name_of(optics) << ' ' << radius);
    EXPECT_NEAR(pixel_of(optics, off_axis(angle - 1e-4)).value().x, radius, 0.025 * radius);
    EXPECT_TRUE(ray_of(optics, {radius - 1e-3, 0}));
    for (const double beyond : {1e-3, 0.1, 0.5}) {
      EXPECT_FALSE(pixel_of(optics, angle < kPi ? off_axis(angle + beyond) : Vec3{0, 0, -1}));
      EXPECT_FALSE(ray_of(optics, {radius * (1 + beyond), 0}));
    }
  }
}

/// Distorted more than any real lens, so that many fold back.
Optics wild_lens(int model, Random& random) {
  const auto within = [&](double limit) { return random.uniform(-limit, limit); };
  const Intrinsics k{random.uniform(100, 400), random.uniform(100, 400), {300, 200}, within(5)};
  switch (model) {
    case 0:
      return Pinhole{k,
                     {within(0.5), within(0.2), within(0.01), within(0.01), within(0.05),
                      within(0.3), within(0.1), within(0.01)}};
    case 1:
      return Fisheye{k, {within(0.1), within(0.03), within(0.01), within(0.001)}};
    case 2:
      return Unified{
          k, random.uniform(-0.3, 3), {within(0.4), within(0.2), within(0.01), within(0.01)}};
    case 3:
      return ExtendedUnified{k, random.uniform(-0.2, 1), random.uniform(0.3, 3)};
    case 4:
      return DoubleSphere{k, random.uniform(-0.9, 1.5), random.uniform(0, 1)};
    default:
      return Polynomial{k,
                        {1, within(0.1), random.uniform(-0.6, 0.1), within(0.1), within(0.03), 0, 0,
                         within(0.001)}};
  }
}

TEST(Lenses, PixelsAndRaysAreEachOthersInverse) {
  Random random(1);
  constexpr int kTrials = 5000;
  for (int model = 0; model < 6; ++model) {
    int rays = 0;
    int pixels = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      const Optics optics = wild_lens(model, random);
      ASSERT_TRUE(check_optics(optics));
      const Vec2 pixel{random.uniform(-100, 700), random.uniform(-100, 500)};
      if (const std::optional<Ray> ray = ray_of(optics, pixel)) {
        ++rays;
        EXPECT_LT(norm(pixel_of(optics, ray->at(2.5)).value_or(Vec2{}) - pixel), 1e-5)
            << model << ' ' << trial;
      }
      const Vec3 direction = off_axis(random.uniform(0, kPi), random.uniform(0, 7));
      if (const auto seen = pixel_of(optics, direction); seen && norm(*seen) < 1e4) {
        ++pixels;
        EXPECT_LT(norm(ray_of(optics, *seen).value_or(Ray{}).direction - direction), 1e-7)
            << model << ' ' << trial;
      }
    }
    EXPECT_GT(std::min(rays, pixels), kTrials / 5) << model;
  }
}

TEST(Lenses, GiveNothingForWhatIsNoPointOrPixel) {
  for (const Optics& optics : made_optics()) {
    if (std::holds_alternative<ProfiledMirror>(optics)) break;
    EXPECT_FALSE(pixel_of(optics, {})) << name_of(optics);
    EXPECT_FALSE(pixel_of(optics, {0, 0, -1})) << name_of(optics);
    for (const double bad : {std::nan(""), HUGE_VAL}) {
      EXPECT_FALSE(pixel_of(optics, {bad, 0, 1})) << name_of(optics);
      EXPECT_FALSE(ray_of(optics, {bad, 0})) << name_of(optics);
    }
  }
}

}  // namespace
}  // namespace ocellus
