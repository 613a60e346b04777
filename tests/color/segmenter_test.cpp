#include "ocellus/color/segmenter.hpp"

#include <memory>
#include <thread>

#include "color/flood_fill.hpp"
#include "support/allocations.hpp"
#include "support/raw_frame.hpp"

namespace ocellus {
namespace {

using test::between;

/// Gives every task a thread of its own, and claims to have as many as it is told.
class SpawningExecutor final : public Executor {
 public:
  explicit SpawningExecutor(int threads) : threads_(threads) {}

  [[nodiscard]] int threads() const override { return threads_; }
  void for_each(int count, FunctionRef<void(int)> task) override {
    most_tasks = std::max(most_tasks, count);
    std::vector<std::jthread> workers;
    while (count > 0) workers.emplace_back(task, --count);
  }

  int most_tasks = 0;

 private:
  int threads_;
};

/// Some colours, and a table in which each owns a smooth region, as after learning.
class World {
 public:
  /// A `flawed` table also has stray cells, which no box may swallow.
  World(std::uint64_t seed, bool flawed) : random(seed) {
    std::vector<Label> labels;
    for (int i = 0; i < kColors; ++i) {
      const int gray = between(random, 0, 255);
      const int spread = i % 2 == 0 ? 40 : 200;
      colors_.push_back(near({static_cast<std::uint8_t>(gray), static_cast<std::uint8_t>(gray),
                              static_cast<std::uint8_t>(gray)},
                             spread));
      labels.push_back(i == 0 ? kUnknown : between(random, 1, kMaxColors));
      if (i > 0 && i < kColors - 1) classes.push_back(labels.back());
    }
    for (std::size_t cell = 0; cell < ColorTable::kCells; ++cell) {
      const auto nearest =
          std::ranges::min_element(colors_, {}, [c = ColorTable::color_of(cell)](Rgb a) {
            return std::abs(a.r - c.r) + std::abs(a.g - c.g) + std::abs(a.b - c.b);
          });
      const bool stray = flawed && random.below(500) == 0;
      table.cells()[cell] = labels[stray ? random.below(kColors) : nearest - colors_.begin()];
    }
  }

  /// Patterns of the colours, with noise of up to `noise` levels.
  RgbImage picture(Size size, int noise) {
    const LabelImage pattern = test::random_pattern(size, kColors, random);
    RgbImage image(size);
    std::ranges::transform(pattern.values(), image.values().begin(),
                           [&](Label index) { return near(colors_[index], noise); });
    return image;
  }

  Random random;
  ColorTable table;
  std::vector<Label> classes;

 private:
  static constexpr int kColors = 6;

  Rgb near(Rgb color, int spread) {
    const auto level = [&](int value) -> std::uint8_t {
      return std::clamp(value + between(random, -spread, spread), 0, 255);
    };
    return {level(color.r), level(color.g), level(color.b)};
  }

  std::vector<Rgb> colors_;
};

/// Every pixel's class, by way of RGB.
LabelImage plain_labels(const test::RawFrame& frame, const ColorTable& table, const Mask& hidden) {
  std::vector<std::uint8_t> bytes(frame.bytes().begin(), frame.bytes().end());
  ImageView view = frame.view();
  view.data = bytes.data();
  if (test::is_yuv(view.format)) {
    for (std::uint8_t& byte : bytes) byte = byte / 4 * 4 + 2;
  }
  const RgbImage rgb = to_rgb(view);
  LabelImage labels(view.size);
  for (std::size_t i = 0; Label & label : labels.values()) {
    label = !hidden.empty() && hidden.values()[i] != 0 ? kUnknown : table[rgb.values()[i]];
    ++i;
  }
  return labels;
}

LabelImage only(LabelImage labels, const std::vector<Label>& classes) {
  std::ranges::replace_if(
      labels.values(), [&](Label label) { return std::ranges::count(classes, label) == 0; },
      kUnknown);
  return labels;
}

/// Returns the number of blobs.
std::size_t expect_flood_fill(Segmenter& segmenter, const ImageView& frame,
                              const LabelImage& labels, const SegmenterOptions& options) {
  const LabelImage wanted = only(labels, options.classes);
  const test::FloodFill expected(wanted, options.min_area);
  test::on_every_target([&](const char* target) {
    const std::span<const Blob> blobs = segmenter.blobs(frame);
    EXPECT_TRUE(expected.equals(blobs, segmenter.runs()))
        << target << ' ' << frame.size.width << 'x' << frame.size.height;
  });
  return expected.blob_count();
}

void expect_samples(Segmenter& segmenter, const ImageView& frame, const LabelImage& labels,
                    int step) {
  LabelImage samples({3, 3}, 9);
  segmenter.sample(frame, step, samples);
  ASSERT_EQ(samples.size(), (Size{frame.size.width / step, frame.size.height / step}));
  for (int j = 0; j < samples.height(); ++j) {
    for (int i = 0; i < samples.width(); ++i) {
      const int x = i * step + step / 2;
      const int y = j * step + step / 2;
      ASSERT_EQ(samples(i, j), labels(x, y)) << x << ',' << y << " at a step of " << step;
      ASSERT_EQ(segmenter.label_at(frame, x, y), labels(x, y)) << x << ',' << y;
    }
  }
}

class EachFormat : public testing::TestWithParam<std::string_view> {};

TEST_P(EachFormat, EqualsFloodFillOverSizesStridesAndMasks) {
  const PixelFormat format = parse_pixel_format(GetParam()).value();
  std::size_t blob_count = 0;
  for (const bool flawed : {false, true}) {
    World world(2 * static_cast<int>(format) + int{flawed}, flawed);
    Random& random = world.random;
    for (int trial = 0; trial < 10 && !HasFailure(); ++trial) {
      SCOPED_TRACE(trial);
      Size size;
      int padding = 0;
      do {
        size = test::awkward_size(random);
        padding = trial % 3 == 0 ? 0 : between(random, 1, 70);
      } while (!check_layout(format, size, packed_stride(format, size.width) + padding));
      const Mask hidden = trial % 2 == 0 ? Mask() : test::random_pattern(size, 2, random);
      const SegmenterOptions options = {world.classes, between(random, 1, 5)};
      Segmenter segmenter(world.table, hidden, options);

      // The boxes that fitted the first frame are stale for the others.
      for (const int noise : {trial * trial, 8, 255}) {
        const YuvRange range = noise == 8 ? YuvRange::kFull : YuvRange::kLimited;
        const test::RawFrame frame(world.picture(size, noise),
                                   {format, range, padding, noise == 8});
        const LabelImage labels = plain_labels(frame, world.table, hidden);
        blob_count += expect_flood_fill(segmenter, frame.view(), labels, options);
        expect_samples(segmenter, frame.view(), labels, noise == 8 ? 1 : between(random, 2, 17));
      }
    }
  }
  EXPECT_GT(blob_count, 1000U);
}

INSTANTIATE_TEST_SUITE_P(Segmenter, EachFormat, testing::ValuesIn(test::kFormatNames),
                         [](const auto& each) { return std::string(each.param); });

TEST(Segmenter, FollowsChangesOfSizeAndFormat) {
  World world(100, false);
  const SegmenterOptions options = {world.classes};
  Segmenter segmenter(world.table, {}, options);
  for (const Size size : {Size{200, 50}, Size{130, 90}, Size{kMaxImageSide, 4}, Size{20, 300}}) {
    for (const PixelFormat format : {PixelFormat::kBgr, PixelFormat::kNv12}) {
      const test::RawFrame frame(world.picture(size, 30), {format});
      const LabelImage labels = plain_labels(frame, world.table, {});
      expect_samples(segmenter, frame.view(), labels, 3);
      expect_flood_fill(segmenter, frame.view(), labels, options);
    }
  }
}

TEST(Segmenter, EqualsFloodFillWithAnyNumberOfThreads) {
  World world(101, false);
  for (const int threads : {2, 3, 4, 16}) {
    SCOPED_TRACE(threads);
    const Size size = threads == 3 ? Size{9000, 91} : Size{1002, 750 + threads};
    const Mask hidden = threads == 4 ? test::random_pattern(size, 2, world.random) : Mask();
    SpawningExecutor executor(threads);
    const SegmenterOptions options = {world.classes, threads / 2, &executor};
    Segmenter segmenter(world.table, hidden, options);
    const test::RawFrame frame(world.picture(size, 60), {PixelFormat::kYuyv});
    const LabelImage labels = plain_labels(frame, world.table, hidden);
    EXPECT_GT(expect_flood_fill(segmenter, frame.view(), labels, options), 100U);
    EXPECT_GE(executor.most_tasks, 4);
  }
}

TEST(Segmenter, AllocatesNothingAfterItsFirstFrame) {
  World world(102, false);
  const Size size = {320, 240};
  const test::RawFrame blank(RgbImage(size, {}), {PixelFormat::kYuyv});
  RgbImage busy_image(size);
  const RgbImage patch = world.picture({80, 30}, 255);
  for (int y = 0; y < patch.height(); ++y) std::copy_n(patch.row(y), 80, busy_image.row(y + 100));
  const test::RawFrame busy(busy_image, {PixelFormat::kYuyv});
  Segmenter segmenter(world.table, Mask(size), {world.classes});
  LabelImage samples;
  segmenter.blobs(blank.view());
  segmenter.sample(blank.view(), 8, samples);

  const std::size_t before = test::allocations();
  EXPECT_FALSE(segmenter.blobs(busy.view()).empty());
  EXPECT_FALSE(segmenter.runs().empty());
  segmenter.sample(busy.view(), 8, samples);
  segmenter.label_at(busy.view(), 5, 5);
  EXPECT_EQ(test::allocations(), before);
}

TEST(Segmenter, RefitsOnPureNoiseWithoutAllocatingOrChangingResults) {
  World world(103, false);
  const test::RawFrame frame(world.picture({640, 480}, 255), {PixelFormat::kBgr});
  const SegmenterOptions options = {world.classes, 1};
  const std::size_t at_start = test::allocations();
  Segmenter segmenter(world.table, {}, options);
  segmenter.blobs(frame.view());
  segmenter.runs();

  const std::size_t before = test::allocations();
  EXPECT_GT(before, at_start);
  for (int i = 0; i < 50; ++i) segmenter.blobs(frame.view());
  segmenter.runs();
  EXPECT_EQ(test::allocations(), before);
  expect_flood_fill(segmenter, frame.view(), plain_labels(frame, world.table, {}), options);
}

}  // namespace
}  // namespace ocellus
