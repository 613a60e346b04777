#include "ocellus/calibrate/color_learning.hpp"

#include <algorithm>

#include "ocellus/color/palette_fit.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

std::vector<Expectation> expectations(const Field& field, std::span<const HintedColor> hints) {
  std::vector<Expectation> expected;
  for (std::size_t label = 0; label <= field.colors.size(); ++label) {
    std::vector<Rgb> hinted;
    for (const HintedColor& hint : hints) {
      if (hint.label == label) hinted.push_back(hint.color);
    }
    expected.emplace_back(label == kUnknown ? "any" : field.colors[label - 1].word,
                          std::move(hinted));
  }
  return expected;
}

Palette fit(Samples samples, const CalibrationOptions& options) {
  return fit_palette(std::move(samples.colors), std::move(samples.background), options.color_method,
                     options.seed, *options.executor);
}

// Segments each frame with the table, and keeps as labels only what has the right structure.
void relabel(Survey& survey, const ColorTable& table) {
  const std::vector<Target> targets = targets_of(survey.field, survey.view);
  const std::vector<Label> object_colors = survey.field.object_colors();
  std::vector<Label> ground_swatches;
  std::vector<Label> object_swatches;
  for (const Rgb color : survey.swatches) {
    const Label label = table[color];
    const bool is_object = std::ranges::find(object_colors, label) != object_colors.end();
    ground_swatches.push_back(is_object ? kUnknown : label);
    object_swatches.push_back(is_object ? label : kUnknown);
  }
  survey.for_each_sketch([&](Sketch& sketch, int) {
    LabelImage painted;
    survey.paint(sketch, ground_swatches, painted);
    survey.trace(painted, sketch.outline);
    std::ranges::transform(painted.values(), sketch.labels.values().begin(), [&](Label now) {
      // Colour alone makes no line, but it does keep a pixel out of the background.
      if (now == kUnknown || now == survey.floor() || now == survey.wall()) return now;
      return kDoubtful;
    });
    label_lines(survey, sketch);
    survey.paint(sketch, object_swatches, painted);
    label_objects(survey, sketch, painted, targets);
  });
}

Mask enlarge(const Mask& small, Size size, int scale) {
  Mask large(size);
  for_each_place(size, [&](int x, int y) {
    large(x, y) =
        small(std::min(x / scale, small.width() - 1), std::min(y / scale, small.height() - 1));
  });
  return large;
}

}  // namespace

Result<ColorLearning> learn_colors(const FrameStore& store, const Field& field,
                                   const CalibrationOptions& options, const ColorAdvice& advice) {
  Survey survey(store, field, expectations(field, advice.hints), *options.executor);
  if (!find_floor(survey, options.view)) {
    return fail("no_floor",
                "no floor was found in the frames. Put the robot on the field, check that the "
                "picture is sharp and neither black nor white, and save new frames");
  }
  find_line_color(survey);
  survey.for_each_sketch([&](Sketch& sketch, int) { label_lines(survey, sketch); });

  std::optional<Disc> body =
      options.view.value_or(View::kMirror) == View::kMirror ? find_body(survey) : std::nullopt;
  survey.view = options.view ? *options.view : recognise_view(survey, body.has_value());
  if (survey.view != View::kMirror) body.reset();
  if (body) hide_beyond_rim(survey, *body);

  find_walls(survey);
  find_objects(survey);
  hide_body(survey, body);

  Palette palette = fit(draw_samples(survey, options.seed), options);
  relabel(survey, palette.table);
  palette = fit(draw_samples(survey, options.seed), options);

  ColorLearning learning{survey.view,
                         enlarge(survey.hidden, store.full_size(), store.scale()),
                         std::move(palette),
                         {},
                         {}};
  for (const LearnedColor& color : learning.palette.colors) learning.seen.push_back(color.label);
  return learning;
}

}  // namespace ocellus
