#include <gtest/gtest.h>

#include <algorithm>

#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/random.hpp"

namespace ocellus {
namespace {

std::vector<Rgb> noisy(std::initializer_list<Rgb> paints) {
  Random random(1);
  const auto shake = [&](int level) {
    return static_cast<std::uint8_t>(std::clamp(random.normal(level, 3), 0.0, 255.0));
  };
  std::vector<Rgb> samples;
  for (int i = 0; i < 500; ++i) {
    for (const Rgb paint : paints)
      samples.push_back({shake(paint.r), shake(paint.g), shake(paint.b)});
  }
  random.shuffle(std::span(samples));
  return samples;
}

LearnedColor color(Label label, std::initializer_list<Rgb> paints) {
  return {.label = label, .samples = noisy(paints)};
}

constexpr Rgb kGreen{50, 140, 70};
constexpr Rgb kOrange{230, 110, 40};

TEST(Palette, EveryMethodKnowsItsSamplesAndLeavesTheRestUnknown) {
  using enum ColorMethod;
  for (const ColorMethod method : {kAuto, kGaussian, kHistogram, kPublished}) {
    const ColorTable table =
        fit_palette({color(1, {kGreen}), color(2, {kOrange})}, {}, method, 0).table;
    EXPECT_EQ(table[kGreen], 1);
    EXPECT_EQ(table[kOrange], 2);
    EXPECT_EQ((table[{0, 0, 0}]), kUnknown);
    EXPECT_EQ((table[{200, 40, 220}]), kUnknown);
    EXPECT_EQ((table[{30, 40, 220}]), kUnknown);
  }
}

TEST(Palette, ChoosesAHistogramOnlyForAColourWithSeveralModes) {
  const Palette palette = fit_palette({color(1, {kGreen, {20, 60, 30}}), color(2, {kOrange})}, {},
                                      ColorMethod::kAuto, 0);
  EXPECT_EQ(palette.find(1)->model, ColorModelKind::kHistogram);
  EXPECT_EQ(palette.find(2)->model, ColorModelKind::kGaussian);
  EXPECT_EQ(palette.find(3), nullptr);
}

TEST(Palette, KnowsAPaintInShadeAndClippedWhereThePublishedModelDoesNot) {
  const std::vector colors{color(1, {kGreen}), color(2, {kOrange})};
  const ColorTable ours = fit_palette(colors, {}, ColorMethod::kAuto, 0).table;
  const ColorTable published = fit_palette(colors, {}, ColorMethod::kPublished, 0).table;
  for (const Rgb changed : {Rgb{127, 60, 22}, Rgb{255, 143, 52}}) {
    EXPECT_EQ(ours[changed], 2);
    EXPECT_EQ(published[changed], kUnknown);
  }
}

TEST(Palette, RedHasNoSeam) {
  const ColorTable table =
      fit_palette({color(1, {{220, 50, 30}, {220, 30, 50}})}, {}, ColorMethod::kGaussian, 0).table;
  EXPECT_EQ((table[{220, 40, 40}]), 1);
  EXPECT_EQ((table[{40, 220, 220}]), kUnknown);
}

TEST(Palette, TellsDarkBlueFromBlack) {
  const ColorTable table =
      fit_palette({color(1, {{22, 20, 28}}), color(2, {{20, 26, 62}})}, {}, ColorMethod::kAuto, 0)
          .table;
  const auto share = [&](Rgb paint, Label label) {
    return std::ranges::count(noisy({paint}), label, [&](Rgb sample) { return table[sample]; }) /
           500.0;
  };
  EXPECT_GT(share({22, 20, 28}, 1), 0.99);
  EXPECT_GT(share({20, 26, 62}, 2), 0.99);
}

TEST(Palette, ClutterThatWasSeenIsNotClaimed) {
  constexpr Rgb kSkin{215, 135, 95};
  const std::vector colors{color(1, {kOrange})};
  EXPECT_EQ(fit_palette(colors, {}, ColorMethod::kAuto, 0).table[kSkin], 1);
  const ColorTable table = fit_palette(colors, noisy({kSkin}), ColorMethod::kAuto, 0).table;
  EXPECT_EQ(table[kSkin], kUnknown);
  EXPECT_EQ(table[kOrange], 1);
}

}  // namespace
}  // namespace ocellus
