#include "roadmap.hpp"

#include <algorithm>
#include <limits>

namespace ocellus::tour {
namespace {

constexpr double kPlaces = 220;
constexpr float kNoWay = std::numeric_limits<float>::infinity();

bool straddles(Vec2 from, Vec2 to, Vec2 a, Vec2 b) {
  return cross(to - from, a - from) * cross(to - from, b - from) < 0;
}

}  // namespace

double distance_to_segment(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 along = to - from;
  const double share = dot(point - from, along) / std::max(dot(along, along), 1e-12);
  return norm(from + std::clamp(share, 0.0, 1.0) * along - point);
}

Roadmap::Roadmap(const Field& field, double robot_radius, double robot_height)
    : margin_(std::max(0.1, 0.6 * robot_radius)), clearance_(robot_radius + margin_) {
  // A landmark with no height cannot be learned from, but is still in the way.
  for (const Landmark& landmark : field.landmarks) {
    if (landmark.from != landmark.to && landmark.bottom < 2 * robot_height) {
      barriers_.push_back({landmark.color, landmark.from, landmark.to});
    }
  }
  std::ranges::copy_if(faces_of(field), std::back_inserter(barriers_), &Face::is_wall);

  const Vec2 span = field.floor.size.value_or(Vec2{}) - 2.02 * clearance_ * Vec2{1, 1};
  if (span.x < 0 || span.y < 0) return;
  const double spacing =
      std::max(std::sqrt(span.x * span.y / kPlaces), (span.x + span.y) / kPlaces);
  const int columns = 1 + static_cast<int>(span.x / spacing);
  const int rows = 1 + static_cast<int>(span.y / spacing);
  for (int i = 0; i <= columns; ++i) {
    for (int j = 0; j <= rows; ++j) {
      const Vec2 place{span.x * (1.0 * i / columns - 0.5), span.y * (1.0 * j / rows - 0.5)};
      if (room_along(place, place) >= clearance_) places_.push_back(place);
    }
  }
  link();
}

double Roadmap::room_along(Vec2 from, Vec2 to) const {
  double room = kNoWay;
  for (const Face& face : barriers_) {
    if (straddles(from, to, face.from, face.to) && straddles(face.from, face.to, from, to))
      return 0;
    room = std::min({room, distance_to_segment(face.from, from, to),
                     distance_to_segment(face.to, from, to),
                     distance_to_segment(from, face.from, face.to),
                     distance_to_segment(to, face.from, face.to)});
  }
  return room;
}

// Floyd and Warshall's algorithm, on straight drives between any two places.
void Roadmap::link() {
  constexpr float kCorner = 0.1F;  // What turning costs, in metres.
  const int count = static_cast<int>(places_.size());
  distances_.reset({count, count}, kNoWay);
  next_.reset({count, count});
  for (int a = 0; a < count; ++a) {
    for (int b = a; b < count; ++b) {
      if (room_along(places_[a], places_[b]) < clearance_) continue;
      distances_(a, b) = distances_(b, a) = static_cast<float>(norm(places_[a] - places_[b]));
      next_(b, a) = b;
      next_(a, b) = a;
    }
  }
  for (int via = 0; via < count; ++via) {
    for (int from = 0; from < count; ++from) {
      const float first = distances_(via, from) + kCorner;
      for (int to = 0; to < count; ++to) {
        if (first + distances_(to, via) >= distances_(to, from)) continue;
        distances_(to, from) = first + distances_(to, via);
        next_(to, from) = next_(via, from);
      }
    }
  }
}

std::vector<int> Roadmap::in_reach_of(Vec2 start) const {
  const double needed = std::min(clearance_, 0.98 * room_along(start, start));
  std::vector<int> reached;
  for (int place = 0; place < std::ssize(places_); ++place) {
    if (room_along(start, places_[place]) > needed) reached.push_back(place);
  }
  return reached;
}

std::vector<double> Roadmap::distances_from(Vec2 start) const {
  std::vector<double> all(places_.size(), kNoWay);
  for (const int first : in_reach_of(start)) {
    const double lead = norm(places_[first] - start);
    for (int to = 0; to < std::ssize(all); ++to) {
      all[to] = std::min(all[to], lead + distance(first, to));
    }
  }
  return all;
}

std::vector<Vec2> Roadmap::route(Vec2 start, int to) const {
  const std::vector<int> reached = in_reach_of(start);
  // Of equal ways, the one with the longest first leg has the fewest corners.
  const auto first = std::ranges::min_element(reached, {}, [&](int place) {
    return 0.98 * norm(places_[place] - start) + distance(place, to);
  });
  if (first == reached.end() || std::isinf(distance(*first, to))) return {};
  std::vector<Vec2> corners{places_[*first]};
  for (int place = *first; place != to;) {
    place = next_(to, place);
    corners.push_back(places_[place]);
  }
  return corners;
}

}  // namespace ocellus::tour
