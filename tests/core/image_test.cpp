#include "ocellus/core/image.hpp"

#include <gmock/gmock.h>

#include <vector>

#include "ocellus/core/random.hpp"
#include "support/raw_frame.hpp"

namespace ocellus {
namespace {

using enum PixelFormat;
using testing::HasSubstr;

int distance(Rgb a, Rgb b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

Rgb first_pixel(const std::vector<std::uint8_t>& bytes, PixelFormat format,
                YuvRange range = YuvRange::kLimited) {
  return rgb_at({bytes.data(), {2, 2}, packed_stride(format, 2), format, range}, 0, 0);
}

std::string refusal(PixelFormat format, Size size, std::ptrdiff_t stride) {
  const Result<> result = check_layout(format, size, stride);
  return result ? "" : result.error().message;
}

/// Tiles of 2x2 pixels, which every format can hold.
RgbImage random_tiles(Size size, bool gray, Random& random) {
  RgbImage image(size);
  const auto level = [&] { return static_cast<std::uint8_t>(random.bits()); };
  for (int y = 0; y < size.height; y += 2) {
    for (int x = 0; x < size.width; x += 2) {
      const std::uint8_t green = level();
      image(x, y) = image(x + 1, y) = image(x, y + 1) =
          image(x + 1, y + 1) = {gray ? green : level(), green, gray ? green : level()};
    }
  }
  return image;
}

TEST(PixelFormat, IsNamedInAnyLetterCase) {
  for (const std::string_view name : test::kFormatNames) {
    EXPECT_EQ(name_of(parse_pixel_format(name).value()), name);
  }
  EXPECT_EQ(parse_pixel_format("YUYV"), kYuyv);
  EXPECT_EQ(parse_pixel_format("Rgb565"), kRgb565);
  EXPECT_EQ(parse_pixel_format("gbrg"), kGbrg);
  EXPECT_EQ(parse_pixel_format("rgb56"), std::nullopt);
  EXPECT_EQ(parse_pixel_format(""), std::nullopt);
}

TEST(PixelFormat, FrameBytesIncludePaddingAndChroma) {
  EXPECT_EQ(frame_bytes(kBgr, {640, 480}, packed_stride(kBgr, 640)), 921'600U);
  EXPECT_EQ(frame_bytes(kYuyv, {640, 480}, packed_stride(kYuyv, 640)), 614'400U);
  EXPECT_EQ(frame_bytes(kI420, {640, 480}, packed_stride(kI420, 640)), 460'800U);
  EXPECT_EQ(frame_bytes(kNv12, {600, 480}, 640), 460'800U);
  EXPECT_EQ(frame_bytes(kRggb, {600, 480}, 640), 307'200U);
}

TEST(CheckLayout, AcceptsOddSizesWhereNothingIsShared) {
  EXPECT_EQ(refusal(kRgb, {1, 1}, 3), "");
  EXPECT_EQ(refusal(kYuyv, {2, 3}, 5), "");
  EXPECT_EQ(refusal(kGray, {kMaxImageSide, 1024}, kMaxImageSide), "");
}

TEST(CheckLayout, NamesWhatIsWrong) {
  EXPECT_THAT(refusal(kRgb, {0, 4}, 12), HasSubstr("0x4 has no pixels"));
  EXPECT_THAT(refusal(kRgb, {4, -4}, 12), HasSubstr("no pixels"));
  EXPECT_THAT(refusal(kGray, {16385, 1}, 16385), HasSubstr("too large"));
  EXPECT_THAT(refusal(kGray, {8192, 2049}, 8192), HasSubstr("too large"));
  EXPECT_THAT(refusal(kUyvy, {5, 4}, 10), HasSubstr("even width,"));
  EXPECT_THAT(refusal(kNv12, {4, 5}, 4), HasSubstr("even width and height"));
  EXPECT_THAT(refusal(kBggr, {4, 5}, 4), HasSubstr("even width and height"));
  EXPECT_THAT(refusal(kI420, {4, 4}, 5), HasSubstr("even stride"));
  EXPECT_THAT(refusal(kBgrx, {4, 4}, 15), HasSubstr("15 bytes is too short"));
  EXPECT_THAT(refusal(kRgb, {4, 4}, -12), HasSubstr("too short"));
  EXPECT_THAT(refusal(kRgb, {4, 4}, PTRDIFF_MAX), HasSubstr("too long"));
}

TEST(RgbAt, ReadsTheStandardColourBars) {
  EXPECT_EQ(first_pixel({16, 128, 0, 128}, kYuyv), (Rgb{0, 0, 0}));
  EXPECT_EQ(first_pixel({235, 128, 0, 128}, kYuyv), (Rgb{255, 255, 255}));
  EXPECT_LE(distance(first_pixel({81, 90, 0, 240}, kYuyv), {255, 0, 0}), 1);
  EXPECT_LE(distance(first_pixel({54, 145, 34, 0}, kUyvy), {0, 255, 0}), 1);
  EXPECT_LE(distance(first_pixel({41, 0, 0, 0, 240, 110}, kNv12), {0, 0, 255}), 1);
  EXPECT_LE(distance(first_pixel({76, 0, 0, 0, 85, 255}, kI420, YuvRange::kFull), {255, 0, 0}), 1);
}

TEST(RgbAt, ClipsWhatLiesOutsideTheRange) {
  EXPECT_EQ(first_pixel({0, 128, 0, 128}, kYuyv), (Rgb{0, 0, 0}));
  EXPECT_EQ(first_pixel({255, 128, 0, 128}, kYuyv), (Rgb{255, 255, 255}));
  EXPECT_EQ(first_pixel({0, 0, 0, 0}, kYuyv), (Rgb{0, 136, 0}));
  EXPECT_EQ(first_pixel({255, 255, 0, 255}, kYuyv), (Rgb{255, 125, 255}));
}

TEST(RgbAt, WidensRgb565AndAveragesBayerGreens) {
  EXPECT_EQ(first_pixel({0x00, 0xF8}, kRgb565), (Rgb{255, 0, 0}));
  EXPECT_EQ(first_pixel({0xE0, 0x07}, kRgb565), (Rgb{0, 255, 0}));
  EXPECT_EQ(first_pixel({10, 20, 40, 90}, kRggb), (Rgb{10, 30, 90}));
  EXPECT_EQ(first_pixel({10, 20, 40, 90}, kGbrg), (Rgb{40, 50, 20}));
}

TEST(ToRgb, UndoesEveryFormatWithAnyStrideAndRange) {
  Random random(1);
  for (const std::string_view name : test::kFormatNames) {
    const PixelFormat format = parse_pixel_format(name).value();
    const int tolerance = format == kRgb565 ? 7 : test::is_yuv(format) ? 2 : 0;
    for (const YuvRange range : {YuvRange::kLimited, YuvRange::kFull}) {
      for (const int padding : {0, 6}) {
        const RgbImage image = random_tiles({70, 10}, format == kGray, random);
        const test::RawFrame frame(image, {format, range, padding});
        const RgbImage decoded = to_rgb(frame.view());
        ASSERT_EQ(decoded.size(), image.size());
        for (int y = 0; y < image.height(); ++y) {
          for (int x = 0; x < image.width(); ++x) {
            ASSERT_LE(distance(decoded(x, y), image(x, y)), tolerance) << name;
            ASSERT_EQ(rgb_at(frame.view(), x, y), decoded(x, y)) << name;
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace ocellus
