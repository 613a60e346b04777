#include <cmath>

#include "ocellus/color/signature_watch.hpp"
#include "ocellus/core/random.hpp"
#include "support/allocations.hpp"
#include "support/every_target.hpp"
#include "support/raw_frame.hpp"

namespace ocellus {
namespace {

using Kind = SignatureVerdict::Kind;

Signature by_definition(const ImageView& frame, const Mask& hidden = {}, int row_step = 1) {
  Signature signature;
  for (int y = row_step / 2; y < frame.size.height; y += row_step) {
    for (int x = 0; x < frame.size.width; ++x) {
      if (!hidden.empty() && hidden(x, y) != 0) continue;
      const auto [r, g, b] = rgb_at(frame, x, y);
      const int sum = r + g + b + 3;
      ++signature.counts[64 * (r + 1) / sum * 64 + 64 * (g + 1) / sum];
    }
  }
  return signature;
}

TEST(Signature, EqualsIntegerArithmeticForEveryChannelAndSum) {
  // A bin depends only on a channel and the sum, and these rows hold every pair of them.
  RgbImage image({256, 2 * 511});
  for (int rest = 0; rest <= 510; ++rest) {
    const auto low = static_cast<std::uint8_t>(rest / 2);
    const auto high = static_cast<std::uint8_t>(rest - low);
    for (int x = 0; x < 256; ++x) {
      image(x, rest) = {static_cast<std::uint8_t>(x), low, high};
      image(x, 511 + rest) = {low, static_cast<std::uint8_t>(x), high};
    }
  }
  const Signature expected = by_definition(view_of(image));
  test::on_every_target([&](const char* target) {
    EXPECT_TRUE(SignatureMeter().measure(view_of(image)) == expected) << target;
  });
}

TEST(Signature, IsExactInEveryFormatWithAnyMask) {
  Random random(1);
  for (const std::string_view name : test::kFormatNames) {
    for (const int width : {2, 30, 64, 98, 208}) {
      const test::RawFrame frame(RgbImage({width, 14}),
                                 {parse_pixel_format(name).value(),
                                  random.below(2) == 0 ? YuvRange::kFull : YuvRange::kLimited,
                                  2 * static_cast<int>(random.below(3)), random.below(2) == 0});
      for (std::uint8_t& byte : frame.bytes()) byte = random.bits();
      Mask hidden(frame.view().size);
      for (std::uint8_t& pixel : hidden.values()) pixel = random.below(2);
      test::on_every_target([&](const char* target) {
        for (const Mask& mask : {Mask(), hidden}) {
          SignatureMeter meter(mask);
          for (const int step : {1, 3}) {
            EXPECT_TRUE(meter.measure(frame.view(), step) ==
                        by_definition(frame.view(), mask, step))
                << name << ' ' << width << ' ' << target;
          }
        }
      });
    }
  }
}

Chromaticities two_bins(std::uint32_t first, std::uint32_t second) {
  Signature signature;
  signature.counts[100] = first;
  signature.counts[900] = second;
  return Chromaticities(signature);
}

TEST(Signature, DistanceIsTheResistorAverage) {
  const double there = 0.5 * std::log(0.5 / 0.9) + 0.5 * std::log(0.5 / 0.1);
  const double back = 0.9 * std::log(0.9 / 0.5) + 0.1 * std::log(0.1 / 0.5);
  EXPECT_NEAR(resistor_distance(two_bins(50, 50), two_bins(900, 100)), 1 / (1 / there + 1 / back),
              1e-3);
  EXPECT_EQ(resistor_distance(two_bins(7, 3), two_bins(7, 3)), 0);
  EXPECT_TRUE(std::isfinite(resistor_distance(two_bins(1, 0), two_bins(0, 1))));
  EXPECT_TRUE(std::isfinite(resistor_distance(two_bins(0, 0), two_bins(0, 1))));
}

/// A noisy floor and a goal of varying width, under a lamp that is more or less red.
class Watching : public testing::Test {
 protected:
  RgbImage frame(double red) {
    RgbImage image({64, 48});
    const double goal = random_.uniform(10, 20);
    const auto level = [&](double mean) {
      return static_cast<std::uint8_t>(random_.normal(mean, 3));
    };
    for (int i = 0; Rgb & pixel : image.values()) {
      pixel = i++ % 64 < goal ? Rgb{level(150 * red), level(150), level(30)}
                              : Rgb{level(50 * red), level(120), level(60)};
    }
    return image;
  }

  Palette palette(double red) {
    Palette made;
    while (made.signatures.size() < kMostSignatures) {
      made.signatures.push_back(SignatureMeter().sample(view_of(frame(red))));
    }
    return made;
  }

  SignatureVerdict after(SignatureWatch& watch, int frames, double red) {
    SignatureVerdict verdict;
    for (int i = 0; i < frames; ++i) verdict = watch.update(view_of(frame(red)));
    return verdict;
  }

 private:
  Random random_{2};
};

TEST_F(Watching, KeepsSwitchesAndGivesUpOnlyWhenAChangeLasts) {
  SignatureWatch watch(palette(1), std::vector{palette(0.7), palette(1.3)});
  for (int i = 0; i < 50; ++i) EXPECT_EQ(after(watch, 1, 1), (SignatureVerdict{Kind::kKeep, 0}));
  EXPECT_EQ(after(watch, 2, 1.3).kind, Kind::kKeep);
  EXPECT_EQ(after(watch, 1, 1).kind, Kind::kKeep);
  EXPECT_EQ(after(watch, 3, 1.3), (SignatureVerdict{Kind::kSwitch, 2}));
  EXPECT_EQ(after(watch, 5, 1.3), (SignatureVerdict{Kind::kKeep, 2}));
  EXPECT_EQ(after(watch, 5, 0.4), (SignatureVerdict{Kind::kUnknownLight, 2}));
}

TEST_F(Watching, GathersSignaturesForNewLightsAndForThoseWithNone) {
  SignatureWatch watch({}, {}, {}, {.gather_every = 2});
  after(watch, 1, 1);
  EXPECT_TRUE(watch.gathering());
  after(watch, 2 * kMostSignatures, 1);
  EXPECT_FALSE(watch.gathering());
  EXPECT_EQ(watch.signatures(0).size(), kMostSignatures);
  EXPECT_EQ(after(watch, 3, 1.3).kind, Kind::kUnknownLight);

  watch.gather(watch.light_count());
  EXPECT_EQ(after(watch, 3 * kMostSignatures, 1.3), (SignatureVerdict{Kind::kKeep, 1}));
  EXPECT_EQ(after(watch, 3, 1), (SignatureVerdict{Kind::kSwitch, 0}));
}

TEST_F(Watching, AllocatesNothingOnceWarm) {
  SignatureWatch watch(palette(1), std::vector{palette(1.3)});
  const RgbImage changed = frame(1.3);
  after(watch, 1, 1);
  const auto before = test::allocations();
  for (int i = 0; i < 5; ++i) watch.update(view_of(changed));
  EXPECT_EQ(test::allocations(), before);
  EXPECT_EQ(watch.in_use(), 1);
}

}  // namespace
}  // namespace ocellus
