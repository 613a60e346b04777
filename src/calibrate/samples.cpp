#include <algorithm>
#include <cmath>

#include "ocellus/core/random.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kClassSamples = 4000;
constexpr std::size_t kBackgroundSamples = 12000;

// Where colours overlap, each class has a say in proportion to its pixels and to the harm of
// losing one. A stray pixel of an object's colour does little harm, since it makes no object.
constexpr double kBallWorth = 6;
constexpr double kLandmarkWorth = 1;
constexpr double kLineWorth = 2;
// What lies outside the field is masked whatever its colour.
constexpr std::size_t kOutsideRarity = 4;

// One frame's pixels, by label; index 0 is the background.
using Pools = std::vector<std::vector<Rgb>>;

struct Tally {
  Pools pools;
  std::vector<double> pixels;
};

// Colours that must not teach the background even where they made no ball: two balls that touch
// are not round. Hands and cables are duller, and do teach it.
std::vector<bool> suspect_swatches(const Survey& survey, const Swatches& swatches) {
  std::vector<bool> suspect(survey.swatches.size());
  for (const Movable& ball : survey.field.movables) {
    if (!survey.typical[ball.color]) continue;
    const Paint paint(swatches.balance()(*survey.typical[ball.color]));
    for (std::size_t i = 0; i < suspect.size(); ++i) {
      const Shade shade = swatches.shade(i);
      if (paint.distance(shade) < 1 && shade.saturation() >= paint.typical().saturation())
        suspect[i] = true;
    }
  }
  return suspect;
}

Tally sort_pixels(const Survey& survey, const Sketch& sketch, const std::vector<bool>& suspect,
                  Random& random) {
  Tally tally{Pools(survey.typical.size()), std::vector<double>(survey.typical.size())};
  if (sketch.outline.empty()) return tally;
  const auto beside_line = [&](int x, int y) {
    return survey.line() != survey.floor() && x > 0 && y > 0 && x + 1 < survey.size.width &&
           y + 1 < survey.size.height &&
           (sketch.labels(x - 1, y) == survey.line() || sketch.labels(x + 1, y) == survey.line() ||
            sketch.labels(x, y - 1) == survey.line() || sketch.labels(x, y + 1) == survey.line());
  };
  // The highlight between them is theirs too.
  const auto amid_suspects = [&](int x, int y) {
    const auto meets = [&](int dx, int dy) {
      constexpr int kReach = 8;
      for (int step = 0; step <= kReach && survey.size.contains(x + step * dx, y + step * dy);
           step += 2) {
        if (suspect[sketch.swatch(x + step * dx, y + step * dy)]) return true;
      }
      return false;
    };
    return (meets(1, 0) && meets(-1, 0)) || (meets(0, 1) && meets(0, -1));
  };
  for (int y = 0; y < survey.size.height; ++y) {
    const auto [floor_begin, floor_end] = sketch.outline.row_span(y, 0);
    const auto [begin, end] = sketch.outline.row_span(y, 1.5 * sketch.outline.tolerance());
    for (int x = 0; x < survey.size.width; ++x) {
      Label label = sketch.labels(x, y);
      if (label == kDoubtful || label == kLikeLine || survey.hidden(x, y) != 0) continue;
      if (label != kUnknown && label == survey.wall() && (x < begin || x >= end)) continue;
      if (label == survey.floor() && (x < floor_begin || x >= floor_end)) continue;
      if ((label == kUnknown || label == survey.floor()) && beside_line(x, y)) continue;
      if (label == kUnknown && (x < begin || x >= end) && random.below(kOutsideRarity) != 0)
        continue;
      if (label == kUnknown && amid_suspects(x, y)) continue;
      tally.pools[label].push_back(sketch.frame->sharp(x, y));
    }
  }
  for (std::size_t label = 0; label < tally.pools.size(); ++label) {
    std::vector<Rgb>& pool = tally.pools[label];
    tally.pixels[label] = pool.size();
    std::vector<Rgb> kept(std::min(pool.size(), kBackgroundSamples));
    for (std::size_t i = 0; i < kept.size(); ++i) {
      std::swap(pool[i], pool[i + random.below(pool.size() - i)]);
      kept[i] = pool[i];
    }
    pool = std::move(kept);
  }
  return tally;
}

// Frames count by the root of their pixels, or one near ball would drown all the distant ones.
std::vector<Rgb> draw(std::span<const Tally> tallies, Label label, std::size_t most,
                      Random& random) {
  double total = 0;
  double total_say = 0;
  for (const Tally& tally : tallies) {
    total += tally.pixels[label];
    total_say += std::sqrt(tally.pixels[label]);
  }
  std::vector<Rgb> samples;
  for (const Tally& tally : tallies) {
    const std::vector<Rgb>& pool = tally.pools[label];
    if (pool.empty()) continue;
    const double count = std::min<double>(total, most) * std::sqrt(tally.pixels[label]) / total_say;
    for (std::size_t i = 0; i < count; ++i) samples.push_back(pool[i % pool.size()]);
  }
  random.shuffle(std::span(samples));
  return samples;
}

}  // namespace

Samples draw_samples(Survey& survey, const Swatches& swatches, std::uint64_t seed) {
  const std::vector<bool> suspect = suspect_swatches(survey, swatches);
  std::vector<Tally> tallies(survey.sketches.size());
  survey.for_each_sketch([&](const Sketch& sketch, int index) {
    Random random(seed + index);
    tallies[index] = sort_pixels(survey, sketch, suspect, random);
  });
  const auto pixels = [&](Label label) {
    double sum = 0;
    for (const Tally& tally : tallies) sum += tally.pixels[label];
    return sum;
  };

  Random random(seed);
  Samples samples{{}, draw(tallies, kUnknown, kBackgroundSamples, random)};
  const std::vector<Label> objects = survey.field.object_colors();
  for (std::size_t label = 1; label < survey.typical.size(); ++label) {
    if (pixels(label) == 0) continue;
    double worth = label == survey.line() && label != survey.floor() ? kLineWorth : 1;
    if (std::ranges::count(objects, label) > 0) {
      worth = std::ranges::count(survey.field.movables, label, &Movable::color) > 0
                  ? kBallWorth
                  : kLandmarkWorth;
    }
    samples.colors.push_back({.label = static_cast<Label>(label),
                              .samples = draw(tallies, label, kClassSamples, random),
                              .weight = worth * pixels(label) / std::max(pixels(kUnknown), 1.0)});
  }
  return samples;
}

}  // namespace ocellus
