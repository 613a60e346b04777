#include "frame_shift.hpp"

#include <array>
#include <cstdint>
#include <numeric>

namespace ocellus {
namespace {

constexpr std::int16_t kClipped = 250;
constexpr auto kBlack = static_cast<std::int16_t>(kBlackLevel);

int level_of(Rgb color) { return color.r + color.g + color.b; }

struct Pair {
  Rgb before;
  Rgb now;
  int weight = 0;  // A dark probe is mostly noise and stray light.
};

float median_shift(std::span<const Pair> pairs, int total_weight, std::uint8_t Rgb::* channel) {
  std::array<std::pair<float, int>, kMostPairedProbes> room;
  const std::span gains = std::span(room).first(pairs.size());
  std::ranges::transform(pairs, gains.begin(), [&](const Pair& pair) {
    return std::pair((pair.now.*channel + kBlackLevel) / (pair.before.*channel + kBlackLevel),
                     pair.weight);
  });
  std::ranges::sort(gains, {}, &std::pair<float, int>::first);
  int below = 0;
  for (const auto& [gain, weight] : gains) {
    if (below += weight; 2 * below >= total_weight) return std::log(gain);
  }
  return 0;
}

bool is_alike(Rgb a, Rgb b) {
  constexpr int kNoise = 12;
  return distance(a, b) < kNoise + level_of(a) / 6;
}

// How far the probes lie from their mean, against its level.
float contrast_of(std::span<const Rgb> colors) {
  ColorSum sum;
  for (const Rgb color : colors) sum.add(color);
  const Rgb mean = sum.color();
  int spread = 0;
  for (const Rgb color : colors) spread += distance(color, mean);
  return static_cast<float>(spread) / static_cast<float>(sum.r + sum.g + sum.b + 1);
}

// What covers the lens takes the picture's contrast away, as no lamp does.
bool keeps_contrast(std::span<const Rgb> before, std::span<const Rgb> now) {
  const auto [less, more] = std::minmax({contrast_of(before), contrast_of(now)});
  return less > 0.5F * more;
}

// What covers a part of the view leaves the rest as it was.
bool leaves_some(std::span<const Pair> pairs, LogColor shift) {
  constexpr int kPlainChange = 40;
  const Relight relight(shift);
  const auto unmoved = std::ranges::count_if(pairs, [&](const Pair& pair) {
    const int expected = distance(pair.before, relight(pair.before));
    return expected > kPlainChange && 5 * distance(pair.before, pair.now) < expected;
  });
  return 3 * unmoved > std::ssize(pairs);
}

}  // namespace

RoughChange rough_change(std::span<const Rgb> before, std::span<const Rgb> now) {
  // Bytes in blocks of whole pixels, with sums that fit 16 bits, let the compiler use vectors.
  constexpr std::size_t kBlock = 3 * kProbeBlock;
  const auto* const from = reinterpret_cast<const std::uint8_t*>(before.data());
  const auto* const to = reinterpret_cast<const std::uint8_t*>(now.data());
  std::array<std::int16_t, kBlock> changes{};
  std::array<std::int16_t, kBlock> levels{};
  std::array<std::int16_t, kBlock> moves{};
  for (std::size_t first = 0; first + kBlock <= 3 * now.size(); first += kBlock) {
    for (std::size_t i = 0; i < kBlock; ++i) {
      const std::int16_t level = from[first + i];
      const std::int16_t step = to[first + i] - level;
      // A probe that has met another paint counts for no more than one in a small step.
      const std::int16_t limit = 4 + level / 8;
      changes[i] += std::max<std::int16_t>(std::min(step, limit), -limit);
      moves[i] += std::max<std::int16_t>(step, -step);
      levels[i] += level + kBlack;
    }
  }
  std::array<int, 3> change{};
  std::array<int, 3> whole{1, 1, 1};
  for (std::size_t i = 0; i < kBlock; i += 3) {
    for (std::size_t c = 0; c < 3; ++c) {
      change[c] += changes[i + c];
      whole[c] += levels[i + c];
    }
  }
  const int moved = std::accumulate(moves.begin(), moves.end(), 0);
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

  int agreeing = 0;
  for (int round = 0; round < 2; ++round) {
    const Relight relight(shift);
    ColorSum from;
    ColorSum to;
    agreeing = 0;
    for (const Pair& pair : pairs) {
      if (!is_alike(pair.now, relight(pair.before))) continue;
      from.add(pair.before);
      to.add(pair.now);
      agreeing += pair.weight;
    }
    shift = to.mean() - from.mean();
  }

  if (3 * agreeing < total || leaves_some(pairs, shift) || !keeps_contrast(before, now))
    return std::nullopt;
  return shift;
}

}  // namespace ocellus
