#include "ocellus/vision/object_placer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ocellus {

void ObjectPlacer::place(SeenObject& object, const Localisation& localisation) const {
  // Shading and whatever hides a part of an object move its centre by a share of its size.
  const double size = std::min(object.box.width(), object.box.height());
  if (const auto team = std::ranges::find(teams_, object.kind, &Team::kind); team != teams_.end()) {
    // A tag that gives no heading has no known centre either.
    return place_at_height(object, team->height, (object.heading ? 0.01 : 0.15) * size);
  }
  if (const auto ball = std::ranges::find(field_.movables, object.kind, &Movable::name);
      ball != field_.movables.end()) {
    return place_at_height(object, ball->diameter.value_or(0) / 2,
                           (ball->diameter ? 0.06 : 0.5) * size);
  }
  const auto landmark = std::ranges::find(field_.landmarks, object.kind, &Landmark::name);
  if (landmark == field_.landmarks.end()) return;
  if (localisation.pose && landmark->from != landmark->to &&
      std::ranges::count(field_.landmarks, object.kind, &Landmark::name) == 1) {
    // The lines place a goal far better than its own blurred foot does.
    object.position = localisation.pose->to_robot((landmark->from + landmark->to) / 2);
    object.position_error = std::hypot(localisation.position_error,
                                       localisation.heading_error * norm(*object.position));
    return;
  }
  const bool height_known = landmark->top > landmark->bottom;
  place_at_height(object, (landmark->bottom + landmark->top) / 2,
                  (height_known ? 0.15 : 0.5) * size);
}

void ObjectPlacer::place_at_height(SeenObject& object, double height, double error_px) const {
  const std::optional<Vec2> position = camera_.floor_point(object.pixel, height);
  if (!position) return;
  const double error = error_at(object.pixel, height, error_px);
  const Vec3 from = camera_.mounting.position;
  if (error > 0.5 * norm(Vec3{position->x, position->y, 0} - from)) return;
  object.position = position;
  object.position_error = error;
}

double ObjectPlacer::error_at(Vec2 pixel, double height, double error_px) const {
  const std::optional<Vec2> place = camera_.floor_point(pixel, height);
  const std::optional<Vec2> right = camera_.floor_point(pixel + Vec2{1, 0}, height);
  const std::optional<Vec2> below = camera_.floor_point(pixel + Vec2{0, 1}, height);
  if (!place || !right || !below) return std::numeric_limits<double>::infinity();
  const Vec3 from = camera_.mounting.position;
  const double range = norm(*place - Vec2{from.x, from.y});
  const double metres_per_px = std::hypot(norm(*right - *place), norm(*below - *place));

  // Beyond where lines were seen, the model is a guess that gets worse.
  const double on_floor = range * from.z / std::abs(from.z - height);
  const double beyond = placement_.range > 0 ? std::max(0.0, on_floor / placement_.range - 1) : 0;
  const double by_pixels =
      std::hypot(placement_.error_px * (1 + 4 * beyond), error_px) * metres_per_px;
  const double by_height = on_floor * height * placement_.height_error / (from.z * from.z);
  return std::hypot(by_pixels, by_height, placement_.scale_error * range);
}

}  // namespace ocellus
