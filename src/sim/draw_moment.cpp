#include <algorithm>

#include "draw.hpp"
#include "props.hpp"

namespace ocellus::sim {
namespace {

/// Above those of `draw_world`.
constexpr std::uint64_t kFirstStream = 1000;

/// Finds places on the floor where nothing else stands.
class Places {
 public:
  explicit Places(const World& world) : world_(world) {}

  /// The first proposal that is free, or on a hopelessly crowded floor, the last.
  template <class Propose>
  Vec2 take(double radius, const Propose& propose) {
    Vec2 place = propose();
    for (int attempt = 0; attempt < 200 && !is_free(place, radius); ++attempt) place = propose();
    taken_.push_back({place, radius});
    return place;
  }

 private:
  struct Disc {
    Vec2 centre;
    double radius;
  };

  [[nodiscard]] bool is_free(Vec2 place, double radius) const {
    const Vec2 corner = floor_corner(world_);
    const auto touches = [&](Disc disc) {
      return norm(place - disc.centre) < radius + disc.radius;
    };
    const auto is_against = [&](const Landmark& landmark) {
      return distance_to({landmark.from, landmark.to}, place) < radius + depth_of(landmark);
    };
    return std::abs(place.x) + radius < corner.x && std::abs(place.y) + radius < corner.y &&
           std::ranges::none_of(taken_, touches) &&
           std::ranges::none_of(world_.field.landmarks, is_against);
  }

  const World& world_;
  std::vector<Disc> taken_;
};

/// A forward camera mostly faces something worth seeing, as it does in play.
double draw_heading(const World& world, Vec2 position, Chance& chance) {
  if (world.view != View::kForward || chance.happens(0.2)) return chance.within(kPi);
  Vec2 target;
  if (const auto& landmarks = world.field.landmarks; !landmarks.empty()) {
    const Landmark& landmark = landmarks[chance.below(landmarks.size())];
    target = (landmark.from + landmark.to) / 2;
  }
  return std::atan2(target.y - position.y, target.x - position.x) + chance.within(25 * kDegree);
}

/// Up to `reach` robot radii away. It is before a forward camera with probability `in_view`.
Vec2 draw_nearby(const World& world, const Pose& robot, double reach, double in_view,
                 Chance& chance) {
  if (world.view == View::kOverhead) return chance.in_box(floor_corner(world));
  const bool ahead = world.view == View::kForward && chance.happens(in_view);
  const double bearing = chance.within(ahead ? 25 * kDegree : kPi);
  const double distance = world.robot_radius * chance.uniform(ahead ? 4 : 2, reach);
  return robot.position + distance * towards(robot.heading + bearing);
}

}  // namespace

Moment draw_moment(const World& world, std::uint64_t number, BallPlace ball) {
  Chance chance(world.seed, kFirstStream + number);
  const double radius = world.robot_radius;
  Places places(world);
  Moment moment{.seed = chance.bits(), .exposure = chance.between(0.92, 1.08)};

  // The robot's place leaves room for a ball in the dribbler.
  const Vec2 position =
      places.take(1.7 * radius, [&] { return chance.in_box(0.85 * floor_corner(world)); });
  moment.robot = {position, draw_heading(world, position, chance)};
  const auto place_nearby = [&](double size, double reach, double in_view) {
    return places.take(size,
                       [&] { return draw_nearby(world, moment.robot, reach, in_view, chance); });
  };

  // A square top reaches farther than the body under it.
  const double room = world.field.markers == Markers::kVsss ? 1.33 * radius : radius;
  for (int others = world.view == View::kOverhead ? 6 : chance.count(0, 3); others > 0; --others) {
    moment.others.push_back({place_nearby(room, 20, 0.25), chance.within(kPi)});
  }

  for (int i = 0; ball != BallPlace::kAbsent && i < std::ssize(world.field.movables); ++i) {
    const double ball_radius = *world.field.movables[i].diameter / 2;
    const Vec2 dribbler = position + (radius + ball_radius) * towards(moment.robot.heading);
    // Further away, a small ball is no more than a pixel or two.
    const double reach = std::clamp(35 * ball_radius / radius, 5.0, 12.0);
    moment.balls.push_back({i, ball == BallPlace::kInDribbler && i == 0
                                   ? dribbler
                                   : place_nearby(ball_radius, reach, 0.85)});
  }

  if (world.options.distractors) {
    const auto spot = [&] { return place_nearby(radius, 8, 0.6); };
    if (chance.happens(0.4)) add_loose_cable(spot(), radius, chance, moment.distractors);
    if (chance.happens(0.3)) add_arm(spot(), position, chance, moment.distractors);
  }
  return moment;
}

}  // namespace ocellus::sim
