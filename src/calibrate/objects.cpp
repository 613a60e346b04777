#include <algorithm>
#include <cmath>

#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/ramp.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

constexpr Label kTrial = kMaxColors + 1;
constexpr int kLeastArea = 5;

// White lines show the tint of the light. They also pick up the floor's colour, so they are only
// half believed.
Balance balance_of(const Survey& survey) {
  constexpr float kWhite = 220;
  const std::optional<Rgb> line = survey.typical[survey.line()];
  const std::optional<ColorWord>& word = survey.expected[survey.line()].word();
  if (!line || !word || word->saturation > 0 || word->value < 0.7) return {};
  const float level = std::max({line->r, line->g, line->b}) + kDarkLevel;
  const auto gain = [&](std::uint8_t channel) {
    return std::min(kWhite / level, 2.5F) * std::pow(level / (channel + kDarkLevel), 0.7F);
  };
  return {gain(line->r), gain(line->g), gain(line->b)};
}

// The colours in play, in balanced light.
struct Swatches {
  Balance balance;
  std::vector<Shade> shades;
  std::vector<float> from_ground;  // Contrast with the nearest of floor, lines and walls.
};

float contrast_with_known(const Survey& survey, const Balance& balance, Shade shade) {
  float nearest = 2;
  for (const std::optional<Rgb>& known : survey.typical) {
    if (known) nearest = std::min(nearest, contrast(shade, balance(*known)));
  }
  return nearest;
}

Swatches balance_swatches(const Survey& survey) {
  Swatches swatches{balance_of(survey), {}, {}};
  for (const Rgb color : survey.swatches) {
    const Shade shade = swatches.balance(color);
    swatches.shades.push_back(shade);
    swatches.from_ground.push_back(contrast_with_known(survey, swatches.balance, shade));
  }
  return swatches;
}

// Everything on the floor or at its edge that is not plainly floor, line or wall.
std::vector<Paint> paints_to_try(const Survey& survey, const Swatches& swatches) {
  constexpr int kMost = 90;
  constexpr float kDistinct = 0.14F;
  std::vector<WeightedShade> colors;
  for (const Shade shade : swatches.shades) colors.push_back({shade, 0});
  for (const Sketch& sketch : survey.sketches) {
    for_each_within(sketch.outline, survey.size, 1.5 * sketch.outline.tolerance(), 1,
                    [&](int x, int y) {
                      const std::uint32_t swatch = sketch.swatch(x, y);
                      if (sketch.labels(x, y) == kUnknown && survey.hidden(x, y) == 0 &&
                          swatches.from_ground[swatch] > kDistinct) {
                        // A distant ball is only a few pixels, so strong colours must not be
                        // crowded out.
                        colors[swatch].weight += std::pow(swatches.from_ground[swatch] / 0.3F, 2);
                      }
                    });
  }
  return commonest_paints(colors, kMost, 0.5F, 4);
}

void claim_swatches(const Paint& paint, Label label, const Swatches& swatches,
                    std::span<Label> by_swatch) {
  for (std::size_t i = 0; i < by_swatch.size(); ++i) {
    const Shade shade = swatches.shades[i];
    if (paint.distance(shade) < 1 &&
        contrast(shade, paint.typical()) < 1.2F * swatches.from_ground[i]) {
      by_swatch[i] = label;
    }
  }
}

// Runs the checks that `Vision` will run, on an image of the object classes alone.
class Lookout {
 public:
  Lookout(const Survey& survey, std::vector<Target> targets)
      : survey_(survey), finder_(std::move(targets)) {}

  std::span<const Candidate> look(const Sketch& sketch, const LabelImage& objects) {
    blobs_ = blob_finder_.find(objects, kLeastArea);
    const auto label_at = [&](int x, int y) {
      return objects(x, y) != kUnknown ? objects(x, y) : sketch.labels(x, y);
    };
    return finder_.find(
        blobs_, blob_finder_.runs(),
        {survey_.view, sketch.outline, survey_.hidden, survey_.floor(), survey_.line(), label_at});
  }

  [[nodiscard]] double area_on_field(const Sketch& sketch) const {
    double area = 0;
    for (int blob = 0; blob < std::ssize(blobs_); ++blob) {
      if (finder_.on_field(blob, sketch.outline)) area += blobs_[blob].area;
    }
    return area;
  }

  template <class Visit>
  void for_each_pixel(const Candidate& candidate, Visit visit) {
    for (const Run& run : blob_finder_.runs()) {
      if (std::ranges::find(candidate.blobs, run.blob) == candidate.blobs.end()) continue;
      for (int x = run.begin; x < run.end; ++x) visit(x, run.y);
    }
  }

 private:
  const Survey& survey_;
  BlobFinder blob_finder_;
  ObjectFinder finder_;
  std::span<const Blob> blobs_;
};

// The case for one paint being one target's.
struct Case {
  Label color = kUnknown;
  double score = 0;
  double best_quality = 0;
  double evidence = 0;
  double area = 0;
  std::vector<Vec2> places;
  std::vector<Rgb> colors;  // One a sighting.
  Rgb typical;

  void add(const Candidate& candidate, Rgb seen_as) {
    // A parked robot shows the same thing in every frame, which proves it no better.
    const bool repeated =
        std::ranges::any_of(places, [&](Vec2 place) { return norm(place - candidate.centre) < 2; });
    best_quality = std::max(best_quality, candidate.quality);
    evidence += (repeated ? 0.1 : 1) * candidate.quality * candidate.quality;
    area += candidate.area;
    places.push_back(candidate.centre);
    colors.push_back(seen_as);
  }
};

std::vector<Case> try_paint(const Survey& survey, const Swatches& swatches, const Paint& paint,
                            std::span<const Target> targets) {
  std::vector<Label> by_swatch(swatches.shades.size());
  claim_swatches(paint, kTrial, swatches, by_swatch);
  std::vector<Target> repainted(targets.begin(), targets.end());
  for (Target& target : repainted) target.color = kTrial;
  Lookout lookout(survey, std::move(repainted));

  std::vector<Case> cases(targets.size());
  double area_on_field = 0;
  LabelImage painted;
  std::vector<Rgb> pixels;
  for (const Sketch& sketch : survey.sketches) {
    survey.paint(sketch, by_swatch, painted);
    std::vector<bool> seen(targets.size());
    for (const Candidate& candidate : lookout.look(sketch, painted)) {
      if (candidate.quality < kConvincing) break;
      if (seen[candidate.target]) continue;
      seen[candidate.target] = true;
      pixels.clear();
      lookout.for_each_pixel(candidate,
                             [&](int x, int y) { pixels.push_back(sketch.frame->smooth(x, y)); });
      cases[candidate.target].add(candidate, median_color(pixels));
    }
    area_on_field += lookout.area_on_field(sketch);
  }

  for (std::size_t i = 0; i < cases.size(); ++i) {
    Case& found = cases[i];
    found.color = targets[i].color;
    if (found.colors.empty()) continue;
    found.typical = median_color(found.colors);
    const Shade shade = swatches.balance(found.typical);
    // Rules give objects colours that stand out, and that little else on the field has.
    const double distinct = ramp(contrast_with_known(survey, swatches.balance, shade), 0.08, 0.35);
    const double exclusive = std::pow(found.area / area_on_field, 0.25);
    found.score = found.best_quality * std::log2(1 + found.evidence) * distinct * exclusive *
                  survey.expected[found.color].fit(shade, swatches.balance);
  }
  return cases;
}

}  // namespace

void label_objects(const Survey& survey, Sketch& sketch, const LabelImage& objects,
                   std::span<const Target> targets) {
  Lookout lookout(survey, {targets.begin(), targets.end()});
  std::vector<int> seen(targets.size());
  for (const Candidate& candidate : lookout.look(sketch, objects)) {
    const Target& target = targets[candidate.target];
    // Spare balls often lie about while a team calibrates.
    constexpr double kUnmistakable = 0.7;
    const bool spare = ++seen[candidate.target] > target.count;
    if (candidate.quality < (spare ? kUnmistakable : kConvincing)) continue;

    const int margin = 2 + static_cast<int>(0.1 * std::sqrt(candidate.area));
    const Box box = candidate.box;
    for (int y = std::max(box.top - margin, 0);
         y <= std::min(box.bottom + margin, survey.size.height - 1); ++y) {
      for (int x = std::max(box.left - margin, 0);
           x <= std::min(box.right + margin, survey.size.width - 1); ++x) {
        if (sketch.labels(x, y) == kUnknown ||
            (sketch.labels(x, y) == survey.line() && target.shape == Target::Shape::kBall))
          sketch.labels(x, y) = kDoubtful;
      }
    }
    lookout.for_each_pixel(candidate, [&](int x, int y) { sketch.labels(x, y) = target.color; });
  }
}

void find_objects(Survey& survey) {
  constexpr double kLeastScore = 0.15;
  std::vector<Target> targets = targets_of(survey.field);
  std::erase_if(targets,
                [&](const Target& target) { return survey.typical[target.color].has_value(); });
  if (targets.empty()) return;

  const Swatches swatches = balance_swatches(survey);
  const std::vector<Paint> paints = paints_to_try(survey, swatches);
  std::vector<std::vector<Case>> cases(paints.size());
  survey.executor.for_each(static_cast<int>(paints.size()), [&](int i) {
    cases[i] = try_paint(survey, swatches, paints[i], targets);
  });

  // The strongest case is settled first, and its colour is then no other class's.
  std::vector<std::pair<const Case*, const Paint*>> ranked;
  for (std::size_t i = 0; i < paints.size(); ++i) {
    for (const Case& one : cases[i]) ranked.emplace_back(&one, &paints[i]);
  }
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const auto& entry) { return entry.first->score; });
  std::vector<Label> by_swatch(swatches.shades.size());
  std::vector<Paint> taken;
  for (const auto& [found, paint] : ranked) {
    if (found->score < kLeastScore) break;
    const Shade shade = swatches.balance(found->typical);
    const auto owns = [&](const Paint& other) { return other.distance(shade) < 1; };
    if (survey.typical[found->color] || std::ranges::any_of(taken, owns)) continue;
    survey.typical[found->color] = found->typical;
    taken.emplace_back(shade);
    std::vector<Label> claimed(by_swatch.size());
    claim_swatches(*paint, found->color, swatches, claimed);
    std::ranges::transform(by_swatch, claimed, by_swatch.begin(),
                           [](Label old, Label fresh) { return old != kUnknown ? old : fresh; });
  }

  survey.for_each_sketch([&](Sketch& sketch, int) {
    LabelImage objects;
    survey.paint(sketch, by_swatch, objects);
    label_objects(survey, sketch, objects, targets);
  });
}

}  // namespace ocellus
