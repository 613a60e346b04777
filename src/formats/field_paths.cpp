#include "field_paths.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ocellus/vision/line_map.hpp"

namespace ocellus {

std::vector<Polyline> line_paths(const Field& field) {
  std::vector<Polyline> paths;
  if (!field.lines || !has_layout(field)) return paths;
  const LineMap lines(*field.lines);
  int latest = -1;
  for (const auto& [line, middle, along, half_length] : lines.pieces()) {
    if (std::exchange(latest, line) != line) paths.push_back({middle - half_length * along});
    paths.back().push_back(middle + half_length * along);
  }
  return paths;
}

std::vector<Polyline> as_seen(std::span<const Polyline> paths, const Pose& pose,
                              const Camera& camera, const Mask& hidden) {
  constexpr double kMostSteps = 2000;
  // Right under the camera a step is about a degree, and elsewhere it is less.
  const double step = camera.mounting.position.z / 50;
  std::vector<Polyline> seen;
  for (const Polyline& path : paths) {
    bool pen_down = false;
    for (std::size_t i = 1; i < path.size(); ++i) {
      const Vec2 from = pose.to_robot(path[i - 1]);
      const Vec2 along = pose.to_robot(path[i]) - from;
      const auto steps = static_cast<int>(std::clamp(norm(along) / step, 1.0, kMostSteps));
      for (int k = 0; k <= steps; ++k) {
        const Vec2 point = from + 1.0 * k / steps * along;
        const std::optional<Vec2> pixel = camera.pixel({point.x, point.y, 0});
        const bool in_view = pixel && shows(*pixel, camera.size, hidden);
        if (in_view && !pen_down) seen.emplace_back();
        if (in_view) seen.back().push_back(*pixel);
        pen_down = in_view;
      }
    }
  }
  return seen;
}

bool shows(Vec2 pixel, Size frame, const Mask& hidden) {
  if (!(norm(pixel) < 2 * kMaxImageSide)) return false;
  const auto x = static_cast<int>(std::lround(pixel.x));
  const auto y = static_cast<int>(std::lround(pixel.y));
  return frame.contains(x, y) && (hidden.size() != frame || hidden(x, y) == 0);
}

}  // namespace ocellus
