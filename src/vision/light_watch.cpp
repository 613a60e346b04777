#include "ocellus/vision/light_watch.hpp"

#include "floor_guess.hpp"
#include "ocellus/color/palette_fit.hpp"

namespace ocellus {
namespace {

using Kind = LightReading::Kind;

// Fewer probes than this say nothing of a colour.
constexpr int kLeastProbes = 6;

template <class Table>
ColorSum sum_of(std::span<const Rgb> colors, const Table& table, Label label) {
  ColorSum sum;
  for (const Rgb color : colors) sum.add_if(table[color] == label, color);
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

  Glance& glance = glances_[frames_ % kRemembered];
  probes_.read(frame, glance.colors, frames_ % LightProbes::kParts * probes_.part_size());
  glance.floor = sum_of(glance.colors, palette.table, floor_);
  if (is_suspect(glance.floor, unrest)) {
    hold_reference(palette.table);
    return examine(frame, palette, unrest);
  }
  ++frames_;
  // Some of what is not floor has its colour, so a little of that is no sign of it.
  constexpr int kLeastShare = 8;
  if (kLeastShare * glance.floor.count < std::ssize(glance.colors)) return search(frame, palette);
  floorless_ = for_ = 0;
  went_at_once_ = false;
  return {.floor = glance.floor.mean()};
}

ColorSum LightWatch::floor_before() const {
  ColorSum sum;
  for (std::size_t age = 2; age < kRemembered && age <= frames_; ++age) {
    sum += glances_[(frames_ - age) % kRemembered].floor;
  }
  return sum;
}

bool LightWatch::is_suspect(const ColorSum& now, float unrest) const {
  // Below the least step, since one part's reading is rough.
  constexpr float kLeastSize = 0.8F;
  const ColorSum before = floor_before();
  const int parts = LightProbes::kParts;
  if (frames_ + 1 < kRemembered || before.count < parts * kLeastProbes) return false;
  if (2 * parts * now.count < before.count) return true;
  const LogColor from = before.mean();
  const LogColor to = now.mean();
  return size_of(to - from) > kLeastSize &&
         size_beyond(shift_between(from, to), unrest) > kLeastSize;
}

void LightWatch::hold_reference(const ColorTable& table) {
  for (std::size_t age = 2; age < kRemembered; ++age) {
    const std::size_t first = (frames_ - age) % LightProbes::kParts * probes_.part_size();
    std::ranges::copy(glances_[(frames_ - age) % kRemembered].colors, &before_[first]);
  }
  for (std::size_t i = 0; i < before_.size(); ++i) was_floor_[i] = table[before_[i]] == floor_;
  reference_ = floor_before().mean();
  for_ = against_ = 0;
}

// The frame that was read whole stands for all those before it, so the watch has no blind spell.
void LightWatch::start_afresh(const ColorTable& table, LogColor shift) {
  const RelitTable relit(table, shift);
  for (frames_ = 0; frames_ < kRemembered; ++frames_) {
    Glance& glance = glances_[frames_];
    const std::size_t first = frames_ % LightProbes::kParts * probes_.part_size();
    std::copy_n(&now_[first], glance.colors.size(), glance.colors.begin());
    glance.floor = sum_of(glance.colors, relit, floor_);
  }
  reference_.reset();
  for_ = 0;
}

LightReading LightWatch::examine(const ImageView& frame, const Palette& palette, float unrest) {
  constexpr int kMostAgainst = 2;
  probes_.read(frame, now_);
  const std::optional<LogColor> floor = find_floor_again(palette.table);
  const LogColor shift = floor ? shift_between(*reference_, *floor) : LogColor{};
  const bool is_step = floor && size_beyond(shift, unrest) > 1 && could_be_light(shift) &&
                       is_borne_out(palette.table, shift);
  if (is_step && ++for_ == kPersistence) {
    start_afresh(palette.table, shift);
    return {Kind::kStep, floor, shift};
  }
  if (is_step) return {};
  // One frame that speaks against a step does not undo two that spoke for it.
  if (++against_ >= kMostAgainst || (for_ == 0 && floor && size_of(shift) < 0.5F)) {
    const auto before = std::ranges::count(was_floor_, true);
    went_at_once_ = 4 * sum_of(now_, palette.table, floor_).count < before;
    start_afresh(palette.table, {});
  }
  return {};
}

// The median of where the floor was gives the shift roughly. The table, shifted by that, then picks
// the floor as it did before, so that the two means can be compared.
std::optional<LogColor> LightWatch::find_floor_again(const ColorTable& table) {
  on_floor_.clear();
  for (std::size_t i = 0; i < now_.size(); ++i) {
    if (was_floor_[i]) on_floor_.push_back(now_[i]);
  }
  if (on_floor_.empty()) return std::nullopt;
  const LogColor rough = log_of(median_color_in_place(on_floor_));
  const ColorSum sum = sum_of(now_, RelitTable(table, rough - *reference_), floor_);
  return sum.count < kLeastProbes ? std::nullopt : std::optional(sum.mean());
}

bool LightWatch::is_borne_out(const ColorTable& table, LogColor shift) const {
  const RelitTable relit(table, shift);
  const Relight relight(shift);
  Ballot floor;
  Ballot rest;
  std::array<std::array<int, 2>, 2> moves{};  // By whether a probe was floor, and whether it is.
  for (std::size_t i = 0; i < now_.size(); ++i) {
    const bool is_floor = relit[now_[i]] == floor_;
    ++moves[was_floor_[i] ? 1 : 0][is_floor ? 1 : 0];
    (was_floor_[i] ? floor : rest).cast(now_[i], before_[i], relight(before_[i]));
  }
  // What covers the lens looks the same where the floor was and where it was not.
  const bool keeps_shape = moves[1][1] > moves[1][0] && moves[0][0] > moves[0][1];
  return keeps_shape && floor.changed > 3 * floor.unchanged && rest.changed >= rest.unchanged;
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
  ColorSum floor;
  for (std::size_t i = 0; i < now_.size(); ++i) {
    if (palette.table[now_[i]] != floor_) continue;
    odds += probes_.floor_odds(i);
    floor.add(now_[i]);
  }
  if (floor.count < kLeastProbes) return 0;
  const double off = size_of(shift_between(log_of(palette.find(floor_)->typical), floor.mean()));
  return odds / (1 + off * off / (kSpread * kSpread));
}

}  // namespace ocellus
