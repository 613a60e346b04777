#include "frame_shift.hpp"

#include <array>
#include <cstdlib>

namespace ocellus {
namespace {

constexpr int kClipped = 250;
constexpr std::array kChannels{&Rgb::r, &Rgb::g, &Rgb::b};

int level_of(Rgb color) { return color.r + color.g + color.b; }

struct Pair {
  Rgb before;
  Rgb now;
  int weight = 0;  // A dark probe is mostly noise and stray light.
};

float median_shift(std::span<Pair> pairs, int total_weight, std::uint8_t Rgb::* channel) {
  const auto gain = [&](const Pair& pair) {
    return (pair.now.*channel + kBlackLevel) / (pair.before.*channel + kBlackLevel);
  };
  std::ranges::sort(pairs, {}, gain);
  int below = 0;
  for (const Pair& pair : pairs) {
    if (below += pair.weight; 2 * below >= total_weight) return std::log(gain(pair));
  }
  return 0;
}

bool is_alike(Rgb a, Rgb b) {
  constexpr int kNoise = 12;
  return distance(a, b) < kNoise + level_of(a) / 6;
}

// What covers the lens makes the other paints look like the main one. What covers only the main one
// leaves them as they were.
bool others_follow(std::span<const Pair> pairs, Rgb mean, LogColor shift) {
  constexpr int kPlainChange = 40;
  const Relight relight(shift);
  const Pair main =
      std::ranges::min(pairs, {}, [&](const Pair& pair) { return distance(pair.before, mean); });
  int others = 0;
  int merged = 0;
  int unmoved = 0;
  for (const Pair& pair : pairs) {
    if (is_alike(pair.before, main.before)) continue;
    ++others;
    if (is_alike(pair.now, relight(main.before))) ++merged;
    const int expected = distance(pair.before, relight(pair.before));
    if (expected > kPlainChange && 5 * distance(pair.before, pair.now) < expected) ++unmoved;
  }
  return 8 * others < std::ssize(pairs) || 4 * std::max(merged, unmoved) < 3 * others;
}

}  // namespace

RoughChange rough_change(std::span<const Rgb> before, std::span<const Rgb> now) {
  std::array<int, 3> change{};
  std::array<int, 3> whole{1, 1, 1};
  int moved = 0;
  for (std::size_t i = 0; i < now.size(); ++i) {
    for (std::size_t c = 0; c < 3; ++c) {
      const int from = before[i].*kChannels[c];
      // A probe that has met another paint counts for no more than one in a small step.
      const int limit = 4 + from / 8;
      change[c] += std::clamp(now[i].*kChannels[c] - from, -limit, limit);
      moved += std::abs(now[i].*kChannels[c] - from);
      whole[c] += from < kClipped ? from + static_cast<int>(kBlackLevel) : 0;
    }
  }
  const auto share = [&](int c) {
    return static_cast<float>(change[c]) / static_cast<float>(whole[c]);
  };
  return {{share(0), share(1), share(2)},
          static_cast<float>(moved) / static_cast<float>(whole[0] + whole[1] + whole[2])};
}

std::optional<LogColor> agreed_shift(std::span<const Rgb> before, std::span<const Rgb> now) {
  constexpr int kFullWeight = 300;
  std::array<Pair, kMostPairedProbes> room;
  std::size_t count = 0;
  int total = 0;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const auto [a, b] = std::pair(before[i], now[i]);
    if (std::max({a.r, a.g, a.b, b.r, b.g, b.b}) >= kClipped) continue;
    room[count] = {a, b, std::min(kFullWeight, (level_of(a) + level_of(b)) / 2)};
    total += room[count++].weight;
  }
  if (4 * count < now.size()) return std::nullopt;
  const std::span pairs = std::span(room).first(count);
  LogColor shift{median_shift(pairs, total, &Rgb::r), median_shift(pairs, total, &Rgb::g),
                 median_shift(pairs, total, &Rgb::b)};

  ColorSum from;
  int agreeing = 0;
  for (int round = 0; round < 2; ++round) {
    const Relight relight(shift);
    ColorSum to;
    from = {};
    agreeing = 0;
    for (const Pair& pair : pairs) {
      if (!is_alike(pair.now, relight(pair.before))) continue;
      from.add(pair.before);
      to.add(pair.now);
      agreeing += pair.weight;
    }
    shift = to.mean() - from.mean();
  }

  if (3 * agreeing < total || !others_follow(pairs, from.color(), shift)) return std::nullopt;
  return shift;
}

}  // namespace ocellus
