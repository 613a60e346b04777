#include "canvas.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace ocellus {
namespace {

double distance_to_segment(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 along = to - from;
  const double share = dot(point - from, along) / std::max(dot(along, along), 1e-9);
  return norm(point - from - std::clamp(share, 0.0, 1.0) * along);
}

/// How much of a pixel the pen covers.
struct Touch {
  int index;
  float cover;
};

void add_touches(Size size, Vec2 from, Vec2 to, double reach, std::vector<Touch>& touches) {
  const auto within = [](double value, int count) {
    return static_cast<int>(std::clamp(value, 0.0, count - 1.0));
  };
  const int bottom = within(std::max(from.y, to.y) + reach, size.height);
  for (int y = within(std::min(from.y, to.y) - reach, size.height); y <= bottom; ++y) {
    // Only the stretch of the segment that is within reach of this row can touch it.
    const auto x_at = [&](double row, double if_level) {
      const double share = from.y == to.y ? if_level : (row - from.y) / (to.y - from.y);
      return std::lerp(from.x, to.x, std::clamp(share, 0.0, 1.0));
    };
    const auto [left, right] = std::minmax({x_at(y - reach, 0), x_at(y + reach, 1)});
    for (int x = within(left - reach, size.width); x <= within(right + reach, size.width); ++x) {
      const double cover = reach - distance_to_segment({1.0 * x, 1.0 * y}, from, to);
      if (cover > 0) touches.push_back({y * size.width + x, std::min<float>(cover, 1)});
    }
  }
}

}  // namespace

void draw_strokes(RgbImage& image, std::span<const Polyline> strokes, double width, Ink ink) {
  std::vector<Touch> touches;
  for (const Polyline& stroke : strokes) {
    for (std::size_t i = 1; i < stroke.size(); ++i) {
      add_touches(image.size(), stroke[i - 1], stroke[i], (width + 1) / 2, touches);
    }
  }
  std::ranges::sort(touches, {}, [](Touch touch) { return std::pair(touch.index, -touch.cover); });
  int latest = -1;
  for (const auto [index, cover] : touches) {
    if (std::exchange(latest, index) == index) continue;
    image.values()[index] = mix(image.values()[index], ink.color, ink.opacity * cover);
  }
}

std::vector<Polyline> dashed(std::span<const Polyline> paths, double length) {
  std::vector<Polyline> dashes;
  for (const Polyline& path : paths) {
    double travelled = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
      const Vec2 along = path[i] - path[i - 1];
      const double start = std::exchange(travelled, travelled + norm(along));
      if (travelled == start) continue;
      const auto at = [&](double distance) {
        return path[i - 1] + std::clamp((distance - start) / norm(along), 0.0, 1.0) * along;
      };
      for (auto dash = static_cast<int>(start / length); dash * length < travelled; ++dash) {
        if (dash % 2 == 0) dashes.push_back({at(dash * length), at((dash + 1) * length)});
      }
    }
  }
  return dashes;
}

Polyline arrow(Vec2 from, Vec2 to, double head) {
  const Vec2 back = head / norm(from - to) * (from - to);
  return {from, to, to + back + 0.6 * left_of(back), to, to + back - 0.6 * left_of(back)};
}

Polyline rounded_box(Vec2 top_left, Vec2 bottom_right, double radius) {
  constexpr int kSteps = 4;
  const Vec2 low = top_left + Vec2{radius, radius};
  const Vec2 high = bottom_right - Vec2{radius, radius};
  Polyline outline;
  int quarter = 0;
  for (const Vec2 centre : {high, Vec2{low.x, high.y}, low, Vec2{high.x, low.y}}) {
    for (int step = 0; step <= kSteps; ++step) {
      const double angle = std::numbers::pi / 2 * (quarter + 1.0 * step / kSteps);
      outline.push_back(centre + radius * Vec2{std::cos(angle), std::sin(angle)});
    }
    ++quarter;
  }
  outline.push_back(outline.front());
  return outline;
}

}  // namespace ocellus
