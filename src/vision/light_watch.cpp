#include "ocellus/vision/light_watch.hpp"

#include "floor_guess.hpp"
#include "ocellus/color/palette_fit.hpp"

namespace ocellus {
namespace {

using Kind = LightReading::Kind;

// Fewer probes than this say nothing of a colour.
constexpr int kLeastProbes = 6;

// Sums what the table calls floor and has the tint of `usual`. A table is generous, and takes in
// the blurred edges of lines, a few of which would tint the mean as much as another lamp does.
template <class Table>
ColorSum sum_floor(std::span<const Rgb> colors, const Table& table, Label floor, Rgb usual) {
  const int whole = usual.r + usual.g + usual.b + 1;
  ColorSum sum;
  for (const Rgb color : colors) {
    const int level = color.r + color.g + color.b;
    const int off = std::abs(color.r * whole - usual.r * level) +
                    std::abs(color.g * whole - usual.g * level) +
                    std::abs(color.b * whole - usual.b * level);
    constexpr int kNoise = 64;
    sum.add_if(8 * off < whole * (level + kNoise) && table[color] == floor, color);
  }
  return sum;
}

int distance(Rgb a, Rgb b) {
  return std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b);
}

// Whether probes show what they did before under the new light, or under the old. One that shows
// something else by now has no say.
struct Ballot {
  int changed = 0;
  int unchanged = 0;

  void cast(Rgb now, Rgb before, Rgb relit) {
    const int apart = distance(before, relit);
    const int to_new = distance(now, relit);
    const int to_old = distance(now, before);
    constexpr int kNoise = 12;
    if (apart < kNoise || std::min(to_new, to_old) > apart / 2 + kNoise) return;
    ++(to_new < to_old ? changed : unchanged);
  }
};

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

LightWatch::LightWatch(Size frame, const Mask& hidden, View view, Label floor, Label line)
    : hidden_(hidden),
      floor_(floor),
      line_(line),
      probes_(frame, hidden, view),
      now_(probes_.size()),
      before_(probes_.size()),
      was_floor_(probes_.size()) {
  on_floor_.reserve(probes_.size());
  for (Glance& glance : glances_) glance.colors.resize(probes_.part_size());
}

LightReading LightWatch::update(const ImageView& frame, const Palette& palette, float unrest) {
  if (reference_) return examine(frame, palette, unrest);

  if (frames_ == 0) usual_ = palette.find(floor_)->typical;
  Glance& glance = glances_[frames_ % kRemembered];
  probes_.read(frame, glance.colors, frames_ % kRound * probes_.part_size());
  glance.floor = sum_floor(glance.colors, palette.table, floor_, usual_);
  const ColorSum latest = floor_of_round(0);
  const LogColor floor = latest.mean();
  if (const std::optional<std::size_t> age = suspect(glance.floor, latest, floor, unrest)) {
    hold_reference(*age, palette.table);
    return examine(frame, palette, unrest);
  }
  // Some of what is not floor has its colour, so a little of that is no sign of it.
  constexpr std::size_t kLeastShare = 10;
  const std::size_t read = std::min(++frames_, kRound) * probes_.part_size();
  if (kLeastShare * latest.count < read) return search(frame, palette);
  usual_ = latest.color();
  floorless_ = for_ = 0;
  went_at_once_ = false;
  return {.floor = floor};
}

ColorSum LightWatch::floor_of_round(std::size_t age) const {
  ColorSum sum;
  for (std::size_t i = age; i < age + kRound && i <= frames_; ++i) {
    sum += glances_[(frames_ - i) % kRemembered].floor;
  }
  return sum;
}

// A large step shows in the latest part alone. A small one needs a whole round to rise above the
// noise. The frame between the two that are compared may have caught the light as it changed.
std::optional<std::size_t> LightWatch::suspect(const ColorSum& part, const ColorSum& round,
                                               LogColor round_mean, float unrest) const {
  constexpr float kLargeStep = 1.5F;
  constexpr float kSmallStep = 0.7F;
  const auto differs = [&](LogColor from, LogColor to, float limit) {
    return size_of(to - from) > limit && size_beyond(shift_between(from, to), unrest) > limit;
  };
  const auto is_enough = [](const ColorSum& sum) {
    return sum.count >= int{kRound} * kLeastProbes;
  };
  if (const ColorSum before = floor_of_round(2); frames_ > kRound && is_enough(before)) {
    const bool vanished = 3 * int{kRound} * part.count < before.count;
    if (vanished || differs(before.mean(), part.mean(), kLargeStep)) return 2;
  }
  const ColorSum earlier = floor_of_round(kRound + 1);
  if (frames_ + 1 < kRemembered || !is_enough(earlier) || !is_enough(round)) return std::nullopt;
  return differs(earlier.mean(), round_mean, kSmallStep) ? std::optional(kRound + 1) : std::nullopt;
}

void LightWatch::hold_reference(std::size_t age, const ColorTable& table) {
  for (std::size_t i = age; i < age + kRound; ++i) {
    const std::size_t first = (frames_ - i) % kRound * probes_.part_size();
    std::ranges::copy(glances_[(frames_ - i) % kRemembered].colors, &before_[first]);
  }
  for (std::size_t i = 0; i < before_.size(); ++i) was_floor_[i] = table[before_[i]] == floor_;
  reference_ = floor_of_round(age).mean();
  after_ = {};
  for_ = against_ = 0;
}

// The frame that was read whole stands for all those before it, so the watch has no blind spell.
void LightWatch::start_afresh(const ColorTable& table, LogColor shift) {
  const RelitTable relit(table, shift);
  for (frames_ = 0; frames_ < kRemembered; ++frames_) {
    Glance& glance = glances_[frames_];
    const std::size_t first = frames_ % kRound * probes_.part_size();
    std::copy_n(&now_[first], glance.colors.size(), glance.colors.begin());
    glance.floor = sum_floor(glance.colors, relit, floor_, usual_);
  }
  reference_.reset();
  for_ = 0;
}

LightReading LightWatch::examine(const ImageView& frame, const Palette& palette, float unrest) {
  constexpr int kMostAgainst = 2;
  constexpr float kLeastStep = 0.9F;
  probes_.read(frame, now_);
  const ColorSum floor = find_floor_again(palette.table);
  const LogColor shift = shift_between(*reference_, floor.mean());
  const bool shows = floor.count >= kLeastProbes;
  const bool is_step = shows && size_beyond(shift, unrest) > kLeastStep && could_be_light(shift) &&
                       is_borne_out(palette.table, shift);
  if (!is_step) {
    // One frame that speaks against a step does not undo those that spoke for it.
    if (++against_ < kMostAgainst) return {};
    const ColorSum left = sum_floor(now_, palette.table, floor_, usual_);
    went_at_once_ = 4 * left.count < std::ranges::count(was_floor_, true);
    start_afresh(palette.table, {});
    return {};
  }
  // While the light is still on the move, only the latest frame tells where it is.
  if (size_of(shift_between(after_.mean(), floor.mean())) > kLeastStep) after_ = {};
  after_ += floor;
  if (++for_ < kPersistence) return {};
  const LightReading step{Kind::kStep, after_.mean(), reference_};
  usual_ = after_.color();
  start_afresh(palette.table, shift);
  return step;
}

// The median of where the floor was gives the shift roughly. The table, shifted by that, then picks
// the floor as it did before, so that the two means can be compared.
ColorSum LightWatch::find_floor_again(const ColorTable& table) {
  on_floor_.clear();
  for (std::size_t i = 0; i < now_.size(); ++i) {
    if (was_floor_[i]) on_floor_.push_back(now_[i]);
  }
  if (on_floor_.empty()) return {};
  const Rgb rough = median_color_in_place(on_floor_);
  return sum_floor(now_, RelitTable(table, log_of(rough) - *reference_), floor_, rough);
}

bool LightWatch::is_borne_out(const ColorTable& table, LogColor shift) const {
  const RelitTable relit(table, shift);
  const Relight relight(shift);
  Ballot rest;
  std::array<std::array<int, 2>, 2> moves{};  // By whether a probe was floor, and whether it is.
  for (std::size_t i = 0; i < now_.size(); ++i) {
    ++moves[was_floor_[i] ? 1 : 0][relit[now_[i]] == floor_ ? 1 : 0];
    if (!was_floor_[i]) rest.cast(now_[i], before_[i], relight(before_[i]));
  }
  // What covers the lens looks the same where the floor was and where it was not.
  const bool keeps_shape = moves[1][1] > moves[1][0] && moves[0][0] > moves[0][1];
  // A shadow or a shirt leaves the rest as it was. So do windows and lamps, but they are fewer.
  constexpr int kStrays = 6;
  return keeps_shape && rest.unchanged < 2 * rest.changed + kStrays;
}

// Nothing but the frame itself can tell a floor under strange light from no floor at all.
LightReading LightWatch::search(const ImageView& frame, const Palette& palette) {
  constexpr int kEager = 12;  // Frames.
  constexpr int kSeldom = 8;
  ++floorless_;
  const bool eager = went_at_once_ && floorless_ <= kEager;
  if (!eager && for_ == 0 && floorless_ % kSeldom != 0) return {};

  probes_.read(frame, now_);
  const std::optional<LogColor> floor =
      guess_floor(frame, hidden_, probes_, now_, palette, floor_, line_);
  for_ = floor ? for_ + 1 : 0;
  if (for_ == kPersistence) {
    usual_ = color_of(*floor);
    start_afresh(palette.table, *floor - log_of(palette.find(floor_)->typical));
    return {Kind::kStep, floor};
  }
  return {went_at_once_ && !eager && !floor && has_edges(frame) ? Kind::kStrange : Kind::kSteady};
}

double LightWatch::fit(const ImageView& frame, const Palette& palette) {
  // About how far the floor's colour strays from place to place, by `size_of`.
  constexpr double kSpread = 1.5;
  probes_.read(frame, now_);
  double odds = 0;
  for (std::size_t i = 0; i < now_.size(); ++i) {
    if (palette.table[now_[i]] == floor_) odds += probes_.floor_odds(i);
  }
  const Rgb typical = palette.find(floor_)->typical;
  const ColorSum floor = sum_floor(now_, palette.table, floor_, typical);
  if (floor.count < kLeastProbes) return 0;
  const double off = size_of(shift_between(log_of(typical), floor.mean()));
  return odds / (1 + off * off / (kSpread * kSpread));
}

}  // namespace ocellus
