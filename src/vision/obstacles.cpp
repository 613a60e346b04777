#include "ocellus/vision/obstacles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ocellus/color/tint.hpp"

namespace ocellus {
namespace {

constexpr int kSpokes = 90;
constexpr double kApart = 2 * std::numbers::pi / kSpokes;

// Something a quarter as tall as the camera hides the floor to this many times its own range.
constexpr double kLeastShadow = 1.33;

// In camera heights. Farther off, a robot's foot is lost among the last few pixels of floor.
constexpr double kFarthest = 8;

double grey_of(Rgb color) { return (color.r + color.g + color.b) / 3.0; }

}  // namespace

void ObstacleFinder::use(Rgb floor) {
  floor_tint_ = tint_of(floor);
  darkest_floor_ = 0.3 * grey_of(floor);
}

ObstacleFinder::ObstacleFinder(const Field& field, const Camera& camera, const Mask& hidden,
                               Rgb floor)
    : field_(field),
      farthest_(kFarthest * camera.mounting.position.z),
      foot_{camera.mounting.position.x, camera.mounting.position.y},
      small_robot_(0.35 * camera.mounting.position.z) {
  constexpr int kAngles = 40;
  use(floor);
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

// How far it is to the floor's edge, less a margin.
double ObstacleFinder::free_range(Vec2 direction, const Pose& pose) const {
  if (!field_.floor.size) return farthest_;
  const Vec2 from = pose.to_field(foot_);
  const Vec2 way = turned(direction, towards(pose.heading));
  const auto to_side = [&](double size, double start, double rate) {
    const double room = (size - small_robot_) / 2 - std::copysign(1.0, rate) * start;
    return 0.87 * room / std::max(std::abs(rate), 1e-9);
  };
  return std::min({farthest_, to_side(field_.floor.size->x, from.x, way.x),
                   to_side(field_.floor.size->y, from.y, way.y)});
}

// A goal's posts and sides stand a little in front of where it is described.
bool ObstacleFinder::is_at_landmark(Vec2 place, const Pose& pose) const {
  const Vec2 on_field = pose.to_field(place);
  const double reach = 1.5 * small_robot_ + 0.08 * norm(place);
  return std::ranges::any_of(field_.landmarks, [&](const Landmark& landmark) {
    const Vec2 side = landmark.to - landmark.from;
    const Vec2 away = on_field - landmark.from;
    return side != Vec2{} &&
           norm(away - std::clamp(dot(away, side) / dot(side, side), 0.0, 1.0) * side) < reach;
  });
}

// A table misses floor in a dim corner, and takes in grey metal where the floor is hazy. The tint
// of a coloured floor does neither.
bool ObstacleFinder::is_floor(Rgb color, bool by_table) const {
  constexpr double kLeastTint = 0.12;
  const double usual = dot(floor_tint_, floor_tint_);
  if (usual < kLeastTint * kLeastTint) return by_table;
  // Stray light gives black the floor's tint.
  if (!by_table && grey_of(color) < darkest_floor_) return false;
  const Vec2 tint = tint_of(color);
  const double alike = dot(tint, floor_tint_);
  return alike > 0.35 * usual && (by_table || alike * alike > 0.55 * usual * dot(tint, tint));
}

void ObstacleFinder::follow(Spoke& spoke, const ImageView& frame, const Surroundings& around,
                            const std::optional<Pose>& pose) const {
  constexpr int kLeastSamples = 3;
  const double limit = pose ? free_range(spoke.direction, *pose) : farthest_;
  spoke.foot = nullptr;
  int blocked = 0;
  int clear = 0;
  const auto stands = [&] {
    return spoke.foot != nullptr && blocked >= kLeastSamples &&
           spoke.head->range >= kLeastShadow * spoke.foot->range;
  };
  const auto is_clear = [&](const Sample& sample, Label label) {
    return is_floor(rgb_at(frame, sample.x, sample.y), label == around.floor) ||
           std::ranges::count(field_.movables, label, &Movable::color) > 0;
  };
  for (std::size_t i = 0; i < spoke.samples.size(); ++i) {
    const Sample& sample = spoke.samples[i];
    if (spoke.foot == nullptr && sample.range > limit) return;
    // On open floor every third sample will do, as nothing shorter counts.
    if (const std::size_t ahead = i + kLeastSamples - 1;
        spoke.foot == nullptr && ahead < spoke.samples.size()) {
      const Sample& next = spoke.samples[ahead];
      if (is_clear(next, around.label_at(next.x, next.y))) {
        i = ahead;
        continue;
      }
    }
    const Label label = around.label_at(sample.x, sample.y);
    if (is_clear(sample, label)) {
      if (stands()) break;
      if (3 * ++clear > blocked) spoke.foot = nullptr;
      continue;
    }
    if (spoke.foot == nullptr) {
      // A robot may be as white as a line, but it stands on its own shadow.
      if (label == around.line) continue;
      spoke.foot = &sample;
      blocked = clear = 0;
    }
    spoke.head = &sample;
    ++blocked;
  }
  // Without walls to go by, only what is well inside the floor can be told from its edge.
  const double slack = (pose && field_.floor.size ? 1 : -1) * around.outline.tolerance();
  if (!stands() || (pose && is_at_landmark(foot_ + spoke.foot->range * spoke.direction, *pose)) ||
      around.outline.bearing({1.0 * spoke.foot->x, 1.0 * spoke.foot->y}).beyond > slack) {
    spoke.foot = nullptr;
  }
}

std::optional<SeenObject> ObstacleFinder::obstacle_on(int first, int count,
                                                      const ObjectPlacer& placer) const {
  const Sample* nearest = spokes_[first % kSpokes].foot;
  Box box{nearest->x, nearest->y, nearest->x, nearest->y};
  for (int i = first; i < first + count; ++i) {
    const Spoke& spoke = spokes_[i % kSpokes];
    // One spoke alone may run along a strut or a cable.
    const Sample* const farther =
        i > first
            ? std::ranges::max(spoke.foot, spokes_[(i - 1) % kSpokes].foot, {}, &Sample::range)
            : nullptr;
    if (farther != nullptr && (i == first + 1 || farther->range < nearest->range)) {
      nearest = farther;
    }
    // What is blocked farther out may be a wall behind it.
    const Sample* const top = std::find_if(spoke.foot, spoke.head, [&](const Sample& sample) {
      return sample.range > 2 * spoke.foot->range;
    });
    for (const Sample* end : {spoke.foot, top}) {
      box = {std::min(box.left, end->x), std::min(box.top, end->y), std::max(box.right, end->x),
             std::max(box.bottom, end->y)};
    }
  }
  // The disc that touches the nearest foot and fills the spokes' angle.
  const double sine = std::sin(std::min(count * kApart / 2, 0.6));
  const double radius = std::min(nearest->range * sine / (1 - sine), 2 * small_robot_);
  if (count < 2 || 2 * radius < 0.6 * small_robot_) return std::nullopt;
  const double error = placer.error_at({1.0 * nearest->x, 1.0 * nearest->y}, 0, 2);
  return SeenObject{
      .kind = kKind,
      .pixel = box.centre(),
      .box = box,
      .position = foot_ + (nearest->range + radius) * towards((first + (count - 1) / 2.0) * kApart),
      .confidence = std::min(1.0, count / 5.0),
      .position_error = std::hypot(std::min(error, nearest->range), radius / 3)};
}

void ObstacleFinder::find(const ImageView& frame, const Surroundings& around,
                          const std::optional<Pose>& pose, const ObjectPlacer& placer,
                          std::vector<SeenObject>& objects) {
  objects.reserve(field_.movables.size() + field_.landmarks.size() + kSpokes / 2);
  if (around.outline.empty()) return;
  for (Spoke& spoke : spokes_) follow(spoke, frame, around, pose);
  const auto joins_last = [&](int i) {
    const Spoke& spoke = spokes_[i % kSpokes];
    const Spoke& last = spokes_[(i + kSpokes - 1) % kSpokes];
    return spoke.foot != nullptr && last.foot != nullptr && spoke.foot->range <= last.head->range &&
           last.foot->range <= spoke.head->range;
  };
  for (int first = 0; first < kSpokes; ++first) {
    if (spokes_[first].foot == nullptr || joins_last(first)) continue;
    int count = 1;
    while (joins_last(first + count)) ++count;
    if (const auto obstacle = obstacle_on(first, count, placer)) objects.push_back(*obstacle);
  }
}

}  // namespace ocellus
