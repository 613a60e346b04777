#include "ocellus/calibrate/frame_store.hpp"

#include <gtest/gtest.h>

namespace ocellus {
namespace {

TEST(FrameStore, KeepsAnEvenSpreadOfALongVideo) {
  FrameStore store;
  for (int i = 0; i < 1000; ++i) store.add(RgbImage({8, 8}));
  const std::span<const StoredFrame> kept = store.frames();
  ASSERT_GE(kept.size(), 16);
  ASSERT_LE(kept.size(), 32);
  for (int i = 0; i < std::ssize(kept); ++i) EXPECT_EQ(kept[i].number, i * kept[1].number);
  EXPECT_GE(kept.back().number + kept[1].number, 1000);
}

TEST(FrameStore, LosesNoLightHoweverTheyAreInterleaved) {
  for (const int period : {2, 3, 4, 8}) {
    FrameStore store;
    for (int i = 0; i < 500; ++i) {
      store.add(RgbImage({8, 8}, i % period == 1 ? Rgb{20, 60, 20} : Rgb{40, 120, 40}));
    }
    const auto dim = std::ranges::count_if(
        store.frames(), [&](const StoredFrame& frame) { return frame.number % period == 1; });
    EXPECT_LE(store.frames().size(), 32);
    EXPECT_GE(dim, 6) << period;
    EXPECT_GE(std::ssize(store.frames()) - dim, 6) << period;
  }
}

TEST(FrameStore, AveragesLargeFramesButSamplesSinglePixels) {
  RgbImage stripes({1280, 720});
  for (int y = 0; y < 720; ++y) {
    for (int x = 1; x < 1280; x += 2) stripes(x, y) = {200, 100, 50};
  }
  FrameStore store;
  store.add(stripes);
  EXPECT_EQ(store.frames()[0].smooth, RgbImage({640, 360}, {100, 50, 25}));
  EXPECT_EQ(store.frames()[0].sharp, RgbImage({640, 360}, {200, 100, 50}));
}

}  // namespace
}  // namespace ocellus
