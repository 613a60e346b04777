#include <algorithm>
#include <cmath>

#include "ocellus/core/ramp.hpp"
#include "stages.hpp"
#include "trial.hpp"

namespace ocellus {
namespace {

// Everything on the floor or at its edge that is not plainly floor, line or wall.
std::vector<Paint> first_guesses(const Survey& survey, const Swatches& swatches,
                                 std::span<const Target> targets) {
  constexpr int kMost = 100;
  constexpr float kDistinct = 0.14F;
  std::vector<WeightedShade> colors(swatches.size());
  for (std::size_t i = 0; i < colors.size(); ++i) colors[i] = {swatches.shade(i), 0};
  for (const Sketch& sketch : survey.sketches) {
    for_each_within(sketch.outline, survey.size, 1.5 * sketch.outline.tolerance(), 1,
                    [&](int x, int y) {
                      const std::size_t swatch = sketch.swatch(x, y);
                      if (sketch.labels(x, y) != survey.floor() && survey.hidden(x, y) == 0 &&
                          swatches.from_ground(swatch) > kDistinct) {
                        ++colors[swatch].weight;
                      }
                    });
  }
  // A distant ball is only a few pixels, so likely colours go before common ones.
  const auto promise = [&](const Paint& paint) {
    double fit = 0;
    for (const Target& target : targets) {
      fit = std::max(
          fit, survey.expected[target.color].fit_as_object(paint.typical(), swatches.balance()));
    }
    return fit * std::min(swatches.from_ground(paint.typical()), 0.5F);
  };
  std::vector<Paint> paints = commonest_paints(colors, 10 * kMost, 0.5F, 2);
  std::erase_if(paints, [&](const Paint& paint) { return promise(paint) < 0.015; });
  std::ranges::stable_sort(paints, std::greater(), promise);
  if (paints.size() > kMost) paints.erase(paints.begin() + kMost, paints.end());
  return paints;
}

// Every case, strongest first.
std::vector<Case> hear_cases(const Survey& survey, const Swatches& swatches,
                             std::span<const Target> targets) {
  std::vector<Case> cases =
      try_paints(survey, swatches, first_guesses(survey, swatches, targets), targets);
  std::ranges::stable_sort(cases, std::greater(), &Case::score);

  // A guess that caught part of an object knows its colour, which makes a better guess.
  constexpr int kSecondTries = 3;
  std::vector<Paint> better;
  std::vector<int> tries(survey.typical.size());
  for (const Case& found : cases) {
    if (++tries[found.color] <= kSecondTries) {
      better.emplace_back(swatches.balance()(found.typical));
    }
  }
  std::ranges::move(try_paints(survey, swatches, better, targets), std::back_inserter(cases));
  std::ranges::stable_sort(cases, std::greater(), &Case::score);
  return cases;
}

// Whether most of what a case saw lies within what another saw.
bool is_part_of(const Case& found, const Case& whole) {
  const auto lies_within = [&](const Glimpse& sighting) {
    return std::ranges::any_of(whole.sightings, [&](const Glimpse& other) {
      const Vec2 offset = sighting.box.centre() - other.box.centre();
      return sighting.frame == other.frame && 2 * std::abs(offset.x) <= other.box.width() + 2 &&
             2 * std::abs(offset.y) <= other.box.height() + 2;
    });
  };
  return 2 * std::ranges::count_if(found.sightings, lies_within) >= std::ssize(found.sightings);
}

// Whether a case is only another reading of one that is settled.
bool same_paint(const Case& found, const Case& settled, const Balance& balance) {
  const float distance = Paint(balance(settled.typical)).distance(balance(found.typical));
  // It takes strong evidence to believe in two paints that are nearly one.
  return distance < 0.9 - 0.75 * ramp(found.score, 0.5, 1.1) ||
         (distance < 1.6F && is_part_of(found, settled));
}

// Of the readings of one thing that are about as good, the one that takes in most of it.
const Case& fullest(const Case& best, std::span<const Case> cases, const Balance& balance) {
  const auto worth = [&](const Case& other) {
    if (other.color != best.color || other.score < 0.8 * best.score ||
        !same_paint(other, best, balance)) {
      return 0.0;
    }
    double area = 0;
    for (const Glimpse& sighting : other.sightings) area += sighting.area;
    return other.score * std::cbrt(area);
  };
  return *std::ranges::max_element(cases, {}, worth);
}

// The strongest case is settled first, and its colour is then no other class's.
std::vector<const Case*> settle(std::span<const Case> cases, double least_score,
                                const Balance& balance, std::vector<std::array<Label, 2>>& alike) {
  constexpr double kStrongScore = 0.6;
  std::vector<const Case*> settled;
  for (const Case& found : cases) {
    if (found.score < least_score) break;
    if (std::ranges::count(settled, found.color, &Case::color) > 0) continue;
    const auto owner = std::ranges::find_if(
        settled, [&](const Case* other) { return same_paint(found, *other, balance); });
    if (owner == settled.end()) {
      settled.push_back(&fullest(found, cases, balance));
    } else if (found.score > kStrongScore &&
               (found.shape == (*owner)->shape || !is_part_of(found, **owner))) {
      alike.push_back({found.color, (*owner)->color});
    }
  }
  return settled;
}

}  // namespace

void find_objects(Survey& survey, const Swatches& swatches) {
  std::vector<Target> targets = targets_of(survey.field, survey.view);
  const std::vector<Label> own_colors = survey.field.object_colors();
  std::erase_if(targets, [&](const Target& target) {
    return survey.is_left_to_spots(target) || std::ranges::count(own_colors, target.color) == 0;
  });
  if (targets.empty()) return;

  const std::vector<Case> cases = hear_cases(survey, swatches, targets);
  std::vector<Label> by_swatch(swatches.size());
  std::vector<float> nearest(swatches.size(), 2);
  // Every further frame gives clutter another chance to look like something.
  const double least_score = 0.12 + 0.028 * std::log2(survey.sketches.size());
  for (const Case* found : settle(cases, least_score, swatches.balance(), survey.lost_to)) {
    survey.typical[found->color] = found->typical;
    const Paint paint(swatches.balance()(found->typical));
    for (std::size_t i = 0; i < swatches.size(); ++i) {
      const float distance = paint.distance(swatches.shade(i));
      if (distance < nearest[i] && swatches.has_paint(i, found->paint)) {
        nearest[i] = distance;
        by_swatch[i] = found->color;
      }
    }
  }
  survey.for_each_sketch(
      [&](Sketch& sketch, int) { label_objects(survey, swatches, by_swatch, sketch); });
}

}  // namespace ocellus
