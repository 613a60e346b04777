#include "ocellus/vision/ridges.hpp"

#include <gtest/gtest.h>

#include "ocellus/core/random.hpp"

namespace ocellus {
namespace {

TEST(RidgeTest, FindsADimLineInUnevenLightButNoNoiseOrCable) {
  constexpr Size kSize{320, 240};
  Random random(1);
  RgbImage image(kSize);
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      // The line on the left is darker than the floor on the right.
      const double level = 50 + x / 3.0 + (y / 2 == 50 ? 25 : 0);
      const auto noisy = [&](double mean) {
        return static_cast<std::uint8_t>(random.normal(mean, 2));
      };
      image(x, y) = {noisy(level + (y / 2 == 80 ? 80 : 0)), noisy(level + 20), noisy(level)};
    }
  }
  const LabelImage labels(kSize, 1);
  const RidgeTest test = RidgeTest::for_frame({100, 120, 100}, {140, 155, 140}, image, labels, 1);
  int on_line = 0;
  int elsewhere = 0;
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      if (test.contrast(image, labels, 1, x, y) > 0) ++(y / 2 == 50 ? on_line : elsewhere);
    }
  }
  EXPECT_GT(on_line, 0.95 * 2 * kSize.width);
  EXPECT_LT(elsewhere, 20);
}

}  // namespace
}  // namespace ocellus
