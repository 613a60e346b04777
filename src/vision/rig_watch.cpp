#include "ocellus/vision/rig_watch.hpp"

#include <algorithm>
#include <numbers>

#include "ocellus/color/light.hpp"
#include "ocellus/core/space.hpp"
#include "ocellus/vision/line_scanner.hpp"

namespace ocellus {
namespace {

constexpr int kReach = 12;  // Steps to either side of the mask's edge.
constexpr int kFramesPerRound = 8;
constexpr std::size_t kLeastSpokes = 6;
// In steps.
constexpr double kScatter = 1;
constexpr double kLeastShift = 1.6;

bool is_inside(Size size, Vec2 pixel) {
  return pixel.x >= 0 && pixel.y >= 0 && pixel.x <= size.width - 1 && pixel.y <= size.height - 1;
}

// The first and the last distance from the centre that shows, in one direction.
std::optional<std::array<int, 2>> visible_span(const Mask& hidden, Vec2 centre, Vec2 outward) {
  std::optional<std::array<int, 2>> span;
  for (int out = 0; is_inside(hidden.size(), centre + out * outward); ++out) {
    const Vec2 pixel = centre + out * outward;
    if (hidden(std::lround(pixel.x), std::lround(pixel.y)) != 0) continue;
    span = {span ? (*span)[0] : out, out};
  }
  return span;
}

struct Moved {
  Vec3 slopes;  // By the shift's x, y and outward.
  double by = 0;
};

// Nothing unless the spokes lead in enough directions to tell.
std::optional<Vec3> fit(std::span<const Moved> spokes) {
  constexpr double kLeastSpread = 0.02;
  Mat3 normal = diagonal({0, 0, 0});
  Vec3 sum;
  for (const auto& [slopes, by] : spokes) {
    normal = normal + outer(slopes, slopes);
    sum = sum + by * slopes;
  }
  if (determinant(normal) < kLeastSpread * std::pow(spokes.size(), 3)) return std::nullopt;
  return inverse(normal) * sum;
}

}  // namespace

RigWatch::RigWatch(const Mask& hidden, Vec2 centre)
    : step_(std::max(1.0, pixel_unit(hidden.size()))), rings_{{{.side = -1}, {.side = 1}}} {
  for (int i = 0; i < kSpokes; ++i) {
    const Vec2 outward = towards(2 * std::numbers::pi * (i + 0.5) / kSpokes);
    const std::optional<std::array<int, 2>> span = visible_span(hidden, centre, outward);
    if (!span) continue;
    for (Ring& ring : rings_) {
      const int out = (*span)[ring.side > 0 ? 0 : 1];
      if (out > kReach * step_ / 2 &&
          is_inside(hidden.size(), centre + (out + 2 * step_) * outward)) {
        ring.spokes.push_back({centre + out * outward, outward});
      }
    }
  }
}

std::optional<RigShift> RigWatch::update(const ImageView& frame) {
  for (Ring& ring : rings_) {
    for (std::size_t i = frames_ % kFramesPerRound; i < ring.spokes.size(); i += kFramesPerRound) {
      ring.spokes[i].edge = find_edge(frame, ring.spokes[i], ring.side);
    }
  }
  if (++frames_ % kFramesPerRound != 0) return std::nullopt;
  if (frames_ <= kFirstRounds * kFramesPerRound) {
    for (Ring& ring : rings_) learn(ring);
    return std::nullopt;
  }
  frames_ = kFirstRounds * kFramesPerRound;
  for (Ring& ring : rings_) {
    if (has_moved(ring)) return ring.last;
  }
  return std::nullopt;
}

// Where the colour first leaves that of the hidden side. What lies beyond changes as the robot
// moves.
std::optional<double> RigWatch::find_edge(const ImageView& frame, const Spoke& spoke,
                                          int side) const {
  constexpr int kEdge = 36;  // Grey levels, over the three channels.
  std::optional<Rgb> own;
  int before = 0;
  for (int i = -kReach; i <= kReach; ++i) {
    const Vec2 pixel = spoke.middle + side * i * step_ * spoke.outward;
    if (!is_inside(frame.size, pixel)) continue;
    const Rgb color = rgb_at(frame, std::lround(pixel.x), std::lround(pixel.y));
    if (!own) own = color;
    const int off = distance(*own, color);
    if (off > kEdge) return side * step_ * (i - 1.0 * (off - kEdge) / (off - before));
    before = off;
  }
  return std::nullopt;
}

void RigWatch::learn(Ring& ring) const {
  const int round = frames_ / kFramesPerRound - 1;
  for (Spoke& spoke : ring.spokes) {
    spoke.first[round] = spoke.edge;
    if (round + 1 < kFirstRounds) continue;
    std::ranges::sort(spoke.first);
    const auto& [least, low, middle, high, most] = spoke.first;
    if (low && *high - *low < kScatter * step_) spoke.usual = middle;
  }
}

// The shift that most spokes agree on. The others have something in front of them.
std::optional<RigShift> RigWatch::shift_of(const Ring& ring) const {
  std::array<Moved, kSpokes> moved;
  std::size_t count = 0;
  std::size_t known = 0;
  for (const Spoke& spoke : ring.spokes) {
    known += spoke.usual ? 1 : 0;
    if (!spoke.usual || !spoke.edge) continue;
    moved[count++] = {{spoke.outward.x, spoke.outward.y, 1}, *spoke.edge - *spoke.usual};
  }
  for (; count >= std::max(kLeastSpokes, 3 * known / 5); --count) {
    const std::span kept = std::span(moved).first(count);
    const std::optional<Vec3> shift = fit(kept);
    if (!shift) break;
    const auto miss = [&](const Moved& spoke) {
      return std::abs(dot(spoke.slopes, *shift) - spoke.by);
    };
    Moved& worst = *std::ranges::max_element(kept, {}, miss);
    if (miss(worst) < kScatter * step_) return RigShift{{shift->x, shift->y}, shift->z};
    worst = kept.back();
  }
  return std::nullopt;
}

// A mirror that shakes is somewhere else in each round. A change of light moves all edges outward
// or inward a little, as they are blurred.
bool RigWatch::has_moved(Ring& ring) const {
  constexpr int kLasting = 2;
  const std::optional<RigShift> before = std::exchange(ring.last, shift_of(ring));
  const bool is_off = ring.last && std::max(norm(ring.last->by), std::abs(ring.last->outward) / 2) >
                                       kLeastShift * step_;
  const bool stays = is_off && before && norm(before->by - ring.last->by) < kScatter * step_;
  ring.rounds_moved = stays ? ring.rounds_moved + 1 : (is_off ? 1 : 0);
  return ring.rounds_moved >= kLasting;
}

}  // namespace ocellus
