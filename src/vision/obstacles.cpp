#include "ocellus/vision/obstacles.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "ocellus/core/image.hpp"

namespace ocellus {
namespace {

constexpr int kSpokes = 90;
constexpr double kApart = 2 * std::numbers::pi / kSpokes;

// Something a quarter as tall as the camera hides the floor to this many times its own range.
constexpr double kLeastShadow = 1.33;

}  // namespace

ObstacleFinder::ObstacleFinder(const Field& field, const Camera& camera, const Mask& hidden)
    : field_(field),
      foot_{camera.mounting.position.x, camera.mounting.position.y},
      least_width_(0.4 * camera.mounting.position.z) {
  constexpr int kAngles = 40;
  const double height = camera.mounting.position.z;
  for (int i = 0; i < kSpokes; ++i) {
    Spoke& spoke = spokes_.emplace_back(Spoke{towards(i * kApart)});
    for (int k = 0; k < kAngles; ++k) {
      // Closer together towards the horizon, where a degree is more of the floor.
      const double dip = 0.04 + 1.15 * std::pow(1 - k / (kAngles - 1.0), 1.5);
      const double range = height / std::tan(dip);
      const Vec2 place = foot_ + range * spoke.direction;
      const std::optional<Vec2> pixel = camera.pixel({place.x, place.y, 0});
      if (!pixel || !(norm(*pixel) < kMaxImageSide)) continue;
      const Sample sample{static_cast<int>(std::lrint(pixel->x)),
                          static_cast<int>(std::lrint(pixel->y)), range};
      if (camera.size.contains(sample.x, sample.y) &&
          (hidden.empty() || hidden(sample.x, sample.y) == 0)) {
        spoke.samples.push_back(sample);
      }
    }
  }
}

// How far the floor is clear of walls and landmarks.
double ObstacleFinder::free_range(Vec2 direction, const Pose& pose) const {
  const Vec2 from = pose.to_field(foot_);
  const Vec2 way = turned(direction, towards(pose.heading));
  double range = std::numeric_limits<double>::max();
  if (const std::optional<Vec2>& size = field_.floor.size) {
    const auto to_side = [](double half, double start, double rate) {
      return (half - std::copysign(1.0, rate) * start) / std::max(std::abs(rate), 1e-9);
    };
    range = std::min(to_side(size->x / 2 - least_width_ / 2, from.x, way.x),
                     to_side(size->y / 2 - least_width_ / 2, from.y, way.y));
  }
  for (const Landmark& landmark : field_.landmarks) {
    const Vec2 side = landmark.to - landmark.from;
    const double facing = cross(way, side);
    if (facing == 0) continue;
    // A goal's posts stand in front of it and beside it.
    const double distance = cross(landmark.from - from, side) / facing;
    const double front = distance - 1.3 * least_width_ * norm(side) / std::abs(facing);
    const double along =
        dot(from + std::max(front, 0.0) * way - landmark.from, side) / dot(side, side);
    if (distance > 0 && along > -0.2 && along < 1.2) range = std::min(range, front);
  }
  return range;
}

void ObstacleFinder::follow(Spoke& spoke, const Surroundings& around,
                            const std::optional<Pose>& pose) const {
  constexpr int kLeastSamples = 3;
  const auto is_clear = [&](Label label) {
    return label == around.floor || std::ranges::count(field_.movables, label, &Movable::color) > 0;
  };
  const double limit =
      pose ? 0.93 * free_range(spoke.direction, *pose) : std::numeric_limits<double>::max();
  spoke.foot = nullptr;
  int blocked = 0;
  int clear = 0;
  for (const Sample& sample : spoke.samples) {
    if (spoke.foot == nullptr && sample.range > limit) return;
    const Label label = around.label_at(sample.x, sample.y);
    // A robot may be as white as a line, but so is a line that runs along the spoke.
    if (label == around.line && label != around.floor) continue;
    if (is_clear(label)) {
      if (4 * ++clear > blocked) spoke.foot = nullptr;
      continue;
    }
    if (spoke.foot == nullptr) {
      spoke.foot = &sample;
      blocked = clear = 0;
    }
    spoke.head = &sample;
    if (++blocked < kLeastSamples || sample.range < kLeastShadow * spoke.foot->range) continue;
    const Vec2 pixel{1.0 * spoke.foot->x, 1.0 * spoke.foot->y};
    const bool bounded = pose && field_.floor.size;
    if (around.outline.bearing(pixel).beyond > (bounded ? 1 : -1) * around.outline.tolerance())
      break;
    return;
  }
  spoke.foot = nullptr;
}

std::optional<SeenObject> ObstacleFinder::obstacle_on(int first, int count,
                                                      const ObjectPlacer& placer) const {
  const Sample* nearest = spokes_[first % kSpokes].foot;
  Box box{nearest->x, nearest->y, nearest->x, nearest->y};
  for (int i = first; i < first + count; ++i) {
    const Spoke& spoke = spokes_[i % kSpokes];
    if (spoke.foot->range < nearest->range) nearest = spoke.foot;
    for (const Sample* end : {spoke.foot, spoke.head}) {
      box = {std::min(box.left, end->x), std::min(box.top, end->y), std::max(box.right, end->x),
             std::max(box.bottom, end->y)};
    }
  }
  // The disc that touches the nearest foot and fills the spokes' angle.
  const double sine = std::sin(std::min(count * kApart / 2, 0.6));
  const double radius = std::min(nearest->range * sine / (1 - sine), 2 * least_width_);
  if (count < 2 || 2 * radius < least_width_) return std::nullopt;
  const double error = placer.error_at({1.0 * nearest->x, 1.0 * nearest->y}, 0, 2);
  return SeenObject{
      .kind = kKind,
      .pixel = box.centre(),
      .box = box,
      .position = foot_ + (nearest->range + radius) * towards((first + (count - 1) / 2.0) * kApart),
      .confidence = std::min(1.0, count / 5.0),
      .position_error = std::hypot(std::min(error, nearest->range), radius / 3)};
}

void ObstacleFinder::find(const Surroundings& around, const std::optional<Pose>& pose,
                          const ObjectPlacer& placer, std::vector<SeenObject>& objects) {
  objects.reserve(field_.movables.size() + field_.landmarks.size() + kSpokes / 2);
  if (around.outline.empty()) return;
  for (Spoke& spoke : spokes_) follow(spoke, around, pose);
  const auto joins_last = [&](int i) {
    const Sample* const foot = spokes_[i % kSpokes].foot;
    const Sample* const last = spokes_[(i + kSpokes - 1) % kSpokes].foot;
    return foot != nullptr && last != nullptr &&
           std::abs(std::log(foot->range / last->range)) < 0.35;
  };
  for (int first = 0; first < kSpokes; ++first) {
    if (spokes_[first].foot == nullptr || joins_last(first)) continue;
    int count = 1;
    while (joins_last(first + count)) ++count;
    if (const auto obstacle = obstacle_on(first, count, placer)) objects.push_back(*obstacle);
  }
}

}  // namespace ocellus
