#include <gtest/gtest.h>

#include <numbers>

#include "ocellus/color/segmenter.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/vision/line_map.hpp"

namespace ocellus::test {
namespace {

constexpr Label kFloor = 1;
constexpr Label kLine = 2;
constexpr Rgb kGreen{40, 120, 60};
constexpr Rgb kWhite{220, 225, 220};

// A noisy floor with a stripe across it, blurred as by a lens.
struct Stripe {
  Vec2 through{100.3, 80.6};
  Vec2 along;
  double width = 3;
  Rgb paint = kWhite;

  [[nodiscard]] std::vector<LinePoint> scan(Random& random) const {
    RgbImage image({200, 160});
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        const double aside = cross(along, Vec2{1.0 * x, 1.0 * y} - through);
        const double cover = (std::erf(aside + width / 2) - std::erf(aside - width / 2)) / 2;
        const auto blend = [&](int floor, int line) {
          return static_cast<std::uint8_t>(std::lerp(floor, line, cover) + random.normal(0.5, 2));
        };
        image(x, y) = {blend(kGreen.r, paint.r), blend(kGreen.g, paint.g),
                       blend(kGreen.b, paint.b)};
      }
    }
    Palette palette{{{.label = kFloor, .typical = kGreen}, {.label = kLine, .typical = kWhite}}};
    for (std::size_t cell = 0; cell < ColorTable::kCells; ++cell) {
      palette.table.cells()[cell] = ColorTable::color_of(cell).r < 110 ? kFloor : kLine;
    }
    const Mask nothing;
    LabelImage grid;
    Segmenter(palette.table, nothing, {})
        .sample(view_of(image), FloorOutline::step_for(image.size()), grid);
    FloorOutline outline;
    outline.trace(grid, image.size(), View::kOverhead, kFloor, kLine);
    LineScanner scanner(palette, kFloor, kLine, nothing);
    const std::span<const LinePoint> points = scanner.scan(view_of(image), outline, 50);
    return {points.begin(), points.end()};
  }
};

TEST(LineScanner, PlacesLinesOfAnyDirectionAndWidthToAFractionOfAPixel) {
  Random random(1);
  for (const double width : {0.4, 1.0, 3.0, 9.0}) {
    for (int turn = 0; turn < 5; ++turn) {
      const Stripe stripe{.along = towards(random.uniform(0, std::numbers::pi)), .width = width};
      const std::vector<LinePoint> points = stripe.scan(random);
      EXPECT_GT(points.size(), 25) << width;
      for (const LinePoint& point : points) {
        EXPECT_NEAR(cross(stripe.along, point.pixel - stripe.through), 0, 0.3) << width;
        EXPECT_NEAR(cross(stripe.along, point.along), 0, 0.15) << width;
        EXPECT_NEAR(point.width, std::max(width, 1.8), 0.7);
      }
    }
  }
}

TEST(LineScanner, FindsNothingInNoiseOrOnARedCable) {
  Random random(2);
  EXPECT_EQ((Stripe{.along = {1, 0}, .paint = kGreen}.scan(random).size()), 0);
  EXPECT_EQ((Stripe{.along = {0.6, 0.8}, .paint = {230, 70, 60}}.scan(random).size()), 0);
}

TEST(LineMap, MeasuresInPixelsAndGoesByDirectionAtACorner) {
  const LineMap lines(
      {.segments = {{{0, 0}, {1, 0}}, {{0, 0}, {0, 1}}}, .arcs = {{{2, 0}, 0.5, 0, 1.5708}}});
  const LineMatch upright = lines.match({{0.02, 0.01}, {0, 0.01}, {-0.01, 0}});
  EXPECT_EQ(upright.line, 1);
  EXPECT_NEAR(upright.distance_px, 2, 1e-9);
  const LineMatch round =
      lines.match({Vec2{2, 0} + 0.53 * towards(1), 0.01 * left_of(towards(1)), 0.01 * towards(1)});
  EXPECT_EQ(round.line, 2);
  EXPECT_NEAR(round.offset, 0.03, 1e-9);
  // On the same circle, but where the arc is not.
  EXPECT_GT(lines.match({{2, -0.5}, {0.01, 0}, {0, 0.01}}).distance_px, 50);
  EXPECT_FALSE(lines.symmetric());
}

Camera dented_mirror(Random& random) {
  FreeForm mirror{{322, 236}, 230, {-0.3, 0, 0.3, 0.65, 1.05, 1.4, 1.7, 1.95}};
  for (auto* dents : {&mirror.lift, &mirror.swing}) {
    for (int i = 0; i < 6; ++i) {
      dents->push_back({0, random.normal(0, 0.01), random.normal(0, 0.01), random.normal(0, 0.01)});
    }
  }
  return {{640, 480},
          mirror,
          {{0.01, 0, 0.2}, rotation({0.03, -0.02, 0}) * Mat3{{0, 1, 0}, {-1, 0, 0}, {0, 0, -1}}}};
}

TEST(FreeForm, ProjectsEachRayBackToItsPixelAndNothingBeyondItsRim) {
  Random random(3);
  const Camera camera = dented_mirror(random);
  for (int i = 0; i < 500; ++i) {
    const Vec2 pixel = Vec2{322, 236} + random.uniform(20, 229) * towards(random.uniform(0, 7));
    const Vec3 point = camera.ray(pixel).value_or(Ray{}).at(random.uniform(0.1, 9));
    EXPECT_NEAR(norm(camera.pixel(point).value_or(Vec2{}) - pixel), 0, 1e-3);
  }
  EXPECT_FALSE(camera.ray({322, 470}));
  EXPECT_FALSE(camera.pixel({0.1, 0, 5}));
}

TEST(FloorMap, AgreesWithItsCameraToATenthOfAPixel) {
  Random random(4);
  const Camera camera = dented_mirror(random);
  const FloorMap map(camera);
  for (int i = 0; i < 500; ++i) {
    const Vec2 pixel = Vec2{322, 236} + random.uniform(40, 190) * towards(random.uniform(0, 7));
    const Vec2 at = map.mark(pixel).value_or(FloorMark{}).at;
    EXPECT_NEAR(norm(camera.pixel({at.x, at.y, 0}).value_or(Vec2{}) - pixel), 0, 0.1);
  }
  EXPECT_FALSE(map.mark({322, 236 + 226}));
  EXPECT_FALSE(map.mark({-40, 900}));
}

}  // namespace
}  // namespace ocellus::test
