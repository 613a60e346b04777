#include "color/flood_fill.hpp"
#include "ocellus/core/image.hpp"

namespace ocellus {
namespace {

LabelImage drawn(const std::vector<std::string>& rows) {
  LabelImage labels({static_cast<int>(rows[0].size()), static_cast<int>(rows.size())});
  for (int y = 0; y < labels.height(); ++y) {
    for (int x = 0; x < labels.width(); ++x) {
      labels(x, y) = rows[y][x] == '.' ? 0 : rows[y][x] - '0';
    }
  }
  return labels;
}

void expect_flood_fill(BlobFinder& finder, const LabelImage& labels, int min_area) {
  const test::FloodFill expected(labels, min_area);
  test::on_every_target([&](const char* target) {
    const std::span<const Blob> blobs = finder.find(labels, min_area);
    EXPECT_TRUE(expected.equals(blobs, finder.runs()))
        << target << ' ' << labels.width() << 'x' << labels.height();
  });
}

TEST(BlobFinder, CountsPixelsKeepsNestedBlobsAndIgnoresCorners) {
  BlobFinder finder;
  const std::span<const Blob> blobs = finder.find(drawn({"111.3",  //
                                                         "121.3",  //
                                                         "111..",  //
                                                         "...11"}),
                                                  1);
  ASSERT_EQ(blobs.size(), 4U);
  EXPECT_EQ(blobs[0].area, 8);
  EXPECT_EQ(blobs[0].box, (Box{0, 0, 2, 2}));
  EXPECT_EQ(blobs[0].centroid, (Vec2{1, 1}));
  EXPECT_EQ(blobs[1].label, 3);
  EXPECT_EQ(blobs[1].centroid, (Vec2{4, 0.5}));
  EXPECT_EQ(blobs[2].box, (Box{3, 3, 4, 3}));
  EXPECT_EQ(blobs[3].label, 2);
  EXPECT_EQ(finder.runs().size(), 8U);
}

TEST(BlobFinder, FindsNothingInAnEmptyImage) {
  BlobFinder finder;
  EXPECT_TRUE(finder.runs().empty());
  EXPECT_TRUE(finder.find({}, 1).empty());
  EXPECT_TRUE(finder.find(LabelImage({70, 3}), 0).empty());
  EXPECT_TRUE(finder.runs().empty());
}

TEST(BlobFinder, EqualsFloodFillOnRandomPatterns) {
  BlobFinder finder;
  for (int seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int label_count = seed % 10 == 0 ? 256 : test::between(random, 2, 5);
    const LabelImage labels = test::random_pattern(test::awkward_size(random), label_count, random);
    expect_flood_fill(finder, labels, test::between(random, 0, 6));
  }
}

TEST(BlobFinder, EqualsFloodFillOnTheLongestSides) {
  BlobFinder finder;
  Random random(1);
  for (const Size size : {Size{kMaxImageSide, 5}, Size{kMaxImageSide - 1, 5}, Size{8191, 7},
                          Size{3, kMaxImageSide}}) {
    LabelImage labels(size);
    for (Label& label : labels.values()) label = random.below(5) / 2 ^ 1U;
    for (const int min_area : {1, 2}) expect_flood_fill(finder, labels, min_area);
  }
}

TEST(BlobFinder, DropsNothingWhereEveryPixelIsABlob) {
  LabelImage labels({511, 300});
  for (int i = 0; Label & label : labels.values()) label = 1 + i++ % 2;
  BlobFinder finder;
  EXPECT_EQ(finder.find(labels, 1).size(), labels.values().size());
  expect_flood_fill(finder, labels, 1);
}

TEST(BlobFinder, SumsTheLargestBlobExactly) {
  BlobFinder finder;
  for (const Size size : {Size{1024, kMaxImageSide}, Size{kMaxImageSide, 1024}}) {
    const std::span<const Blob> blobs = finder.find(LabelImage(size, 7), 1);
    ASSERT_EQ(blobs.size(), 1U);
    EXPECT_EQ(blobs[0].area, kMaxImagePixels);
    EXPECT_EQ(blobs[0].box, (Box{0, 0, size.width - 1, size.height - 1}));
    EXPECT_EQ(blobs[0].centroid, blobs[0].box.centre());
  }
}

}  // namespace
}  // namespace ocellus
