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
constexpr double kMarkerWorth = 8;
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

// What the colours alone suggest of pixels that made no line or ball.
struct Suspicions {
  // Two balls that touch are not round, but have the ball's colour at its purest. Hands and cables
  // are duller.
  std::vector<Label> ball;
  std::vector<bool> line;

  Suspicions(const Survey& survey, const Swatches& swatches)
      : ball(swatches.size()), line(swatches.size()) {
    for (std::size_t i = 0; i < swatches.size(); ++i) line[i] = swatches.from_ground(i) < 0.08F;
    for (const Movable& movable : survey.field.movables) {
      if (!survey.typical[movable.color] || movable.color == survey.line()) continue;
      const Paint paint(swatches.balance()(*survey.typical[movable.color]));
      for (std::size_t i = 0; i < swatches.size(); ++i) {
        const Shade shade = swatches.shade(i);
        if (paint.distance(shade) < 1 && shade.saturation() >= paint.typical().saturation()) {
          ball[i] = movable.color;
        }
      }
    }
  }

  // The ball whose colour lies on both sides of a pixel, as it does of a highlight.
  [[nodiscard]] Label ball_around(const Sketch& sketch, int x, int y) const {
    const auto meets = [&](int dx, int dy) {
      constexpr int kReach = 9;
      for (int step = 1;
           step <= kReach && sketch.swatch.size().contains(x + step * dx, y + step * dy);
           step += 2) {
        if (const Label label = ball[sketch.swatch(x + step * dx, y + step * dy)];
            label != kUnknown) {
          return label;
        }
      }
      return kUnknown;
    };
    for (const auto& [dx, dy] : {std::pair{1, 0}, std::pair{0, 1}}) {
      if (const Label label = meets(dx, dy); label != kUnknown && label == meets(-dx, -dy)) {
        return label;
      }
    }
    return kUnknown;
  }
};

bool beside_line(const Survey& survey, const Sketch& sketch, int x, int y) {
  return survey.line() != survey.floor() && std::ranges::any_of(kNeighbours, [&](const auto& step) {
           return survey.size.contains(x + step[0], y + step[1]) &&
                  sketch.labels(x + step[0], y + step[1]) == survey.line();
         });
}

enum class Zone { kFloor, kEdge, kOutside };

// The class that a pixel is a sample of: `kUnknown` for the background, `kDoubtful` for nothing.
Label teaches(const Survey& survey, const Sketch& sketch, const Suspicions& suspicions, int x,
              int y, Zone zone) {
  const Label label = sketch.labels(x, y);
  const std::uint32_t swatch = sketch.swatch(x, y);
  if (survey.hidden(x, y) != 0 || sketch.spotted(x, y) != 0) return kDoubtful;
  if (label == kLikeLine) {
    return zone == Zone::kFloor && suspicions.line[swatch] ? survey.line() : kDoubtful;
  }
  if (label == survey.floor()) {
    return zone == Zone::kFloor && !beside_line(survey, sketch, x, y) ? label : kDoubtful;
  }
  if (label != kUnknown) {
    return label == survey.wall() && zone == Zone::kOutside ? kDoubtful : label;
  }
  if (suspicions.ball[swatch] != kUnknown || beside_line(survey, sketch, x, y)) return kDoubtful;
  return zone == Zone::kFloor ? suspicions.ball_around(sketch, x, y) : kUnknown;
}

Tally sort_pixels(const Survey& survey, const Sketch& sketch, const Suspicions& suspicions,
                  Random& random) {
  Tally tally{Pools(survey.typical.size()), std::vector<double>(survey.typical.size())};
  if (sketch.outline.empty()) return tally;
  for (int y = 0; y < survey.size.height; ++y) {
    const auto [floor_begin, floor_end] = sketch.outline.row_span(y, 0);
    const auto [begin, end] = sketch.outline.row_span(y, 1.5 * sketch.outline.tolerance());
    for (int x = 0; x < survey.size.width; ++x) {
      Zone zone = x >= begin && x < end ? Zone::kEdge : Zone::kOutside;
      if (x >= floor_begin && x < floor_end) zone = Zone::kFloor;
      const Label label = teaches(survey, sketch, suspicions, x, y, zone);
      if (label == kDoubtful ||
          (label == kUnknown && zone == Zone::kOutside && random.below(kOutsideRarity) != 0)) {
        continue;
      }
      tally.pools[label].push_back(sketch.frame->sharp(x, y));
    }
  }
  std::ranges::transform(tally.pools, tally.pixels.begin(), std::ranges::size);
  for (const NamedSpot& spot : sketch.spots) {
    std::ranges::copy(spot.samples, std::back_inserter(tally.pools[spot.label]));
    tally.pixels[spot.label] += spot.area;
  }
  for (std::vector<Rgb>& pool : tally.pools) {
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
    total += std::max<double>(tally.pixels[label], tally.pools[label].size());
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
  const Suspicions suspicions(survey, swatches);
  std::vector<Tally> tallies(survey.sketches.size());
  survey.for_each_sketch([&](const Sketch& sketch, int index) {
    Random random(seed + index);
    tallies[index] = sort_pixels(survey, sketch, suspicions, random);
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
      worth = survey.shows_markers() ? kMarkerWorth : kLandmarkWorth;
      if (std::ranges::count(survey.field.movables, label, &Movable::color) > 0) worth = kBallWorth;
    }
    double say = worth * pixels(label);
    // How few pixels the markers have is an accident of the frames, and no reason to lose them.
    if (survey.shows_markers() && survey.line() != survey.floor() &&
        std::ranges::count(objects, label) > 0) {
      say = std::max(say, kLineWorth * pixels(survey.line()));
    }
    samples.colors.push_back({.label = static_cast<Label>(label),
                              .samples = draw(tallies, label, kClassSamples, random),
                              .weight = say / std::max(pixels(kUnknown), 1.0)});
  }
  return samples;
}

}  // namespace ocellus
