#include "lessons.hpp"

#include <algorithm>

#include "likeness.hpp"
#include "ocellus/color/palette_fit.hpp"
#include "sights.hpp"

namespace ocellus::tour {
namespace {

constexpr int kConvincing = 3;  // Frames, for a colour or against it.
constexpr std::size_t kMostSwatches = 60;
constexpr std::size_t kClassSamples = 3000;
constexpr std::size_t kBackgroundSamples = 8000;

// Where colours overlap, a class's say grows with the fourth root of its pixels. In proportion to
// them, the floor would swallow a small landmark. The background counts for little, as a pose masks
// it.
double weight_of(double cells, double background_cells) {
  constexpr double kAgainstBackground = 20;
  return kAgainstBackground * std::pow(cells / std::max(background_cells, cells), 0.25);
}

}  // namespace

Lessons::Lessons(const Field& field, const TourOptions& options)
    : floor_(field.floor.color),
      options_(options),
      random_(options.seed),
      lessons_(field.colors.size() + 1) {}

bool Lessons::is_confirmed(Label color) const {
  const Lesson& lesson = lessons_[color];
  return lesson.confirmations >= kConvincing + lesson.refutations ||
         lesson.confirmations >= 3 * kConvincing;
}

ColorSet Lessons::confirmed() const {
  ColorSet colors;
  for (std::size_t label = 1; label < lessons_.size(); ++label) colors[label] = is_confirmed(label);
  return colors;
}

int Lessons::best_look(Label color, int side) const {
  const auto album = lessons_[color].sides.find(side);
  return album == lessons_[color].sides.end() ? 0 : album->second.largest;
}

void Lessons::add(Lesson& lesson, Swatch swatch) {
  Album& album = lesson.sides[swatch.side];
  lesson.cells += swatch.cells;
  album.largest = std::max(album.largest, swatch.cells);
  const std::size_t slot = random_.below(++album.seen);
  if (album.swatches.size() < kMostSwatches) {
    album.swatches.push_back(std::move(swatch));
  } else if (slot < kMostSwatches) {
    album.swatches[slot] = std::move(swatch);
  }
}

// A swatch that the table fails on is either the same paint in other light, and worth learning, or
// shows that what was learned is something else.
void Lessons::check(Lesson& lesson, Swatch swatch) {
  constexpr double kRecognised = 0.7;
  const Likeness likeness(swatch.typical);
  const bool same_paint = std::ranges::any_of(lesson.sides, [&](const auto& side) {
    return std::ranges::any_of(side.second.swatches, [&](const Swatch& earlier) {
      return likeness.distance(earlier.typical) < Likeness::kSamePaint;
    });
  });
  const bool counts = swatch.stands_out && swatch.cells >= kLeastCells;
  if (!same_paint) {
    lesson.refutations += counts ? 1 : 0;
    if (lesson.refutations >= kConvincing && lesson.refutations > lesson.confirmations) {
      lesson = {.undone = lesson.undone + 1};
      has_news_ = true;
    }
    return;
  }
  if (palette_.find(swatch.color) != nullptr) {
    const auto right = std::ranges::count_if(
        swatch.pixels, [&](Rgb color) { return palette_.table[color] == swatch.color; });
    const bool recognised = static_cast<double>(right) >= kRecognised * swatch.pixels.size();
    lesson.confirmations += recognised && counts ? 1 : 0;
    is_stale_ = is_stale_ || (!recognised && counts);
  }
  add(lesson, std::move(swatch));
}

// The floor's colour changes from place to place too, but not by so much from frame to frame.
void Lessons::watch_light(const Swatch& floor) {
  constexpr float kAtAStroke = 3.5F;
  const bool strange = usual_floor_ && is_confirmed(floor_) &&
                       Likeness(*usual_floor_).distance(floor.typical) > kAtAStroke;
  strange_floors_ = strange ? strange_floors_ + 1 : 0;
  if (!strange) usual_floor_ = floor.typical;
}

bool Lessons::light_has_changed() const { return strange_floors_ >= 2 * kConvincing; }

void Lessons::study(std::vector<Swatch> swatches) {
  const auto floor = std::ranges::find(swatches, floor_, &Swatch::color);
  if (floor != swatches.end()) watch_light(*floor);
  if (strange_floors_ > 0) return;
  for (Swatch& swatch : swatches) {
    Lesson& lesson = lessons_[swatch.color];
    if (swatch.color == kUnknown) {
      add(lesson, std::move(swatch));
    } else if (!lesson.sides.empty()) {
      check(lesson, std::move(swatch));
    } else if (swatch.stands_out && swatch.cells >= kLeastCells) {
      has_news_ = true;
      add(lesson, std::move(swatch));
    }
  }
}

Palette Lessons::fit(ColorSet colors) const {
  // Each side has the same say, however little of it was seen, and a swatch the root of its size.
  const auto draw = [](const Lesson& lesson, std::size_t total) {
    std::vector<Rgb> samples;
    for (const auto& [side, album] : lesson.sides) {
      double all = 0;
      for (const Swatch& swatch : album.swatches) all += std::sqrt(swatch.cells);
      for (const Swatch& swatch : album.swatches) {
        const auto count = static_cast<std::size_t>(
            std::sqrt(swatch.cells) / all * total / lesson.sides.size() + 1);
        for (std::size_t i = 0; i < count; ++i) {
          samples.push_back(swatch.pixels[i * swatch.pixels.size() / count]);
        }
      }
    }
    Random(total).shuffle(std::span(samples));
    return samples;
  };
  std::vector<LearnedColor> learned;
  for (std::size_t label = 1; label < lessons_.size(); ++label) {
    const Lesson& lesson = lessons_[label];
    if (!colors[label] || lesson.sides.empty()) continue;
    learned.push_back({.label = static_cast<Label>(label),
                       .samples = draw(lesson, kClassSamples),
                       .weight = weight_of(lesson.cells, lessons_[kUnknown].cells)});
  }
  return fit_palette(std::move(learned), draw(lessons_[kUnknown], kBackgroundSamples),
                     options_.color_method, options_.seed, *options_.executor);
}

Mixups Lessons::mixups(const ColorTable& table) const {
  Mixups mixups(static_cast<int>(lessons_.size()));
  for (int label = 1; label < std::ssize(lessons_); ++label) {
    for (const auto& [side, album] : lessons_[label].sides) {
      for (const Swatch& swatch : album.swatches) {
        const Likeness likeness(swatch.typical);
        const double each = 1.0 * swatch.cells * album.seen /
                            static_cast<double>(album.swatches.size() * swatch.pixels.size());
        for (const Rgb color : swatch.pixels) {
          if (likeness.matches(color)) mixups.add(label, table[color], each);
        }
      }
    }
  }
  return mixups;
}

Palette Lessons::final_palette() const {
  constexpr int kMostRounds = 4;
  constexpr double kGoodEnough = 0.97;
  constexpr double kStep = 3;
  Palette tried = fit(confirmed());
  Palette best;
  double best_share = -1;
  for (int round = 0; round < kMostRounds && !tried.colors.empty(); ++round) {
    const Mixups mixed = mixups(tried.table);
    const auto share_of = [&](const LearnedColor& color) {
      return std::min(mixed.recall(color.label), mixed.precision(color.label));
    };
    LearnedColor& worst = *std::ranges::min_element(tried.colors, {}, share_of);
    if (share_of(worst) > best_share) {
      best = tried;
      best_share = share_of(worst);
    }
    if (best_share > kGoodEnough || round + 1 == kMostRounds) break;
    worst.weight *= mixed.recall(worst.label) < mixed.precision(worst.label) ? kStep : 1 / kStep;
    tried = fit_palette(std::move(tried.colors), std::move(tried.background), options_.color_method,
                        options_.seed, *options_.executor);
  }
  return best;
}

void Lessons::refit() {
  palette_ = fit(ColorSet().set());
  has_news_ = false;
  is_stale_ = false;
}

}  // namespace ocellus::tour
