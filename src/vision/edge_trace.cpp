#include "edge_trace.hpp"

#include <algorithm>
#include <array>

namespace ocellus {
namespace {

constexpr int kDepth = 4;  // Steps to either side that tell an edge.
constexpr int kMostReach = 48;

struct Pixel {
  explicit Pixel(Vec2 at)
      : x(static_cast<int>(std::floor(at.x + 0.5))), y(static_cast<int>(std::floor(at.y + 0.5))) {}
  int x;
  int y;
};

bool shows(const LabelledFrame& frame, Pixel at) {
  return frame.image.size.contains(at.x, at.y) && frame.hidden(at.x, at.y) == 0;
}

// Blur mixes light, not levels. Squaring undoes most of a camera's gamma, which would otherwise
// move every edge to its dark side.
Vec3 light_at(const LabelledFrame& frame, Pixel at) {
  const Rgb color = rgb_at(frame.image, at.x, at.y);
  return {1.0 * color.r * color.r, 1.0 * color.g * color.g, 1.0 * color.b * color.b};
}

// The middle of the steepest change near a place, along the row or column that crosses the edge.
std::optional<Vec2> sharpen(const LabelledFrame& frame, Vec2 rough, Vec2 outward, int step) {
  const Vec2 way = std::abs(outward.x) > std::abs(outward.y) ? Vec2{1.0 * step, 0}  //
                                                             : Vec2{0, 1.0 * step};
  const Pixel middle(rough);
  const Vec2 first = Vec2{1.0 * middle.x, 1.0 * middle.y} - kDepth * way;
  std::array<Vec3, 2 * kDepth + 1> light;
  for (int i = 0; i < std::ssize(light); ++i) {
    const Pixel at(first + i * way);
    if (!shows(frame, at)) return std::nullopt;
    light[i] = light_at(frame, at);
  }
  const Vec3 contrast =
      light[kDepth + 2] + light[kDepth + 3] - light[kDepth - 2] - light[kDepth - 3];
  const auto slope = [&](int i) { return std::max(0.0, dot(light[i + 1] - light[i], contrast)); };
  int peak = 1;
  for (int i = 2; i < 2 * kDepth - 1; ++i) peak = slope(i) > slope(peak) ? i : peak;
  const double foot = std::min(slope(peak - 1), slope(peak + 1));
  const double sum = slope(peak - 1) + slope(peak + 1) - 2 * foot;
  const double rise = slope(peak) - foot;
  if (!(rise > 0)) return std::nullopt;
  const double aside = std::copysign(sum, slope(peak + 1) - slope(peak - 1)) / (2 * rise);
  return first + (peak + 0.5 + std::clamp(aside, -0.5, 0.5)) * way;
}

}  // namespace

int trace_step(Size frame) {
  return std::max(1, static_cast<int>(std::sqrt(frame.width * frame.height) / 270));
}

bool can_trace(const LabelledFrame& frame, const ExpectedEdge& edge) {
  const Vec2 room = (kDepth + 2) * trace_step(frame.image.size) * edge.outward;
  return std::ranges::all_of(std::array{-1.0, -0.5, 0.0, 0.5, 1.0}, [&](double share) {
    return shows(frame, Pixel(edge.pixel + share * room));
  });
}

bool runs_on(const LabelledFrame& frame, const ExpectedEdge& edge) {
  return std::ranges::all_of(std::array{-3, 2, 3}, [&](int steps) {
    const Pixel at(edge.pixel + steps * trace_step(frame.image.size) * edge.outward);
    return frame.label_at(at.x, at.y) == edge.inner;
  });
}

std::optional<Vec2> trace_edge(const LabelledFrame& frame, const ExpectedEdge& edge) {
  const int step = trace_step(frame.image.size);
  const int reach = static_cast<int>(std::clamp<double>(edge.reach / step, 2, kMostReach));
  const int half = reach + kDepth;
  std::array<bool, 2 * (kMostReach + kDepth) + 1> inside{};
  std::array<bool, inside.size()> outside{};
  const auto place = [&](int i) { return edge.pixel + (i - half) * step * edge.outward; };
  for (int i = 0; i <= 2 * half; ++i) {
    const Pixel at(place(i));
    if (!shows(frame, at)) continue;
    const Label label = frame.label_at(at.x, at.y);
    inside[i] = edge.inner != kUnknown ? label == edge.inner : label != edge.outer;
    outside[i] = edge.outer != kUnknown ? label == edge.outer : label != edge.inner;
  }

  int best = 0;
  double best_score = 0;
  for (int i = kDepth; i <= 2 * half - kDepth; ++i) {
    const auto before = std::count(&inside[i - kDepth], &inside[i], true);
    const auto after = std::count(&outside[i + 1], &outside[i + kDepth] + 1, true);
    const double score = static_cast<double>(before + after) - 1.5 * std::abs(i - half) / half;
    if (before >= 2 && after >= 2 && before + after > kDepth && score > best_score) {
      best = i;
      best_score = score;
    }
  }
  return best_score > 0 ? sharpen(frame, place(best), edge.outward, step) : std::nullopt;
}

}  // namespace ocellus
