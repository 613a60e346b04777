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

void find_lines(Survey& survey) {
  find_line_color(survey);
  mark_line_colors(survey);
  survey.for_each_sketch([&](Sketch& sketch, int) { label_lines(survey, sketch); });
}

// Pale markers pass for lines until they are known.
void find_lines_again(Survey& survey) {
  if (survey.line() == survey.floor()) return;
  for (Sketch& sketch : survey.sketches) {
    std::ranges::replace_if(
        sketch.labels.values(), [&](Label label) { return label != survey.floor(); }, kUnknown);
  }
  find_lines(survey);
}

// Finds the floor and its lines, and returns how like a floor it is.
double find_ground(Survey& survey) {
  std::ranges::fill(survey.typical, std::nullopt);
  const double score = find_floor(survey);
  if (score == 0) return 0;
  find_lines(survey);
  survey.moved = camera_moved(survey);
  return score;
}

// Finds the ground, the view, and in a mirror the robot.
Result<std::optional<Disc>> find_bearings(Survey& survey, std::optional<View> view) {
  constexpr double kLeastFloor = 0.002;
  survey.view = view.value_or(View::kMirror);
  double floor = find_ground(survey);
  std::optional<Disc> body = floor > 0 && survey.view == View::kMirror
                                 ? widen_body(survey, find_body(survey))
                                 : std::nullopt;
  if (!view) {
    survey.view = floor > 0 ? recognise_view(survey, body.has_value()) : View::kForward;
    if (survey.view != View::kMirror) {
      body.reset();
      floor = find_ground(survey);
    }
  }
  if (floor < kLeastFloor) {
    return fail("no_floor",
                "no floor was found in the frames; put the robot on the field, check that the "
                "picture is neither black nor white, and save new frames");
  }
  return body;
}

Palette fit(Samples samples, const CalibrationOptions& options) {
  return fit_palette(std::move(samples.colors), std::move(samples.background), options.color_method,
                     options.seed, *options.executor);
}

// Segments each frame with the table, and keeps as labels only what has the right structure.
void relabel(Survey& survey, const Swatches& swatches, const ColorTable& table) {
  const std::vector<Label> object_colors = survey.field.object_colors();
  std::vector<Label> ground_swatches;
  std::vector<Label> object_swatches;
  for (const Rgb color : survey.swatches) {
    const Label label = table[color];
    const bool is_object = std::ranges::find(object_colors, label) != object_colors.end();
    ground_swatches.push_back(is_object ? kUnknown : label);
    object_swatches.push_back(is_object ? label : kUnknown);
  }
  // From above, walls of the lines' colour are lines too, and what is wider is the hall's floor.
  const Label wall =
      survey.view == View::kOverhead && survey.wall() == survey.line() ? kUnknown : survey.wall();
  survey.for_each_sketch([&](Sketch& sketch, int) {
    LabelImage painted;
    survey.paint(sketch, ground_swatches, painted);
    survey.trace(painted, sketch.outline);
    std::ranges::transform(painted.values(), sketch.labels.values(), sketch.labels.values().begin(),
                           [&](Label now, Label before) {
                             if (std::ranges::count(object_colors, before) > 0) return before;
                             // Colour alone makes no line, but it does keep a pixel out of the
                             // background.
                             if (now == kUnknown || now == survey.floor() || now == wall) {
                               return now;
                             }
                             return now == survey.line() ? kLikeLine : kDoubtful;
                           });
    label_lines(survey, sketch);
    label_objects(survey, swatches, object_swatches, sketch);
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
  const Result<std::optional<Disc>> body = find_bearings(survey, options.view);
  if (!body) return fail(body.error());
  if (*body) {
    hide_beyond_rim(survey, **body);
    hide_core(survey, **body);
  }
  if (survey.shows_markers()) {
    find_markers(survey);
    find_lines_again(survey);
  }
  find_walls(survey);
  const Swatches swatches(survey);
  find_objects(survey, swatches);
  hide_body(survey, *body);

  // The first models find what the rough paints missed, and the second learn from that too.
  const auto sample = [&] { return draw_samples(survey, swatches, options.seed); };
  const Palette first = fit(sample(), options);
  relabel(survey, swatches, first.table);
  heed_hints(survey, swatches, advice.hints, first.table);
  Samples samples = sample();

  ColorLearning learning{survey.view, enlarge(survey.hidden, store.full_size(), store.scale())};
  for (const LearnedColor& color : samples.colors) learning.seen.push_back(color.label);
  for (const LearnedColor& color : advice.fallbacks) {
    if (std::ranges::count(learning.seen, color.label) == 0) samples.colors.push_back(color);
  }
  std::ranges::sort(samples.colors, {}, &LearnedColor::label);
  learning.palette = fit(std::move(samples), options);
  learning.problems = diagnose(survey, learning, body->has_value());
  if (*body) learning.body_centre = store.scale() * (**body).centre;
  return learning;
}

}  // namespace ocellus
