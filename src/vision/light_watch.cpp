#include "ocellus/vision/light_watch.hpp"

#include <utility>

#include "floor_guess.hpp"
#include "frame_shift.hpp"

namespace ocellus {
namespace {

using Kind = LightReading::Kind;

// Some of what is not floor has its colour, so a smaller share of the probes is no sign of it.
constexpr float kLeastShare = 0.08F;
constexpr float kFairShare = 0.15F;  // Enough to be compared with another reading.
// Half a step is looked into, as the light may have changed while a frame was being taken.
constexpr float kHalfStep = 0.52F;
constexpr float kPlainStep = 2.5F;  // In least steps. It needs no second witness.
// Stray light keeps the whole frame from shifting as far as the floor.
constexpr float kHeldBack = 1.2F;
constexpr float kWholeJump = 0.1F;  // As `rough_change` has it when nearly all probes leap one way.
constexpr int kBetweenReadings = 7;  // Frames. No flicker that beats quickly keeps in step with it.

// Sums what the table gives a class, and has the tint of `usual`, as a table is generous.
template <class Table>
ColorSum sum_class(std::span<const Rgb> colors, const Table& table, Label label, Rgb usual) {
  std::array<Rgb, LightProbes::kMore * kMostPairedProbes> found;
  std::size_t count = 0;
  for (const Rgb color : colors) {
    found[count] = color;
    count += has_tint_of(color, usual) && table[color] == label ? 1 : 0;
  }
  return sum_floor(std::span(found).first(count));
}

// Whether the floor has made a step in brightness, and the whole frame a good part of it.
bool is_brighter(float whole, float floor, float least) {
  return std::abs(floor) > least && whole / floor > 0.42F;
}

// The same for its tint. A shadow has one of its own, as it lacks one of the lamps.
bool is_tinted(LightChange floor, float least) {
  return floor.tint() > least + 0.15F * std::abs(floor.brightness);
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
      view_(view),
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
    return read_floor(frame, palette, unrest);
  }
  compare_with_last_frame(palette);
  upheaval_ = upheaval_ || stirs_.is_upheaval();
  --frames_to_reading_;
  if (suspicion_) return follow(*suspicion_, frame, palette, unrest);
  const bool has_jumped =
      std::ranges::max(jumps_) > (view_ == View::kForward ? kWholeJump : kWholeJump / 2);
  return frames_to_reading_ <= 0 || upheaval_ || has_jumped ? read_floor(frame, palette, unrest)
                                                            : LightReading{};
}

void LightWatch::read_the_rest(const ImageView& frame) {
  std::ranges::copy(now_, all_.begin());
  probes_.read(frame, std::span(all_).subspan(now_.size()), now_.size());
}

void LightWatch::compare_with_last_frame(const Palette& palette) {
  const RoughChange change = rough_change(before_, now_);
  const float roughly = steps_.in(change.shift);
  stirs_.add(roughly, change.turmoil);
  // A rough shift understates a large one, so beyond a whole step it need not stand out.
  const bool stands_out =
      roughly > kHalfStep && stirs_.is_continuous() &&
      (suspicion_ || roughly > std::clamp(2.2F * stirs_.usual_shift(), 0.65F, 1.1F));
  const std::optional<LogColor> shift = stands_out ? agreed_shift(before_, now_) : std::nullopt;
  if (shift && steps_.in(*shift) > (suspicion_ ? kHalfStep : 0.75F))
    add_to_suspicion(*shift, palette);
  sweep_ = sweep_ + shift.value_or(change.shift);
  const float jump = change.shift.brightness();
  jumps_ = {std::max(jumps_[0], -jump), std::max(jumps_[1], jump)};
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
  suspicion_ = {was.shift + shift, was.floor_brightening + gauge_.read(on_floor).brightness,
                std::max(was.sharpest, sharpness), was.frames, was.is_leap};
}

LightReading LightWatch::follow(Suspicion& suspicion, const ImageView& frame,
                                const Palette& palette, float unrest) {
  read_the_rest(frame);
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
    is_floor_fresh_ = step.floor_share > kFairShare;
    sweep_ = {};
    jumps_ = {};
    upheaval_ = false;
  } else if (ripe.is_leap && steps_.in(gauge_.between(floor_, ripe.floor.mean())) > 2) {
    is_floor_fresh_ = false;
  }
  return step;
}

LightReading LightWatch::judge(const Suspicion& suspicion, float unrest) const {
  // A turn through a shadow is spread over frames, as a step is not.
  constexpr float kSudden = 3.4F;
  const LogColor whole = suspicion.shift;
  if (!could_be_light(whole)) return {};
  const bool is_sudden =
      !suspicion.is_leap && suspicion.sharpest > std::max(0.9F, kSudden * stirs_.usual_shift());

  LightReading step{.kind = Kind::kStep, .shift = whole};
  step.floor_share =
      static_cast<float>(suspicion.floor.count) / (suspicion.floor_frames * all_.size() + 1);
  if (step.floor_share > kLeastShare) step.floor = suspicion.floor.mean();
  const float least_brighter = steps_.brightness + unrest;
  if (!step.floor || floorless_ > 0) {
    step.shift = kHeldBack * whole;
    const bool is_step =
        std::abs(whole.brightness()) > least_brighter || whole.cast() > 1.5F * steps_.tint;
    return is_sudden && is_step ? step : LightReading{};
  }
  // Lights are known by their floors. Its tint is best judged over several frames, and its
  // brightness, which changes from place to place, between two. Of three measures of that, the
  // middle one is taken.
  const LightChange floor = gauge_.between(floor_, *step.floor);
  const auto [low, high] = std::minmax({floor.brightness, kHeldBack * whole.brightness()});
  const float brightening = std::clamp(suspicion.floor_brightening, low, high);
  step.shift = *step.floor - floor_ + gauge_.brightening(brightening - floor.brightness);
  if (has_leapt(floor, step.floor_share, unrest)) return step;
  const bool is_plain = std::min(suspicion.sharpest, steps_.in(whole, unrest)) > kPlainStep;
  const bool is_step = steps_.in(floor) > kHalfStep &&
                       (is_plain || is_tinted(floor, least_tint()) ||
                        is_brighter(whole.brightness(), brightening, least_brighter));
  return is_sudden && is_step ? step : LightReading{};
}

// A fast turn hides a small step from a few probes. The floor still shows it from one reading to
// the next: by its tint, or by its brightness if the whole frame bears that out.
bool LightWatch::has_leapt(LightChange floor, float share, float unrest) const {
  constexpr float kFlickering = 0.62F;
  if (!is_floor_fresh_ || share < kFairShare || !stirs_.is_continuous() || unrest > 0 ||
      stirs_.usual_shift() > kFlickering) {
    return false;
  }
  const float brighter = std::abs(floor.brightness);
  // A cloth that passes for floor also covers what is not.
  if (brighter < 1.2F * steps_.brightness) {
    return is_tinted(floor, 1.2F * least_tint()) && std::abs(share - share_) < kFairShare;
  }
  // One frame must have shown some of it, and no other have undone that.
  const float least =
      view_ == View::kForward ? kWholeJump : std::clamp(brighter / 7, kWholeJump / 3, kWholeJump);
  const float along = jumps_[floor.brightness > 0 ? 1 : 0];
  return along > least && std::ranges::min(jumps_) < 0.6F * along;
}

float LightWatch::least_tint() const { return std::max(steps_.tint, 4 * tint_noise_); }

LightReading LightWatch::read_floor(const ImageView& frame, const Palette& palette, float unrest) {
  frames_to_reading_ = kBetweenReadings;
  read_the_rest(frame);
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
  const LogColor now = floor.mean();
  const LightChange change = gauge_.between(floor_, now);
  if (has_leapt(change, share, unrest)) {
    suspicion_ = {now - floor_, change.brightness, steps_.in(change), 1, true, floor, 1};
    return {};
  }
  if (is_floor_fresh_ && share > kFairShare) {
    constexpr float kEach = 0.08F;
    tint_noise_ += kEach * (std::min(change.tint(), steps_.tint) - tint_noise_);
  }
  // Half of the tint is kept from before, against noise.
  const LogColor tinted = now - floor_ - gauge_.brightening(change.brightness);
  floor_ = is_floor_fresh_ && change.tint() < least_tint() ? now - 0.5F * tinted : now;
  is_floor_fresh_ = share > kFairShare;
  jumps_ = {};
  share_ = share;
  share_before_ = 0;
  floorless_ = guesses_ = 0;
  went_at_once_ = false;
  return {.floor = now, .floor_share = share, .sweep = std::exchange(sweep_, {})};
}

// Nothing but the frame itself can tell a floor under strange light from no floor at all.
LightReading LightWatch::search(const ImageView& frame, const Palette& palette) {
  constexpr int kEager = 6;  // Frames.
  is_floor_fresh_ = false;
  jumps_ = {};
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
