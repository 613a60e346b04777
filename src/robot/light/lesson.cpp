#include "lesson.hpp"

#include <algorithm>

#include "ocellus/calibrate/color_learning.hpp"
#include "ocellus/color/palette_fit.hpp"
#include "ocellus/color/tint.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kLeastSamples = 24;
constexpr int kPlainSightings = 2;

// How far a class may be from where the change of light should have put it, on the disc of tints.
constexpr double kNear = 0.15;
constexpr double kFar = 0.4;

// Samples by label; index 0 is the background.
using Pools = std::vector<std::vector<Rgb>>;

double share_of(const ColorTable& table, std::span<const Rgb> colors, Label label) {
  const auto right = std::ranges::count(colors, label, [&](Rgb color) { return table[color]; });
  return static_cast<double>(right) / static_cast<double>(std::max<std::size_t>(colors.size(), 1));
}

double apart(Rgb a, Rgb b) {
  constexpr double kLightWeight = 0.3;
  return std::hypot(norm(tint_of(a) - tint_of(b)),
                    kLightWeight * (shade_of(a).light - shade_of(b).light));
}

// What calibration's learner makes of the frames, knowing nothing of the old colours.
std::optional<Palette> learn_by_structure(const Lesson& lesson) {
  if (!can_learn_from(lesson.camera.size)) return std::nullopt;
  FrameStore store(false, lesson.field.markers != Markers::kNone);
  for (std::size_t i = 0; i < lesson.evidence.frame_count(); ++i) {
    store.add(to_rgb(lesson.evidence.frame(i)));
  }
  Result<ColorLearning> learning = learn_colors(store, lesson.field, {.view = lesson.camera.view});
  return learning ? std::optional(std::move(learning->lights.front().palette)) : std::nullopt;
}

// Decides which samples to believe. A few frames of play can pass off a hand as the ball or a shirt
// as a goal, so each class must look about as the change of light says that it should.
class Vetting {
 public:
  Vetting(const Lesson& lesson, const Palette& expected, const Palette* found)
      : lesson_(lesson), expected_(expected), found_(found) {}

  [[nodiscard]] Pools gather() const {
    Pools pools(lesson_.field.colors.size() + 1);
    for (const LearnedColor& color : expected_.colors) {
      std::vector<Rgb>& pool = pools[color.label];
      const Evidence::Testimony& testimony = lesson_.evidence.of(color.label);
      admit(testimony.tracked, color, kFar, pool);
      admit(testimony.projected, color, kFar, pool);
      if (const LearnedColor* fresh = found_ != nullptr ? found_->find(color.label) : nullptr) {
        // While the palette in use keeps finding an object, nothing of another colour is that.
        const bool is_other = testimony.sightings >= kPlainSightings &&
                              share_of(expected_.table, fresh->samples, color.label) < 0.15;
        if (!is_other) admit(fresh->samples, color, latitude(color.label), pool);
      }
    }
    if (found_ == nullptr) return pools;
    // What the learner missed of an object is among its background, and must not be unlearned.
    const std::vector<Label> objects = lesson_.field.object_colors();
    std::ranges::copy_if(found_->background, std::back_inserter(pools[kUnknown]), [&](Rgb color) {
      const Label label = expected_.table[color];
      return label == kUnknown ||
             (!pools[label].empty() && std::ranges::count(objects, label) == 0);
    });
    return pools;
  }

  // Nor may it be much more like a class that has not been found elsewhere.
  [[nodiscard]] bool could_be(Rgb color, const LearnedColor& known, double latitude) const {
    const double own = apart(color, known.typical);
    const auto is_likelier = [&](const LearnedColor& other) {
      const bool is_found = found_ != nullptr && found_->find(other.label) != nullptr;
      return !is_found && 1.5 * apart(color, other.typical) < own;
    };
    return own < kNear || (own < latitude && std::ranges::none_of(expected_.colors, is_likelier));
  }

 private:
  // The floor, its lines, its walls and robots' markers are known by their shapes. A ball or a
  // landmark is easily mistaken, unless there must be one in view.
  [[nodiscard]] double latitude(Label label) const {
    const Field& field = lesson_.field;
    const bool is_object = std::ranges::count(field.movables, label, &Movable::color) > 0 ||
                           std::ranges::count(field.landmarks, label, &Landmark::color) > 0;
    const bool is_in_view = std::ranges::count(lesson_.awaited, label) > 0 ||
                            lesson_.evidence.of(label).sightings >= kPlainSightings;
    return is_object && !is_in_view ? kNear : kFar;
  }

  void admit(std::span<const Rgb> samples, const LearnedColor& known, double latitude,
             std::vector<Rgb>& pool) const {
    if (samples.size() < kLeastSamples) return;
    const Rgb typical = median_color(samples);
    if (!could_be(typical, known, latitude)) return;
    std::ranges::copy_if(samples, std::back_inserter(pool),
                         [&](Rgb color) { return apart(color, typical) < kFar; });
  }

  const Lesson& lesson_;
  const Palette& expected_;
  const Palette* found_;  // By structure, if anything was.
};

// Takes every third sample out of the pools.
Pools withhold(Pools& pools) {
  Pools withheld(pools.size());
  for (std::size_t label = 0; label < pools.size(); ++label) {
    std::size_t i = 0;
    std::erase_if(pools[label], [&](Rgb color) {
      const bool out = i++ % 3 == 0;
      if (out) withheld[label].push_back(color);
      return out;
    });
  }
  return withheld;
}

// A moment shows each paint in one place only, so half of the samples remain those of calibration,
// which saw it in many. That also keeps colours from creeping.
std::vector<Rgb> blend(std::span<const Rgb> known, std::span<const Rgb> fresh) {
  constexpr std::size_t kFullSay = 400;
  std::vector<Rgb> blended(known.begin(), known.end());
  const std::size_t count = known.size() / 2 * std::min(fresh.size(), kFullSay) / kFullSay;
  for (std::size_t i = 0; i < count; ++i) {
    blended[i * known.size() / count] = fresh[i * fresh.size() / count];
  }
  return blended;
}

std::shared_ptr<const Palette> bake(std::vector<LearnedColor> colors, std::vector<Rgb> background) {
  Palette palette = fit_palette(std::move(colors), std::move(background), ColorMethod::kAuto, 0);
  palette.learned_in_play = true;
  return std::make_shared<const Palette>(std::move(palette));
}

std::shared_ptr<const Palette> refit(const Palette& expected, const Palette& anchor,
                                     const Pools& fresh) {
  std::vector<LearnedColor> colors;
  for (LearnedColor color : expected.colors) {
    const std::vector<Rgb>& pool = fresh[color.label];
    // A camera's tone curve, or a lamp with a gappy spectrum, moves each paint its own way.
    const LearnedColor* const calibrated = anchor.find(color.label);
    if (calibrated != nullptr && !pool.empty() &&
        share_of(expected.table, pool, color.label) < 0.5) {
      color = Relight(log_of(median_color(pool)) - log_of(calibrated->typical))(*calibrated);
    }
    color.samples = blend(color.samples, pool);
    colors.push_back(std::move(color));
  }
  return bake(std::move(colors), blend(expected.background, fresh[kUnknown]));
}

// The mean share of each class that a table gets right. The background is right as anything but an
// object.
double explained(const ColorTable& table, const Pools& exam, std::span<const Label> objects) {
  double sum = 0;
  int classes = 0;
  for (std::size_t label = 0; label < exam.size(); ++label) {
    if (exam[label].empty()) continue;
    ++classes;
    if (label != kUnknown) {
      sum += share_of(table, exam[label], static_cast<Label>(label));
      continue;
    }
    sum += 1;
    for (const Label object : objects) sum -= share_of(table, exam[label], object);
  }
  return sum / std::max(classes, 1);
}

// The floor that was found must have been lit, not replaced: two more classes must have moved with
// it, or all that the palette has.
std::optional<Palette> expectation_from(const Palette& found, const Lesson& lesson) {
  const Label floor = lesson.field.floor.color;
  if (found.find(floor) == nullptr) return std::nullopt;
  const LogColor shift = shift_between(log_of(lesson.incumbent->find(floor)->typical),
                                       log_of(found.find(floor)->typical));
  if (!could_be_light(shift) || size_of(shift) < 1) return std::nullopt;
  Palette expected = relit(*lesson.incumbent, shift);
  const Vetting vetting(lesson, expected, &found);
  const auto agreeing = std::ranges::count_if(expected.colors, [&](const LearnedColor& known) {
    const LearnedColor* const fresh = found.find(known.label);
    return fresh != nullptr && vetting.could_be(fresh->typical, known, kFar);
  });
  if (agreeing < std::clamp<std::ptrdiff_t>(std::ssize(expected.colors), 2, 3)) return std::nullopt;
  return expected;
}

// Whether a landmark that the pose put in plain view is not seen there.
bool misses_a_landmark(const ColorTable& table, const Lesson& lesson) {
  constexpr std::size_t kPlainView = 200;
  return std::ranges::any_of(lesson.incumbent->colors, [&](const LearnedColor& color) {
    const std::vector<Rgb>& projected = lesson.evidence.of(color.label).projected;
    return projected.size() >= kPlainView && share_of(table, projected, color.label) < 0.1;
  });
}

}  // namespace

LessonResult learn(const Lesson& lesson) {
  constexpr double kClearlyBetter = 0.05;
  constexpr double kSound = 0.6;
  using Best = LessonResult::Best;

  if (lesson.kind == Lesson::Kind::kRefit) {
    const Palette& guess = *lesson.incumbent;
    return {Best::kNew, bake(guess.colors, guess.background)};
  }
  const bool cold = lesson.kind == Lesson::Kind::kCold;
  std::optional<Palette> found = learn_by_structure(lesson);
  std::optional<Palette> guessed;
  if (cold) {
    guessed = found ? expectation_from(*found, lesson) : std::nullopt;
    if (!guessed) return {};
  }
  const Palette& expected = guessed ? *guessed : *lesson.incumbent;
  // If the learner took something else for the floor, all that it built on that is wrong too.
  if (const Label floor = lesson.field.floor.color;
      found && (found->find(floor) == nullptr ||
                share_of(expected.table, found->find(floor)->samples, floor) < 0.5)) {
    found.reset();
  }
  Pools fresh = Vetting(lesson, expected, found ? &*found : nullptr).gather();
  const Pools exam = withhold(fresh);
  if (std::ranges::all_of(exam, &std::vector<Rgb>::empty)) return {.is_sound = !cold};

  const std::shared_ptr<const Palette> palette = refit(expected, *lesson.anchor, fresh);
  const std::vector<Label> objects = lesson.field.object_colors();
  LessonResult result;
  const Palette* best = lesson.incumbent.get();
  const auto score = [&](const Palette& of) { return explained(of.table, exam, objects); };
  if (score(*palette) > score(*best)) {
    best = palette.get();
    result = {Best::kNew, palette};
  }
  if (lesson.former && score(*lesson.former) > score(*best) + kClearlyBetter) {
    best = lesson.former.get();
    result = {Best::kFormer};
  }
  result.is_sound = score(*best) > kSound && !misses_a_landmark(best->table, lesson);
  return result;
}

}  // namespace ocellus
