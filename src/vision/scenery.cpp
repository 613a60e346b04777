#include "ocellus/vision/scenery.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>

#include "ocellus/core/numbers.hpp"

namespace ocellus {
namespace {

Vec2 level(Vec3 v) { return {v.x, v.y}; }

// The middle and the half width of the directions that a camera sees.
std::pair<double, double> view_of(const Camera& camera) {
  constexpr int kSteps = 8;
  const Vec2 last{camera.size.width - 1.0, camera.size.height - 1.0};
  const std::optional<Ray> middle = camera.ray(last / 2);
  if (!middle) return {0, kPi};
  const double gaze = angle_of(level(middle->direction));
  double half = 0;
  for (int i = 0; i <= kSteps; ++i) {
    for (int j = 0; j <= kSteps; ++j) {
      if (const auto ray = camera.ray({last.x * i / kSteps, last.y * j / kSteps})) {
        half = std::max(half, std::abs(wrapped(angle_of(level(ray->direction)) - gaze)));
      }
    }
  }
  return half < 0.7 * kPi ? std::pair(gaze, half) : std::pair(0.0, kPi);
}

}  // namespace

std::vector<Face> faces_of(const Field& field) {
  std::vector<Face> faces;
  for (const Landmark& landmark : field.landmarks) {
    if (landmark.from == landmark.to || landmark.top <= landmark.bottom) continue;
    faces.push_back({landmark.color, landmark.from, landmark.to, landmark.bottom, landmark.top});
    faces.back().object = static_cast<int>(
        std::ranges::find(faces, faces.back().middle(), &Face::middle) - faces.begin());
  }
  if (!field.floor.size) return faces;
  const auto [x, y] = *field.floor.size / 2;
  const std::array<Vec2, 4> corners{{{x, y}, {-x, y}, {-x, -y}, {x, -y}}};
  const Walls walls = field.walls.value_or(Walls{});
  for (int i = 0; i < 4; ++i) {
    faces.push_back(
        {walls.color, corners[i], corners[(i + 1) % 4], 0, walls.height.value_or(0), true});
  }
  return faces;
}

Scenery::Scenery(const Field& field, const Camera& camera)
    : camera_(&camera), faces_(faces_of(field)), floor_(field.floor.color) {
  if (field.floor.size) corner_ = *field.floor.size / 2;
  std::tie(gaze_, half_view_) = view_of(camera);
  in_view_.reserve(faces_.size());
}

Label Scenery::color_of(int surface) const {
  if (surface >= 0) return faces_[surface].color;
  return surface == kFloor ? floor_ : kUnknown;
}

bool Scenery::is_on_floor(Vec2 place, double margin) const {
  return !corner_ ||
         (std::abs(place.x) + margin <= corner_->x && std::abs(place.y) + margin <= corner_->y);
}

void Scenery::look_from(const Pose& pose, Lean lean) {
  constexpr double kSlack = 0.1;
  position_ = pose.position;
  heading_ = towards(pose.heading);
  lean_ = lean;
  const Vec2 eye = level(camera_->mounting.position);
  const Vec2 left = towards(gaze_ + half_view_ + kSlack);
  const Vec2 right = towards(gaze_ - half_view_ - kSlack);
  const auto past_left = [&](Vec2 point) { return cross(left, point - eye) > 0; };
  const auto past_right = [&](Vec2 point) { return cross(right, point - eye) < 0; };
  in_view_.clear();
  for (int i = 0; i < std::ssize(faces_); ++i) {
    const Vec2 from = turned(faces_[i].from - position_, {heading_.x, -heading_.y});
    const Vec2 to = turned(faces_[i].to - position_, {heading_.x, -heading_.y});
    const bool aside = (past_left(from) && past_left(to)) || (past_right(from) && past_right(to));
    if (!aside || half_view_ + kSlack >= kPi / 2) in_view_.push_back({i, from, to - from});
  }
}

int Scenery::cast(const Ray& ray) const {
  constexpr double kPosterLead = 1.02;  // So that a landmark on a wall is in front of it.
  const Vec2 origin = level(ray.origin);
  const Vec2 way = level(ray.direction);
  const double rise = ray.direction.z + dot(lean_, {way.x, way.y, dot(way, way)});
  const double to_floor = rise < 0 ? -ray.origin.z / rise : std::numeric_limits<double>::infinity();
  double nearest = to_floor;
  int met = kFloor;
  for (const InView& seen : in_view_) {
    const double scale = 1 / cross(way, seen.along);
    const double share = scale * cross(seen.from - origin, way);
    if (share < 0 || share > 1) continue;
    const double distance = scale * cross(seen.from - origin, seen.along);
    const double height = ray.origin.z + distance * rise;
    const Face& face = faces_[seen.index];
    const double rank = face.is_wall && met >= 0 ? kPosterLead * distance : distance;
    if (distance > 0 && rank < nearest && height >= face.bottom && height <= face.top) {
      nearest = distance;
      met = seen.index;
    }
  }
  if (met >= 0) return met;
  return rise < 0 && is_on_floor(position_ + turned(origin + to_floor * way, heading_)) ? kFloor
                                                                                        : kBeyond;
}

Vec3 Scenery::in_robot_frame(Vec2 place, double height) const {
  const Vec2 point = turned(place - position_, {heading_.x, -heading_.y});
  const Vec2 way = point - level(camera_->mounting.position);
  return {point.x, point.y, height - dot(lean_, {way.x, way.y, norm(way)})};
}

Ray Scenery::ray_to(Vec2 place, double height) const {
  const Vec3 eye = camera_->mounting.position;
  return {eye, unit(in_robot_frame(place, height) - eye)};
}

std::optional<Vec2> Scenery::pixel_of(Vec2 place, double height) const {
  const std::optional<Vec2> pixel = camera_->pixel(in_robot_frame(place, height));
  const Size size = camera_->size;
  const bool shows = pixel && pixel->x >= 0 && pixel->y >= 0 && pixel->x <= size.width - 1 &&
                     pixel->y <= size.height - 1;
  return shows ? pixel : std::nullopt;
}

}  // namespace ocellus
