#include "trial.hpp"

#include <algorithm>
#include <cmath>

#include "lookout.hpp"
#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

constexpr Label kOnTrial = kMaxColors + 1;

// Grows with the sightings that agree in colour, but ever more slowly.
double weight_of_evidence(const Survey& survey, const Case& found, const Balance& balance) {
  const std::span<const Glimpse> sightings = found.sightings;
  const Paint paint(balance(found.typical));
  double evidence = 0;
  std::size_t places = 0;
  for (std::size_t i = 0; i < sightings.size(); ++i) {
    // A parked robot shows the same thing in every frame, which proves it no better.
    const bool repeated = std::ranges::any_of(sightings.first(i), [&](const Glimpse& earlier) {
      return norm(earlier.box.centre() - sightings[i].box.centre()) <
             (found.shape == Target::Shape::kBall ? 0.5 * earlier.box.height() : 2);
    });
    evidence += (repeated ? 0.1 : 1) * sightings[i].quality *
                ramp(paint.distance(balance(sightings[i].color)), 1.2, 0.5);
    places += repeated ? 0 : 1;
  }
  // What keeps its place while the camera moves is a held ball, or if it is small a lamp.
  const bool small = sightings.front().box.width() < survey.size.width / 16;
  const bool fixed_to_robot = survey.moved && small && sightings.size() > 1 && places == 1;
  return (fixed_to_robot ? 0.35 : 1) * std::log2(1 + evidence);
}

void judge(const Survey& survey, const Swatches& swatches, double area_on_field, Case& found) {
  const Balance& balance = swatches.balance();
  const double best = std::ranges::max(found.sightings, {}, &Glimpse::quality).quality;
  std::vector<Rgb> clearest;
  double area = 0;
  double expected = 0;
  double quality = 0;
  for (const Glimpse& sighting : found.sightings) {
    if (sighting.quality >= 0.8 * best) clearest.push_back(sighting.color);
    area += sighting.area;
    expected += sighting.quality *
                survey.expected[found.color].fit_as_object(balance(sighting.color), balance);
    quality += sighting.quality;
  }
  found.typical = median_color(clearest);

  const bool is_ball = found.shape == Target::Shape::kBall;
  // Rules give objects colours that stand out, and that little else on the field has.
  const double distinct = ramp(swatches.from_ground(balance(found.typical)), 0.08, 0.35);
  const double exclusive = std::pow(area / area_on_field, is_ball ? 0.25 : 0.15);
  // Many frames give a real object a clear view, and give chance more tries at a poor likeness.
  const double chance =
      std::min(0.2 + 0.11 * std::log2(survey.sketches.size()), 0.6) - (is_ball ? 0 : 0.15);
  const double clear = ramp(best, chance, chance + 0.3);
  // However often it is seen, a thing of quite another colour is more likely some other thing.
  const double as_described = expected / quality * ramp(expected / quality, 0, 0.2);
  found.score = best * clear * weight_of_evidence(survey, found, balance) * distinct * exclusive *
                as_described;
}

// The share of the floor's edge that has the paint just beyond it.
double share_of_edge(const Sketch& sketch, const LabelImage& painted) {
  const FloorOutline& outline = sketch.outline;
  const std::span<const Vec2> corners = outline.corners();
  double edge = 1;
  double with_paint = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 side = corners[(i + 1) % corners.size()] - corners[i];
    const Vec2 outward = Vec2{-side.y, side.x} / norm(side);
    const int samples = static_cast<int>(norm(side) / 4);
    for (int sample = 0; sample < samples; ++sample) {
      const Vec2 point =
          corners[i] + (sample + 0.5) / samples * side + 0.8 * outline.tolerance() * outward;
      const int x = static_cast<int>(std::floor(point.x));
      const int y = static_cast<int>(std::floor(point.y));
      if (!painted.size().contains(x, y)) continue;
      ++edge;
      with_paint += painted(x, y) != kUnknown ? 1 : 0;
    }
  }
  return with_paint / edge;
}

std::vector<Case> try_paint(const Survey& survey, const Swatches& swatches, const Paint& paint,
                            std::span<const Target> targets) {
  std::vector<Label> by_swatch(swatches.size());
  for (std::size_t i = 0; i < by_swatch.size(); ++i) {
    by_swatch[i] = swatches.has_paint(i, paint) ? kOnTrial : kUnknown;
  }
  std::vector<Case> cases;
  cases.reserve(targets.size());
  std::vector<Target> repainted(targets.begin(), targets.end());
  for (Target& target : repainted) {
    cases.push_back({std::exchange(target.color, kOnTrial), target.shape, paint});
  }

  Lookout lookout(survey, std::move(repainted));
  LabelImage painted;
  double area_on_field = 0;
  double along_edge = 0;
  for (const Sketch& sketch : survey.sketches) {
    survey.paint(sketch, by_swatch, painted);
    for (const Candidate& candidate : lookout.look(sketch, painted)) {
      const Rgb color = lookout.color_of(sketch, candidate);
      const double quality =
          candidate.quality * lookout.crispness(sketch, candidate, painted, swatches, color);
      if (quality > 0) {
        cases[candidate.target].sightings.push_back(
            {sketch.frame->number, candidate.patch.box(), candidate.patch.area(), quality, color});
      }
    }
    if (!survey.field.walls) along_edge += share_of_edge(sketch, painted) / survey.sketches.size();
    area_on_field += lookout.area_on_field(sketch);
  }
  for (Case& found : cases) {
    if (!found.sightings.empty()) judge(survey, swatches, area_on_field, found);
    // What runs along most of the edge is the hall's own floor or wall.
    found.score *= 0.15 + 0.85 * ramp(along_edge, 0.4, 0.15);
  }
  return cases;
}

}  // namespace

std::vector<Case> try_paints(const Survey& survey, const Swatches& swatches,
                             std::span<const Paint> paints, std::span<const Target> targets) {
  std::vector<std::vector<Case>> by_paint(paints.size());
  survey.executor.for_each(static_cast<int>(paints.size()), [&](int i) {
    by_paint[i] = try_paint(survey, swatches, paints[i], targets);
  });
  std::vector<Case> cases;
  for (const std::vector<Case>& some : by_paint) {
    std::ranges::copy_if(some, std::back_inserter(cases),
                         [](const Case& found) { return found.score > 0; });
  }
  return cases;
}

}  // namespace ocellus
