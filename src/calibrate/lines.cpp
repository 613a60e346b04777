#include <algorithm>

#include "ocellus/color/palette_fit.hpp"
#include "ocellus/vision/ridges.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

constexpr float kPlainContrast = 20;
constexpr int kQuickStride = 4;

}  // namespace

std::vector<Rgb> likely_line_colors(const Survey& survey) {
  if (survey.line() == survey.floor()) return {};
  const Expectation& expected = survey.expected[survey.line()];
  if (!expected.hinted().empty()) return {median_color(expected.hinted())};
  if (expected.word()) return {color_of(*expected.word())};
  return {{240, 240, 240}, {20, 20, 20},   {220, 40, 40},  {40, 220, 40},
          {40, 40, 220},   {220, 220, 40}, {40, 220, 220}, {220, 40, 220}};
}

double line_share(const Survey& survey, const Sketch& sketch, const LabelImage& labels,
                  const FloorOutline& outline, Rgb floor_color, Rgb line_color) {
  const RidgeTest test(floor_color, line_color, kPlainContrast / survey.exposure.green,
                       labels.size());
  int ridges = 0;
  for_each_within(outline, labels.size(), 0, kQuickStride, [&](int x, int y) {
    ridges += test.contrast(sketch.frame->smooth, labels, survey.floor(), x, y) > 0 ? 1 : 0;
  });
  return ridges * kQuickStride * kQuickStride / outline.area();
}

void find_line_color(Survey& survey) {
  constexpr double kLeastShare = 0.001;
  const Rgb floor = *survey.typical[survey.floor()];
  const auto ridge_colors = [&](Rgb line) {
    const RidgeTest test(floor, line, kPlainContrast / survey.exposure.green, survey.size);
    std::vector<std::vector<Rgb>> by_frame(survey.sketches.size());
    survey.for_each_sketch([&](const Sketch& sketch, int index) {
      const RgbImage& image = sketch.frame->smooth;
      for_each_within(sketch.outline, survey.size, 3 * sketch.outline.tolerance(), kQuickStride,
                      [&](int x, int y) {
                        if (sketch.spotted(x, y) == 0 &&
                            test.contrast(image, sketch.labels, survey.floor(), x, y) > 0) {
                          by_frame[index].push_back(image(x, y));
                        }
                      });
    });
    std::vector<Rgb> colors;
    for (const auto& some : by_frame) colors.insert(colors.end(), some.begin(), some.end());
    return colors;
  };

  if (survey.line() == survey.floor()) return;
  survey.typical[survey.line()].reset();
  std::vector<Rgb> best;
  for (const Rgb line : likely_line_colors(survey)) {
    std::vector<Rgb> colors = ridge_colors(line);
    // White comes first, and is the likeliest; struts and cables make dark ridges too.
    if (colors.size() > 2 * best.size()) best = std::move(colors);
  }
  double area = 0;
  for (const Sketch& sketch : survey.sketches) area += sketch.outline.area();
  if (best.size() * kQuickStride * kQuickStride <= kLeastShare * area) return;

  // Most of a thin line is blurred into the floor, so the purer half gives the paint.
  const auto middle = best.begin() + std::ssize(best) / 2;
  std::ranges::nth_element(best, middle, {},
                           [&](Rgb color) { return contrast(shade_of(color), shade_of(floor)); });
  const Rgb line = median_color(std::span(middle, best.end()));
  // Some of these fields have no lines, and then a seam or a scuff must not pass for one.
  constexpr float kFaintestFromAbove = 0.13F;
  if (survey.shows_markers() && contrast(shade_of(line), shade_of(floor)) < kFaintestFromAbove) {
    return;
  }
  survey.typical[survey.line()] = line;
}

void mark_line_colors(Survey& survey) {
  if (survey.line() == survey.floor() || !survey.typical[survey.line()]) return;
  const Shade floor = survey.exposure(*survey.typical[survey.floor()]);
  const Paint paint(survey.exposure(*survey.typical[survey.line()]));
  std::vector<bool> like_line;
  for (const Rgb color : survey.swatches) {
    const Shade shade = survey.exposure(color);
    like_line.push_back(paint.distance(shade) < 1 ||
                        contrast_with_blend(shade, floor, paint.typical()) < 0.05F);
  }
  survey.for_each_sketch([&](Sketch& sketch, int) {
    for_each_place(survey.size, [&](int x, int y) {
      if (sketch.labels(x, y) == kUnknown && like_line[sketch.swatch(x, y)]) {
        sketch.labels(x, y) = kLikeLine;
      }
    });
    survey.trace(sketch.labels, sketch.outline);
  });
}

void label_lines(const Survey& survey, Sketch& sketch) {
  if (survey.line() == survey.floor() || !survey.typical[survey.line()]) return;
  const RidgeTest test =
      RidgeTest::for_frame(*survey.typical[survey.floor()], *survey.typical[survey.line()],
                           sketch.frame->smooth, sketch.labels, survey.floor());
  // A blurred line is a blend of its paint and the floor's. The highlight on a ball is not.
  const Shade floor = shade_of(*survey.typical[survey.floor()]);
  const Shade line = shade_of(*survey.typical[survey.line()]);
  const float slack = 0.16F + 0.1F * contrast(floor, line);
  const LabelImage before = sketch.labels;
  for_each_within(sketch.outline, survey.size, 0, 1, [&](int x, int y) {
    if (survey.hidden(x, y) == 0 &&
        test.contrast(sketch.frame->smooth, before, survey.floor(), x, y) > 0 &&
        contrast_with_blend(shade_of(sketch.frame->smooth(x, y)), floor, line) < slack) {
      sketch.labels(x, y) = survey.line();
    }
  });
}

}  // namespace ocellus
