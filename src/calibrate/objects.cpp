#include <algorithm>
#include <cmath>

#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/ramp.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

constexpr Label kTrial = kMaxColors + 1;
constexpr int kLeastArea = 5;

// The colours in play, in balanced light.
struct Swatches {
  Balance balance;
  std::vector<Shade> shades;
  std::vector<float> from_ground;  // Contrast with the nearest of floor, lines and walls.
};

// Against the floor, the lines and the walls, and the blur between them.
float contrast_with_known(const Survey& survey, const Balance& balance, Shade shade) {
  const Shade floor = balance(*survey.typical[survey.floor()]);
  float nearest = 2;
  for (const std::optional<Rgb>& known : survey.typical) {
    if (known) nearest = std::min(nearest, contrast_with_blend(shade, floor, balance(*known)));
  }
  return nearest;
}

Swatches balance_swatches(const Survey& survey) {
  Swatches swatches{survey.balance(), {}, {}};
  for (const Rgb color : survey.swatches) {
    const Shade shade = swatches.balance(color);
    swatches.shades.push_back(shade);
    swatches.from_ground.push_back(contrast_with_known(survey, swatches.balance, shade));
  }
  return swatches;
}

// Everything on the floor or at its edge that is not plainly floor, line or wall.
std::vector<Paint> paints_to_try(const Survey& survey, const Swatches& swatches,
                                 std::span<const Target> targets) {
  constexpr int kMost = 100;
  constexpr float kDistinct = 0.14F;
  std::vector<WeightedShade> colors;
  for (const Shade shade : swatches.shades) colors.push_back({shade, 0});
  for (const Sketch& sketch : survey.sketches) {
    for_each_within(sketch.outline, survey.size, 1.5 * sketch.outline.tolerance(), 1,
                    [&](int x, int y) {
                      const std::uint32_t swatch = sketch.swatch(x, y);
                      if (sketch.labels(x, y) != survey.floor() && survey.hidden(x, y) == 0 &&
                          swatches.from_ground[swatch] > kDistinct) {
                        ++colors[swatch].weight;
                      }
                    });
  }
  // A distant ball is only a few pixels, so likely colours go before common ones.
  const auto promise = [&](const Paint& paint) {
    double fit = 0;
    for (const Target& target : targets)
      fit = std::max(fit, survey.expected[target.color].fit(paint.typical(), swatches.balance));
    return fit * std::min(contrast_with_known(survey, swatches.balance, paint.typical()), 0.5F);
  };
  std::vector<Paint> paints = commonest_paints(colors, 10 * kMost, 0.5F, 2);
  std::erase_if(paints, [&](const Paint& paint) { return promise(paint) < 0.015; });
  std::ranges::stable_sort(paints, std::greater(), promise);
  if (paints.size() > kMost) paints.erase(paints.begin() + kMost, paints.end());
  return paints;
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
        {survey_.view, sketch.outline, survey_.hidden, survey_.floor(), survey_.line(),
         survey_.typical[survey_.wall()] ? survey_.wall() : kUnknown, label_at});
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

  void add(const Candidate& candidate, double quality, Rgb seen_as) {
    // A parked robot shows the same thing in every frame, which proves it no better.
    const bool repeated =
        std::ranges::any_of(places, [&](Vec2 place) { return norm(place - candidate.centre) < 2; });
    best_quality = std::max(best_quality, quality);
    evidence += (repeated ? 0.1 : 1) * quality;
    area += candidate.patch.area();
    places.push_back(candidate.centre);
    colors.push_back(seen_as);
  }
};

// A real object ends at an edge. A guess that is slightly off cuts through the object, or through a
// gradient in something else.
double crispness(Lookout& lookout, const Candidate& candidate, const Sketch& sketch,
                 const LabelImage& painted, const Swatches& swatches, Rgb color) {
  constexpr int kPastBlur = 4;
  const Shade inside = swatches.balance(color);
  const Paint paint(inside);
  double crisp = 0;
  double border = 1e-9;
  lookout.for_each_pixel(candidate, [&](int x, int y) {
    for (const auto [dx, dy] : kNeighbours) {
      if (!painted.size().contains(x + kPastBlur * dx, y + kPastBlur * dy) ||
          painted(x + dx, y + dy) != kUnknown)
        continue;
      ++border;
      const Shade past = swatches.shades[sketch.swatch(x + kPastBlur * dx, y + kPastBlur * dy)];
      crisp +=
          std::max(ramp(paint.distance(past), 0.7, 1.5), ramp(contrast(past, inside), 0.1, 0.22));
    }
  });
  return ramp(crisp / border, 0.2, 0.95);
}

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
      const Rgb color = median_color(pixels);
      cases[candidate.target].add(
          candidate,
          candidate.quality * crispness(lookout, candidate, sketch, painted, swatches, color),
          color);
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

// The gap in the floor that a ball makes, if it is round and not much larger than the part of it
// that has the ball's usual colour.
std::optional<Patch> round_gap(const Survey& survey, const Sketch& sketch, const Patch& ball) {
  const int reach = 2 + static_cast<int>(1.2 * std::sqrt(ball.area()));
  const Box box = ball.box();
  const Box window{std::max(box.left - reach, 0), std::max(box.top - reach, 0),
                   std::min(box.right + reach, survey.size.width - 1),
                   std::min(box.bottom + reach, survey.size.height - 1)};
  LabelImage gaps({window.width(), window.height()});
  for_each_place(gaps.size(), [&](int x, int y) {
    gaps(x, y) = sketch.labels(window.left + x, window.top + y) != survey.floor();
  });
  BlobFinder finder;
  if (finder.find(gaps, 1).empty()) return std::nullopt;
  Patch gap;
  for (const Run& run : finder.runs()) {
    if (run.blob == 0)
      gap.add(Run{run.y + window.top, run.begin + window.left, run.end + window.left});
  }
  const Ellipse ellipse = gap.ellipse();
  const bool round =
      gap.area() > 0.93 * ellipse.area() && norm(ellipse.major) < 1.5 * norm(ellipse.minor);
  const bool same = gap.area() < 3.5 * ball.area() &&
                    norm(gap.centroid() - ball.centroid()) < norm(ellipse.minor);
  return round && same ? std::optional(gap) : std::nullopt;
}

// A ball's highlight and its dark side are the ball too, whatever their colour.
void fill_ball(const Survey& survey, const Patch& found, Label color, Sketch& sketch) {
  const Patch patch = round_gap(survey, sketch, found).value_or(found);
  const Ellipse ellipse = patch.ellipse();
  const auto share_of = [](Vec2 axis, Vec2 offset) { return dot(offset, axis) / dot(axis, axis); };
  const Box box = patch.box();
  for (int y = box.top; y <= box.bottom; ++y) {
    for (int x = box.left; x <= box.right; ++x) {
      const Vec2 offset = Vec2{static_cast<double>(x), static_cast<double>(y)} - ellipse.centre;
      const bool inside =
          norm({share_of(ellipse.major, offset), share_of(ellipse.minor, offset)}) < 0.8;
      if (inside && sketch.labels(x, y) != survey.floor() && survey.hidden(x, y) == 0)
        sketch.labels(x, y) = color;
    }
  }
}

}  // namespace

void label_objects(const Survey& survey, Sketch& sketch, const LabelImage& objects,
                   std::span<const Target> targets) {
  Lookout lookout(survey, {targets.begin(), targets.end()});
  const Balance balance = survey.balance();
  std::vector<int> seen(targets.size());
  for (const Candidate& candidate : lookout.look(sketch, objects)) {
    const Target& target = targets[candidate.target];
    // Spare balls often lie about while a team calibrates.
    constexpr double kUnmistakable = 0.45;
    const bool spare = ++seen[candidate.target] > target.count;
    if (candidate.quality < (spare ? kUnmistakable : kConvincing) ||
        (spare && target.shape != Target::Shape::kBall))
      continue;

    const bool is_ball = target.shape == Target::Shape::kBall;
    const int rim = is_ball ? 2 + static_cast<int>(0.1 * std::sqrt(candidate.patch.area())) : 1;
    const Paint paint(balance(*survey.typical[target.color]));
    lookout.for_each_pixel(candidate, [&](int x, int y) {
      bool on_rim = false;
      for (const auto [dx, dy] : kNeighbours) {
        for (int step = 1; step <= rim && survey.size.contains(x + step * dx, y + step * dy);
             ++step) {
          if (objects(x + step * dx, y + step * dy) == target.color) break;
          on_rim = true;
          Label& beside = sketch.labels(x + step * dx, y + step * dy);
          if (beside == kUnknown || beside == survey.line()) beside = kDoubtful;
        }
      }
      // A distant ball is all rim. A landmark's rim is a blend, and may be what it touches.
      const bool pure =
          is_ball || (!on_rim && paint.distance(balance(sketch.frame->smooth(x, y))) < 1.3F);
      sketch.labels(x, y) = pure ? target.color : kDoubtful;
    });
    if (is_ball) fill_ball(survey, candidate.patch, target.color, sketch);
  }
}

void find_objects(Survey& survey) {
  constexpr double kLeastScore = 0.15;
  std::vector<Target> targets = targets_of(survey.field, survey.view);
  std::erase_if(targets,
                [&](const Target& target) { return survey.typical[target.color].has_value(); });
  if (targets.empty()) return;

  const Swatches swatches = balance_swatches(survey);
  const std::vector<Paint> paints = paints_to_try(survey, swatches, targets);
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
