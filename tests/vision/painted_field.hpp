#pragma once

#include <vector>

#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/vision/localiser.hpp"

namespace ocellus::test {

/// What a perfect mirror 0.2 m up, at 130 pixels a radian, would see of a field from a pose.
struct Seen {
  std::vector<FloorMark> marks;
  std::vector<Sighting> sightings;

  Seen() = default;
  Seen(const Field& field, const Pose& pose, Random& random, double range = 1.5) {
    const auto add = [&](Vec2 place, Vec2 along) {
      const Vec2 at = pose.to_robot(place);
      const double distance = norm(at);
      if (distance < 0.12 || distance > range) return;
      const Vec2 outward = (0.04 + distance * distance) / (0.2 * 130 * distance) * at;
      const Vec2 sideways = left_of(at) / (130 * std::atan(distance / 0.2));
      const Vec2 way = turned(along, towards(-pose.heading));
      Vec2 in_image{dot(way, outward) / dot(outward, outward),
                    dot(way, sideways) / dot(sideways, sideways)};
      in_image = in_image / norm(in_image);
      const auto on_floor = [&](Vec2 step) { return step.x * outward + step.y * sideways; };
      marks.push_back({at + random.normal(0, 0.3) * on_floor(left_of(in_image)), on_floor(in_image),
                       on_floor(left_of(in_image))});
    };
    for (const auto& [from, to] : field.lines.value_or(Lines{}).segments) {
      const double length = norm(to - from);
      for (int i = 0; i < length / 0.05; ++i) {
        add(from + (0.05 * i / length) * (to - from), (to - from) / length);
      }
    }
    // A fifth as many again, on nothing.
    for (std::size_t clutter = marks.size() / 5; clutter > 0; --clutter) {
      add({random.uniform(-1, 1), random.uniform(-0.7, 0.7)}, towards(random.uniform(0, 7)));
    }
    for (const Landmark& landmark : field.landmarks) {
      sightings.push_back(
          {landmark.name, angle_of(pose.to_robot((landmark.from + landmark.to) / 2))});
    }
  }

  [[nodiscard]] Seen without_goals() const {
    Seen hidden = *this;
    hidden.sightings.clear();
    return hidden;
  }
};

}  // namespace ocellus::test
