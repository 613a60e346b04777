#include "ocellus/vision/slivers.hpp"

#include <gtest/gtest.h>

#include <string>

namespace ocellus {
namespace {

// Every row of the image is the given one.
std::string cleaned(std::string row, ColorSet classes) {
  LabelImage labels({static_cast<int>(row.size()), 5});
  for (int y = 0; y < labels.height(); ++y) {
    for (int x = 0; x < labels.width(); ++x) labels(x, y) = row[x] - '0';
  }
  const LabelImage result = without_slivers(labels, classes);
  for (int x = 0; x < labels.width(); ++x) row[x] = static_cast<char>('0' + result(x, 2));
  return row;
}

TEST(Slivers, ABlendIsSharedBetweenItsNeighboursAndABandStays) {
  EXPECT_EQ(cleaned("111332223331", ColorSet().set(3)), "111122223331");
}

TEST(Slivers, OnlyTheGivenClassesAreTouched) {
  EXPECT_EQ(cleaned("11131114111", ColorSet().set(3)), "11111114111");
}

}  // namespace
}  // namespace ocellus
