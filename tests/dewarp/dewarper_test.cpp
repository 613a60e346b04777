#include "support/every_target.hpp"

#include <cmath>
#include <limits>

#include "ocellus/core/random.hpp"
#include "ocellus/dewarp/dewarper.hpp"
#include "support/allocations.hpp"
#include "support/raw_frame.hpp"

namespace ocellus {
namespace {

using Bytes = std::vector<std::uint8_t>;
using test::RawFrame;

constexpr int kPadding = 5;
constexpr std::uint8_t kUntouched = 0xEE;

int up_to(Random& random, int most) { return 1 + static_cast<int>(random.below(most)); }

void fill_with_noise(const RawFrame& frame, Random& random) {
  for (std::uint8_t& byte : frame.bytes()) {
    byte = random.below(4) == 0 ? 255 * random.below(2) : random.bits();
  }
}

/// Turns and scales a picture about a point of the frame, often running off its edges.
PixelMap turning_map(Size size, Size frame, double scale, Random& random) {
  const Vec2 step = scale * towards(random.uniform(0, 7));
  const Vec2 pivot{random.uniform(0, frame.width), random.uniform(0, frame.height)};
  PixelMap map(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Vec2 from = pivot + turned({x - size.width / 2.0, y - size.height / 2.0}, step);
      map(x, y) = {static_cast<float>(from.x), static_cast<float>(from.y)};
    }
  }
  return map;
}

PixelMap scattered_map(Size size, Size frame, Random& random) {
  PixelMap map(size);
  for (SourcePoint& point : map.values()) {
    point = {static_cast<float>(random.uniform(-1, frame.width)),
             static_cast<float>(random.uniform(-1, frame.height))};
  }
  map(0, 0).x = std::numeric_limits<float>::quiet_NaN();
  map(size.width - 1, 0).y = std::numeric_limits<float>::infinity();
  return map;
}

/// Bilinear interpolation from its definition: a tent over the point.
std::uint8_t level_at(const ImageView& frame, SourcePoint point, int channel) {
  const auto [width, height] = frame.size;
  const bool inside =
      point.x >= -0.5 && point.x <= width - 0.5 && point.y >= -0.5 && point.y <= height - 0.5;
  if (!inside) return 0;
  const double x = std::clamp(std::rint(point.x * 32.0) / 32, 0.0, width - 1.0);
  const double y = std::clamp(std::rint(point.y * 32.0) / 32, 0.0, height - 1.0);
  double sum = 0;
  for (int row = static_cast<int>(y); row < y + 1; ++row) {
    for (int column = static_cast<int>(x); column < x + 1; ++column) {
      sum += (1 - std::abs(column - x)) * (1 - std::abs(row - y)) *
             frame.data[row * frame.stride + packed_stride(frame.format, column) + channel];
    }
  }
  return std::lround(sum);
}

Bytes expected_picture(const ImageView& frame, const PixelMap& map) {
  Bytes picture;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      for (int channel = 0; channel < packed_stride(frame.format, 1); ++channel) {
        picture.push_back(level_at(frame, map(x, y), channel));
      }
    }
    picture.insert(picture.end(), kPadding, kUntouched);
  }
  return picture;
}

Bytes warped(Dewarper& dewarper, const ImageView& frame) {
  const auto [width, height] = dewarper.size();
  const std::ptrdiff_t stride = packed_stride(dewarper.format_for(frame.format), width) + kPadding;
  Bytes picture(stride * height, kUntouched);
  EXPECT_TRUE(dewarper.warp(frame, picture.data(), stride));
  return picture;
}

void expect_bilinear(Size size, const PixelMap& map, Random& random) {
  Dewarper dewarper(size, map);
  for (const PixelFormat format : {PixelFormat::kGray, PixelFormat::kBgr, PixelFormat::kRgbx}) {
    const RawFrame frame(RgbImage(size), {.format = format,
                                          .padding = 7 * (up_to(random, 2) - 1),
                                          .guard_start = random.below(2) == 0});
    fill_with_noise(frame, random);
    const Bytes expected = expected_picture(frame.view(), map);
    test::on_every_target([&](const char* target) {
      EXPECT_TRUE(warped(dewarper, frame.view()) == expected)
          << target << ' ' << name_of(format) << ' ' << size.width << 'x' << size.height;
    });
  }
}

TEST(Dewarper, EveryTargetInterpolatesExactlyAndStaysInsideTheFrame) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int most = trial % 2 == 0 ? 20 : 90;
    const Size frame{up_to(random, most), up_to(random, most)};
    const Size picture{up_to(random, 140), up_to(random, 30)};
    expect_bilinear(frame, turning_map(picture, frame, random.uniform(0.1, 2.5), random), random);
  }
}

TEST(Dewarper, TakesAnyMapOfAnyFrame) {
  Random random(2);
  for (const Size frame :
       {Size{1, 1}, {1, 9}, {9, 1}, {2, 2}, {16, 16}, {17, 15}, {1024, 3}, {1040, 4}, {3, 1040}}) {
    expect_bilinear(frame, scattered_map({70, 19}, frame, random), random);
  }
}

TEST(Dewarper, OtherFormatsComeOutAsTheirColours) {
  Random random(3);
  const Size size{46, 32};
  const PixelMap map = turning_map({50, 30}, size, 0.8, random);
  for (const std::string_view name : test::kFormatNames) {
    const RawFrame frame(RgbImage(size), {parse_pixel_format(name).value(), YuvRange::kFull, 2});
    fill_with_noise(frame, random);
    const RgbImage colors = to_rgb(frame.view());
    Dewarper dewarper(size, map, {.decoded = PixelFormat::kBgr});
    EXPECT_TRUE(dewarper.rgb(frame.view()).value() == dewarper.rgb(view_of(colors)).value())
        << name;
    if (dewarper.format_for(frame.view().format) != PixelFormat::kBgr) continue;
    const RawFrame bgr(colors, {PixelFormat::kBgr});
    EXPECT_TRUE(warped(dewarper, frame.view()) == expected_picture(bgr.view(), map)) << name;
  }
}

/// Runs the tasks last first.
class Backwards : public Executor {
 public:
  [[nodiscard]] int threads() const override { return 3; }
  void for_each(int count, FunctionRef<void(int)> task) override {
    tasks += count;
    while (count-- > 0) task(count);
  }
  int tasks = 0;
};

TEST(Dewarper, ThreadsChangeNothingAndAWarmOneAllocatesNothing) {
  Random random(4);
  const Size size{500, 410};
  const RawFrame frame(RgbImage(size), {PixelFormat::kYuyv});
  fill_with_noise(frame, random);
  const PixelMap map = turning_map(size, size, 0.7, random);
  Backwards executor;
  Dewarper alone(size, map);
  Dewarper shared(size, map, {.executor = &executor});
  Bytes picture = warped(shared, frame.view());
  EXPECT_GT(executor.tasks, 2);
  EXPECT_TRUE(picture == warped(alone, frame.view()));

  const std::size_t before = test::allocations();
  const bool done =
      shared.warp(frame.view(), picture.data(), std::ptrdiff_t{3} * size.width).has_value();
  EXPECT_EQ(test::allocations(), before);
  EXPECT_TRUE(done);
}

TEST(Dewarper, RefusesAFrameOfAnotherSizeAndRowsThatAreTooShort) {
  Dewarper dewarper({8, 6}, PixelMap({4, 4}));
  EXPECT_EQ(dewarper.rgb(view_of(RgbImage({6, 8}))).error().code, "wrong_size");
  Bytes picture(48);
  EXPECT_EQ(dewarper.warp(view_of(RgbImage({8, 6})), picture.data(), 11).error().code,
            "bad_layout");
}

}  // namespace
}  // namespace ocellus
