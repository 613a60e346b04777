#include "ocellus/calibrate/color_learning.hpp"

#include <algorithm>
#include <numeric>

#include "ocellus/calibrate/carry_over.hpp"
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

// Finds all that is not ground, and hides the robot.
void find_things(Survey& survey, const std::optional<Disc>& body) {
  if (body) {
    hide_beyond_rim(survey, *body);
    hide_core(survey, *body);
  }
  if (survey.shows_markers()) {
    find_markers(survey);
    find_lines_again(survey);
  }
  find_walls(survey);
  find_objects(survey, Swatches(survey));
  hide_body(survey, body);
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

// One run of `learn_colors`.
class Learner {
 public:
  Learner(const FrameStore& store, const Field& field, const CalibrationOptions& options,
          const ColorAdvice& advice)
      : store_(store), field_(field), options_(options), advice_(advice) {}

  Result<ColorLearning> run() && {
    if (const Result<> surveyed = survey(); !surveyed) return fail(surveyed.error());
    const Survey& first = surveys_.front();
    ColorLearning learning{first.view, enlarge(first.hidden, store_.full_size(), store_.scale())};
    if (body_) learning.body_centre = store_.scale() * body_->centre;
    learning.lights = learn_palettes();
    learning.problems = diagnose(surveys_, learning);
    return learning;
  }

 private:
  // Leaves a survey for each light, with everything labelled.
  Result<> survey() {
    if (Result<> found = survey_as_one(); !found) return found;
    std::vector<SortedLight> sorted = sort_by_light(surveys_.front());
    if (sorted.size() > 1) {
      lights_ = std::move(sorted);
      surveys_.clear();
      if (survey_each_light()) return {};
      if (Result<> found = survey_as_one(); !found) return found;
    }
    find_things(surveys_.front(), body_);
    return {};
  }

  // Finds only the bearings.
  Result<> survey_as_one() {
    lights_ = {{std::vector<int>(store_.frames().size())}};
    std::iota(lights_[0].frames.begin(), lights_[0].frames.end(), 0);
    surveys_.clear();
    return find_bearings(surveys_.emplace_back(survey_of(lights_[0])), options_.view)
        .map([&](const std::optional<Disc>& body) { body_ = body; });
  }

  // The view, the mask and the objects are found once, on copies of the frames that are all brought
  // to one light. So a ball that is plain under any light is known under all of them.
  bool survey_each_light() {
    // One shift for all paints no longer describes a change of tint that is larger than this.
    constexpr float kMostCast = 0.3F;
    std::vector<SortedLight> by_brightness = lights_;
    std::ranges::sort(by_brightness, {},
                      [](const auto& light) { return light.level.brightness(); });
    const LogColor common = by_brightness[(lights_.size() - 1) / 2].level;
    View view{};
    Mask hidden;
    {
      const std::vector<StoredFrame> copies = copies_under(common);
      Survey all = survey_of(copies, hints_under(common));
      const Result<std::optional<Disc>> body = find_bearings(all, options_.view);
      if (!body) return false;
      body_ = *body;
      // Markers clip, which no shift undoes either.
      const bool apart =
          all.shows_markers() || std::ranges::any_of(lights_, [&](const auto& light) {
            return (light.level - common).cast() > kMostCast;
          });
      if (!all.shows_markers()) find_things(all, body_);
      if (!apart) {
        for (const SortedLight& light : lights_) {
          hand_over(all, light.frames, Relight(light.level - common),
                    surveys_.emplace_back(survey_of(light)));
        }
        return true;
      }
      view = all.view;
      hidden = std::move(all.hidden);
    }
    return std::ranges::all_of(lights_, [&](const SortedLight& light) {
      Survey& survey = surveys_.emplace_back(survey_of(light));
      if (!find_bearings(survey, view)) return false;
      find_things(survey, body_);
      survey.hidden = hidden;
      return true;
    });
  }

  // They have only their smooth images.
  [[nodiscard]] std::vector<StoredFrame> copies_under(LogColor level) const {
    std::vector<StoredFrame> copies(store_.frames().size());
    for (const SortedLight& light : lights_) {
      for (const int i : light.frames) {
        const StoredFrame& frame = store_.frames()[i];
        copies[i] = {frame.number, frame.smooth};
        std::ranges::transform(frame.smooth.values(), copies[i].smooth.values().begin(),
                               Relight(level - light.level));
      }
    }
    return copies;
  }

  static void hand_over(Survey& all, std::span<const int> frames, const Relight& relight,
                        Survey& part) {
    part.view = all.view;
    part.moved = all.moved;
    part.hidden = all.hidden;
    part.lost_to = all.lost_to;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      part.sketches[i].labels = std::move(all.sketches[frames[i]].labels);
      part.sketches[i].outline = std::move(all.sketches[frames[i]].outline);
    }
    for (std::size_t label = 1; label < all.typical.size(); ++label) {
      if (all.typical[label]) part.typical[label] = relight(*all.typical[label]);
    }
    part.note_typical(part.floor());
  }

  [[nodiscard]] Survey survey_of(std::span<const StoredFrame> frames,
                                 std::span<const HintedColor> hints) const {
    std::vector<const StoredFrame*> all;
    for (const StoredFrame& frame : frames) all.push_back(&frame);
    return {all, store_.scale(), field_, expectations(field_, hints), *options_.executor};
  }

  [[nodiscard]] Survey survey_of(const SortedLight& light) const {
    std::vector<const StoredFrame*> some;
    some.reserve(light.frames.size());
    for (const int i : light.frames) some.push_back(&store_.frames()[i]);
    return {some, store_.scale(), field_, expectations(field_, hints_under(light.level)),
            *options_.executor};
  }

  // A hint holds for every light. Its own is that of the nearest frame that was stored.
  [[nodiscard]] std::vector<HintedColor> hints_under(LogColor level) const {
    std::vector<HintedColor> hints = advice_.hints;
    for (HintedColor& hint : hints) {
      const auto away = [&](int i) { return std::abs(store_.frames()[i].number - hint.frame); };
      const auto own = std::ranges::min_element(lights_, {}, [&](const SortedLight& light) {
        return away(std::ranges::min(light.frames, {}, away));
      });
      hint.color = Relight(level - own->level)(hint.color);
    }
    return hints;
  }

  [[nodiscard]] Palette fit(Samples samples) const {
    return fit_palette(std::move(samples.colors), std::move(samples.background),
                       options_.color_method, options_.seed, *options_.executor);
  }

  // One light's samples, with the classes that only the others showed.
  [[nodiscard]] Samples completed(std::span<const Samples> lights, std::size_t own) const {
    std::vector<std::vector<LearnedColor>> colors(lights.size());
    std::ranges::transform(lights, colors.begin(), &Samples::colors);
    Samples samples = lights[own];
    carry_over(colors, field_.floor.color, samples.colors);
    return samples;
  }

  // The first models find what the rough paints missed, and the second learn from that too.
  std::vector<LightLearning> learn_palettes() {
    const std::vector<Swatches> swatches(surveys_.begin(), surveys_.end());
    const auto sample_all = [&] {
      std::vector<Samples> samples;
      samples.reserve(surveys_.size());
      for (std::size_t i = 0; i < surveys_.size(); ++i) {
        samples.push_back(draw_samples(surveys_[i], swatches[i], options_.seed));
      }
      return samples;
    };
    const std::vector<Samples> rough = sample_all();
    for (std::size_t i = 0; i < surveys_.size(); ++i) {
      const Palette first = fit(completed(rough, i));
      for (const LearnedColor& color : first.colors) {
        std::optional<Rgb>& typical = surveys_[i].typical[color.label];
        if (!typical) typical = color.typical;
      }
      relabel(surveys_[i], swatches[i], first.table);
      heed_hints(surveys_[i], swatches[i], hints_under(lights_[i].level), first.table);
    }

    const std::vector<Samples> found = sample_all();
    std::vector<LightLearning> lights(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      lights[i].frames = lights_[i].frames;
      for (const LearnedColor& color : found[i].colors) lights[i].seen.push_back(color.label);
      Samples samples = completed(found, i);
      carry_over(advice_.fallbacks, field_.floor.color, samples.colors);
      lights[i].palette = fit(std::move(samples));
    }
    return lights;
  }

  const FrameStore& store_;
  const Field& field_;
  const CalibrationOptions& options_;
  const ColorAdvice& advice_;
  std::vector<SortedLight> lights_;
  std::vector<Survey> surveys_;  // One for each light.
  std::optional<Disc> body_;
};

}  // namespace

const Palette& ColorLearning::palette_of(int frame) const {
  const auto has_it = [&](const LightLearning& light) {
    return std::ranges::binary_search(light.frames, frame);
  };
  return std::ranges::find_if(lights, has_it)->palette;
}

Result<ColorLearning> learn_colors(const FrameStore& store, const Field& field,
                                   const CalibrationOptions& options, const ColorAdvice& advice) {
  return Learner(store, field, options, advice).run();
}

}  // namespace ocellus
