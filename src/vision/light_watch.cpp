#include "ocellus/vision/light_watch.hpp"

#include <utility>

#include "floor_guess.hpp"
#include "frame_shift.hpp"

namespace ocellus {
namespace {

using Kind = LightReading::Kind;

// Some of what is not floor has its colour, so a smaller share of the probes is no sign of it.
constexpr float kLeastShare = 0.08F;
// Half a step is looked into, as the light may have changed while a frame was being taken.
constexpr float kHalfStep = 0.52F;
constexpr float kPlainStep = 2.5F;  // In least steps. It needs no second witness.
// Stray light keeps the whole frame from shifting as far as the floor.
constexpr float kHeldBack = 1.2F;
constexpr int kBetweenReadings = 7;  // Frames. No flicker that beats quickly keeps in step with it.

// Sums what the table gives a class, and has the tint of `usual`. A table is generous, and takes in
// the blurred edges of lines, a few of which would tint the mean as much as another lamp does.
template <class Table>
ColorSum sum_class(std::span<const Rgb> colors, const Table& table, Label label, Rgb usual) {
  ColorSum sum;
  for (const Rgb color : colors) {
    sum.add_if(has_tint_of(color, usual) && table[color] == label, color);
  }
  return sum;
}

// Whether the floor has made a step in brightness, and the whole frame at least half of it.
bool is_brighter(float whole, float floor, float least) {
  return std::abs(floor) > least && whole / floor > 0.5F;
}

// The same for its tint.
bool is_tinted(LogColor whole, LogColor floor, float least) {
  if (LeastStep::own_cast(floor) < least) return false;
  // The difference of two tints is less than the greater only if they point the same way.
  return whole.cast() > 0.6F * least &&
         (whole - floor).cast() < 0.85F * std::max(whole.cast(), floor.cast());
}

// Whatever covers the lens is far out of focus.
bool has_edges(const ImageView& frame) {
  constexpr int kTracks = 8;
  constexpr int kSteps = 60;
  constexpr int kEdge = 50;
  int edges = 0;
  for (int i = 0; i < kTracks; ++i) {
    const int x = frame.size.width * (2 * i + 1) / (2 * kTracks);
    Rgb above = rgb_at(frame, x, 0);
    for (int j = 1; j < kSteps; ++j) {
      const Rgb below = rgb_at(frame, x, frame.size.height * j / kSteps);
      if (distance(std::exchange(above, below), below) > kEdge) ++edges;
    }
  }
  return edges >= kTracks;
}

}  // namespace

LightWatch::LightWatch(const Field& field, Size frame, const Mask& hidden, View view)
    : field_(field),
      hidden_(hidden),
      steps_(view),
      probes_(frame, hidden, view),
      before_(probes_.few()),
      now_(probes_.few()),
      all_(probes_.size()) {}

LightReading LightWatch::update(const ImageView& frame, const Palette& palette, float unrest) {
  std::swap(before_, now_);
  probes_.read(frame, now_);
  if (std::exchange(is_first_, false)) {
    floor_ = log_of(palette.find(field_.floor.color)->typical);
    return read_floor(frame, palette);
  }
  compare_with_last_frame(palette);
  upheaval_ = upheaval_ || stirs_.is_upheaval();
  if (suspicion_) return follow(*suspicion_, frame, palette, unrest);
  return --frames_to_reading_ <= 0 || upheaval_ ? read_floor(frame, palette) : LightReading{};
}

void LightWatch::compare_with_last_frame(const Palette& palette) {
  const RoughChange change = rough_change(before_, now_);
  const float roughly = steps_.in(change.shift);
  stirs_.add(roughly, change.turmoil);
  // A rough shift understates a large one, so beyond a whole step it need not stand out.
  const bool stands_out = stirs_.is_continuous() && roughly > kHalfStep &&
                          (suspicion_ || roughly > std::min(1.1F, 2.2F * stirs_.usual_shift()));
  const std::optional<LogColor> shift = stands_out ? agreed_shift(before_, now_) : std::nullopt;
  if (shift && steps_.in(*shift) > kHalfStep) add_to_suspicion(*shift, palette);
  sweep_ = sweep_ + shift.value_or(change.shift);
}

void LightWatch::add_to_suspicion(LogColor shift, const Palette& palette) {
  // Beside a much sharper shift, one is merely the robot's motion.
  const float sharpness = steps_.in(shift);
  if (suspicion_ && sharpness < std::min(1.2F, suspicion_->sharpest / 3)) return;
  const Suspicion was =
      suspicion_ && sharpness < 2 * suspicion_->sharpest ? *suspicion_ : Suspicion{};
  const auto floor_in = [&](std::span<const Rgb> colors, LogColor moved) {
    return sum_class(colors, RelitTable(palette.table, moved), field_.floor.color,
                     color_of(floor_ + moved));
  };
  const ColorSum from = floor_in(before_, was.shift);
  const ColorSum to = floor_in(now_, was.shift + shift);
  const bool has_floor = std::min(from.count, to.count) > kLeastShare * now_.size();
  const LogColor on_floor = has_floor ? shift_between(from.mean(), to.mean()) : shift;
  suspicion_ = {was.shift + shift, was.floor_brightening + on_floor.brightness(),
                std::max(was.sharpest, sharpness), was.frames};
}

LightReading LightWatch::follow(Suspicion& suspicion, const ImageView& frame,
                                const Palette& palette, float unrest) {
  probes_.read(frame, all_);
  suspicion.floor += sum_class(all_, RelitTable(palette.table, suspicion.shift), field_.floor.color,
                               color_of(floor_ + suspicion.shift));
  ++suspicion.floor_frames;
  if (++suspicion.frames < kPersistence) return {};

  const Suspicion ripe = *std::exchange(suspicion_, std::nullopt);
  // When something leaves the view, the floor behind it has the colour that it had.
  const int unshifted = sum_class(all_, palette.table, field_.floor.color, color_of(floor_)).count;
  const int twice_shifted = 2 * ripe.floor.count / ripe.floor_frames;
  const bool is_back = unshifted - twice_shifted > kLeastShare * all_.size();
  const LightReading step = is_back ? LightReading{} : judge(ripe, unrest);
  if (step.kind == Kind::kStep) {
    floor_ = step.floor.value_or(floor_ + ripe.shift);
    sweep_ = {};
    upheaval_ = false;
  }
  return step;
}

LightReading LightWatch::judge(const Suspicion& suspicion, float unrest) const {
  // A turn through a shadow is spread over frames, as a step is not.
  constexpr float kSudden = 3.4F;
  const LogColor whole = suspicion.shift;
  if (suspicion.sharpest < std::max(0.9F, kSudden * stirs_.usual_shift()) || !could_be_light(whole))
    return {};

  LightReading step{.kind = Kind::kStep, .shift = whole};
  step.floor_share =
      static_cast<float>(suspicion.floor.count) / (suspicion.floor_frames * all_.size() + 1);
  if (step.floor_share > kLeastShare) step.floor = suspicion.floor.mean();
  const float least_brighter = steps_.brightness + unrest;
  if (!step.floor || floorless_ > 0) {
    const bool is_step =
        std::abs(whole.brightness()) > least_brighter || whole.cast() > 2 * steps_.cast;
    return is_step ? step : LightReading{};
  }
  // Lights are known by their floors. Its tint is best judged over several frames, and its
  // brightness, which changes from place to place, between two. Of three measures of that, the
  // middle one is taken.
  const LogColor floors = shift_between(floor_, *step.floor);
  const auto [low, high] = std::minmax({floors.brightness(), kHeldBack * whole.brightness()});
  const float brightening = std::clamp(suspicion.floor_brightening, low, high);
  const float more = brightening - floors.brightness();
  step.shift = *step.floor - floor_ + LogColor{more, more, more};
  const bool is_step = std::min(suspicion.sharpest, steps_.in(whole, unrest)) > kPlainStep ||
                       is_tinted(whole, floors, steps_.cast) ||
                       is_brighter(whole.brightness(), brightening, least_brighter);
  return is_step ? step : LightReading{};
}

LightReading LightWatch::read_floor(const ImageView& frame, const Palette& palette) {
  frames_to_reading_ = kBetweenReadings;
  probes_.read(frame, all_);
  const Label label = field_.floor.color;
  const Rgb usual = floorless_ > 0 ? palette.find(label)->typical : color_of(floor_);
  const ColorSum floor = sum_class(all_, palette.table, label, usual);
  const float share = static_cast<float>(floor.count) / static_cast<float>(all_.size() + 1);
  if (std::exchange(upheaval_, false) && floorless_ == 0 && share_ > 2 * kLeastShare) {
    went_at_once_ = true;
    share_before_ = share_;
  }
  // Glare on a floor can keep its old colour, so for a while after an upheaval more must be left.
  constexpr int kDoubtful = 13;  // Readings.
  const float expected = floorless_ < kDoubtful ? 0.4F * share_before_ : 0;
  if (share <= std::max(kLeastShare, expected)) return search(frame, palette);
  floor_ = floor.mean();
  share_ = share;
  share_before_ = 0;
  floorless_ = guesses_ = 0;
  went_at_once_ = false;
  return {.floor = floor_, .floor_share = share, .sweep = std::exchange(sweep_, {})};
}

// Nothing but the frame itself can tell a floor under strange light from no floor at all.
LightReading LightWatch::search(const ImageView& frame, const Palette& palette) {
  constexpr int kEager = 6;  // Frames.
  const std::optional<LogColor> floor = guess_floor(frame, hidden_, probes_, all_, palette, field_);
  guesses_ = floor ? guesses_ + 1 : 0;
  if (guesses_ == kPersistence) {
    floor_ = *floor;
    share_before_ = 0;
    floorless_ = guesses_ = 0;
    return {Kind::kStep, floor};
  }
  const bool eager = (++floorless_ <= kEager && went_at_once_) || floor;
  if (eager) frames_to_reading_ = 1;
  const bool is_strange = went_at_once_ && !eager && has_edges(frame) && !faces_wall(palette);
  return {is_strange ? Kind::kStrange : Kind::kNoFloor};
}

bool LightWatch::faces_wall(const Palette& palette) const {
  const LearnedColor* const wall = field_.walls ? palette.find(field_.walls->color) : nullptr;
  return wall != nullptr &&
         2 * sum_class(all_, palette.table, wall->label, wall->typical).count > std::ssize(all_);
}

double LightWatch::fit(const ImageView& frame, const Palette& palette) {
  // About how far the floor's colour strays from place to place, by `size_of`.
  constexpr double kSpread = 1.5;
  probes_.read(frame, all_);
  double odds = 0;
  for (std::size_t i = 0; i < all_.size(); ++i) {
    if (palette.table[all_[i]] == field_.floor.color) odds += probes_.floor_odds(i);
  }
  const Rgb typical = palette.find(field_.floor.color)->typical;
  const ColorSum floor = sum_class(all_, palette.table, field_.floor.color, typical);
  if (floor.count == 0) return 0;
  const double off = size_of(shift_between(log_of(typical), floor.mean()));
  return odds / static_cast<double>(all_.size()) / (1 + off * off / (kSpread * kSpread));
}

}  // namespace ocellus
