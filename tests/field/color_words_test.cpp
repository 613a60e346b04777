#include <gtest/gtest.h>

#include "ocellus/field/field.hpp"

namespace ocellus {
namespace {

TEST(ColorWords, FollowTheRainbow) {
  double hue = -1;
  for (const char* word : {"red", "orange", "yellow", "lime", "green", "cyan", "blue", "purple"}) {
    EXPECT_GT(find_color_word(word).value().hue, hue) << word;
    hue = find_color_word(word)->hue;
  }
}

TEST(ColorWords, DarkAndLightKeepTheHue) {
  const ColorWord blue = find_color_word("blue").value();
  for (const char* word : {"dark blue", "Dark-Blue", "DARK_BLUE", "darkblue"}) {
    EXPECT_EQ(find_color_word(word).value().hue, blue.hue) << word;
    EXPECT_LT(find_color_word(word)->value, blue.value) << word;
  }
  EXPECT_GT(find_color_word("light blue").value().value, blue.value);
  EXPECT_LT(find_color_word("light blue")->saturation, blue.saturation);
}

TEST(ColorWords, OtherWordsMeanNothing) {
  for (const char* word : {"any", "", "dark", "dark ", "dark light blue", "bluish"}) {
    EXPECT_FALSE(find_color_word(word)) << word;
  }
}

}  // namespace
}  // namespace ocellus
