#include "ocellus/color/light.hpp"

#include <gtest/gtest.h>

#include "ocellus/core/random.hpp"

namespace ocellus {
namespace {

// A camera with a gamma of 2.2, given the light that reaches each channel.
Rgb photograph(double red, double green, double blue) {
  const auto level = [](double light) {
    return static_cast<std::uint8_t>(std::lrint(255 * std::pow(std::min(light, 1.0), 1 / 2.2)));
  };
  return {level(red), level(green), level(blue)};
}

TEST(Light, AShiftMeasuredOnOnePaintPredictsTheOthers) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const double lux = random.uniform(0.3, 2.5);
    const std::array lamp{lux * random.uniform(0.7, 1.4), lux, lux * random.uniform(0.6, 1.5)};
    const auto under_lamp = [&](const std::array<double, 3>& paint) {
      return photograph(lamp[0] * paint[0], lamp[1] * paint[1], lamp[2] * paint[2]);
    };
    const LogColor shift =
        shift_between(log_of(photograph(0.1, 0.2, 0.1)), log_of(under_lamp({0.1, 0.2, 0.1})));
    const std::array paint{random.uniform(0.01, 0.8), random.uniform(0.01, 0.8),
                           random.uniform(0.01, 0.8)};
    EXPECT_LE(distance(Relight(shift)(photograph(paint[0], paint[1], paint[2])), under_lamp(paint)),
              10);
  }
}

TEST(Light, ARelitTableGivesEachPaintItsOldClass) {
  Palette palette;
  for (std::size_t cell = 0; cell < ColorTable::kCells; ++cell) {
    const Rgb color = ColorTable::color_of(cell);
    palette.table.cells()[cell] = color.r > color.g ? 1 : 2;
  }
  const LogColor bluish{-0.5F, -0.1F, 0.1F};
  const Rgb reddish = Relight(bluish)(Rgb{120, 100, 50});
  ASSERT_EQ(palette.table[reddish], 2);
  EXPECT_EQ(relit(palette, bluish).table[reddish], 1);
  EXPECT_EQ(relit(palette, bluish).table[Relight(bluish)(Rgb{100, 120, 50})], 2);
}

}  // namespace
}  // namespace ocellus
