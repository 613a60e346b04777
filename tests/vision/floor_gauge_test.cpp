#include "ocellus/vision/floor_gauge.hpp"

#include <gtest/gtest.h>

#include "ocellus/core/random.hpp"

namespace ocellus {
namespace {

// A green carpet through a camera of gamma 2.2, with stray light that no lamp changes.
LogColor carpet(double haze, double level, double warmer = 1) {
  const auto shown = [&](double light) {
    return static_cast<float>(255 * std::pow(level * light + haze, 1 / 2.2));
  };
  return log_of(shown(0.02 * warmer), shown(0.16), shown(0.03 / warmer));
}

FloorGauge gauge_for(double haze) {
  Random random(1);
  LearnedColor floor{.typical = color_of(carpet(haze, 1))};
  for (int i = 0; i < 500; ++i) {
    floor.samples.push_back(color_of(carpet(haze, random.uniform(0.6, 1.4))));
  }
  return FloorGauge(floor);
}

TEST(FloorGauge, TellsShadeFromTintWithOrWithoutHaze) {
  const double warmth = std::sqrt(2) * std::log(1.2) / 2.2;
  for (const double haze : {0.0, 0.01, 0.03}) {
    const FloorGauge gauge = gauge_for(haze);
    const LightChange shade = gauge.read(carpet(haze, 0.7) - carpet(haze, 1));
    EXPECT_LT(shade.brightness, -0.12) << haze;
    EXPECT_LT(shade.tint(), 0.015) << haze;
    const LightChange tint = gauge.read(carpet(haze, 1, 1.2) - carpet(haze, 1));
    EXPECT_NEAR(tint.warmth, warmth, 0.2 * warmth) << haze;
    EXPECT_NEAR(tint.brightness, 0, 0.02) << haze;
  }
}

TEST(SumFloor, LeavesOutTheEdgesOfLines) {
  std::vector<Rgb> colors(40, {40, 120, 50});
  colors.insert(colors.end(), 4, {75, 135, 80});
  const ColorSum sum = sum_floor(colors);
  EXPECT_EQ(sum.count, 44);
  EXPECT_EQ(sum.color(), (Rgb{40, 120, 50}));
}

}  // namespace
}  // namespace ocellus
