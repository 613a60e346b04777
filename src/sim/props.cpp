#include "props.hpp"

#include <algorithm>
#include <array>

#include "draw.hpp"
#include "paint.hpp"

namespace ocellus::sim {
namespace {

/// Keeps two surfaces from fighting over the same pixels.
constexpr double kGap = 0.003;

Panel panel(Vec2 from, Vec2 to, double bottom, double top) {
  return {above(from, bottom), above(to, bottom), static_cast<float>(top - bottom)};
}

void add_posts(const Landmark& goal, const Solid& like, std::vector<Solid>& solids) {
  const auto radius = static_cast<float>(goal.top / 16);
  const std::array path{above(goal.from, 0), above(goal.from, goal.top), above(goal.to, goal.top),
                        above(goal.to, 0)};
  for (int i = 0; i < 3; ++i) {
    solids.push_back({Capsule{path[i], path[i + 1], radius}, like.material, like.object});
  }
}

/// The sides are painted inside and dark outside.
void add_sides(const World& world, const Landmark& goal, Vec2 inward, const Solid& like,
               std::vector<Solid>& solids) {
  const Material outside =
      world.field.walls ? painted(world, world.field.walls->color) : Material{grey(0.02F)};
  const Vec2 reach = depth_of(goal) * inward;
  const Vec2 along = (goal.to - goal.from) / norm(goal.to - goal.from);
  for (const auto& [end, out] : {std::pair(goal.from, -kGap * along), {goal.to, kGap * along}}) {
    solids.push_back({panel(end, end + reach, 0, goal.top), like.material, like.object});
    solids.push_back({panel(end + out, end + out + reach, 0, goal.top), outside});
  }
}

/// A place just outside the floor.
Vec2 draw_beside(Vec2 corner, Chance& chance) {
  const Vec2 ring = corner + chance.uniform(0.45, 1.3) * Vec2{1, 1};
  const Vec2 place = chance.in_box(ring);
  if (chance.happens(ring.x / (ring.x + ring.y))) return {place.x, std::copysign(ring.y, place.y)};
  return {std::copysign(ring.x, place.x), place.y};
}

void add_person(Vec2 place, Chance& chance, std::vector<Solid>& solids) {
  const Vec2 across = 0.1 * chance.direction();
  const double hips = chance.happens(0.3) ? 0.3 : chance.uniform(0.7, 0.95);  // Some crouch.
  const Material trousers{chance.happens(0.3) ? draw_vivid(chance) : draw_drab(chance, 0.08, 0.4)};
  const Material shirt{chance.happens(0.8) ? draw_vivid(chance) : draw_drab(chance, 0.1, 1)};
  for (const Vec2 foot : {place + across, place - across}) {
    solids.push_back({Capsule{above(foot, 0), above(foot, hips), 0.075F}, trousers});
  }
  solids.push_back({Capsule{above(place, hips + 0.1), above(place, hips + 0.42), 0.19F}, shirt});
  solids.push_back({sphere(above(place, hips + 0.7), 0.1F), {draw_skin(chance)}});
}

}  // namespace

Vec2 nearest_on(const LineSegment& segment, Vec2 point) {
  const Vec2 along = segment.to - segment.from;
  const double share = dot(point - segment.from, along) / std::max(dot(along, along), 1e-12);
  return segment.from + std::clamp(share, 0.0, 1.0) * along;
}

double distance_to(const LineSegment& segment, Vec2 point) {
  return norm(point - nearest_on(segment, point));
}

double depth_of(const Landmark& landmark) {
  const bool is_goal = landmark.bottom == 0 && landmark.name.find("goal") != std::string::npos;
  return is_goal ? norm(landmark.to - landmark.from) / 8 : 0;
}

void add_walls(const World& world, std::vector<Solid>& solids) {
  const auto& walls = world.field.walls;
  if (!walls) return;
  const auto [x, y] = floor_corner(world);
  const std::array<Vec2, 4> corners{{{x, y}, {-x, y}, {-x, -y}, {x, -y}}};
  for (int i = 0; i < 4; ++i) {
    solids.push_back(
        {panel(corners[i], corners[(i + 1) % 4], 0, *walls->height), painted(world, walls->color)});
  }
}

void add_landmarks(const World& world, std::vector<Solid>& solids) {
  int object = 0;
  for (const Landmark& landmark : world.field.landmarks) {
    const Vec2 along = (landmark.to - landmark.from) / norm(landmark.to - landmark.from);
    const Vec2 inward = (cross(along, landmark.from) > 0 ? -1 : 1) * Vec2{-along.y, along.x};
    const Solid face{panel(landmark.from + kGap * inward, landmark.to + kGap * inward,
                           landmark.bottom, landmark.top),
                     painted(world, landmark.color, 0.3F), object++};
    const bool is_goal = depth_of(landmark) > 0;
    if (is_goal && world.options.open_goals) {
      add_posts(landmark, face, solids);
      continue;
    }
    solids.push_back(face);
    if (is_goal) add_sides(world, landmark, inward, face, solids);
  }
}

void add_onlookers(const World& world, Chance& chance, std::vector<Solid>& solids) {
  const Vec2 corner = floor_corner(world);
  const int most = std::min(30, 5 + static_cast<int>(2 * (corner.x + corner.y)));
  for (int people = chance.count(most / 2, most); people > 0; --people) {
    add_person(draw_beside(corner, chance), chance, solids);
  }
  for (int bags = chance.count(most / 2, most); bags > 0; --bags) {
    const Drum bag{above(draw_beside(corner, chance), 0), chance.between(0.1, 0.7),
                   chance.between(0.08, 0.25)};
    solids.push_back({bag, {draw_vivid(chance)}});
  }
}

void add_cable(Vec3 start, float step, float radius, int steps, Color color, Chance& chance,
               std::vector<Solid>& solids) {
  double heading = chance.within(kPi);
  const double curl = chance.within(0.6);
  for (Vec3 from = start; steps > 0; --steps) {
    heading += curl + chance.within(0.4);
    const Vec3 to = from + above(step * towards(heading), 0);
    solids.push_back({Capsule{from, to, radius}, {color, kUnknown, 0.5F}});
    from = to;
  }
}

void add_loose_cable(Vec2 place, double robot_radius, Chance& chance, std::vector<Solid>& solids) {
  const float radius = chance.between(0.03 * robot_radius, 0.05 * robot_radius);
  const Color red = paint_of(chance.uniform(-8, 12), 0.85, 0.85);
  add_cable(above(place, radius), static_cast<float>(0.55 * robot_radius), radius, 8, red, chance,
            solids);
}

void add_arm(Vec2 place, Vec2 target, Chance& chance, std::vector<Solid>& solids) {
  const Material skin{draw_skin(chance), kUnknown, 0.1F};
  const Vec2 heading =
      towards(std::atan2(target.y - place.y, target.x - place.x) + chance.within(1));
  const auto at = [&](Vec3 offset) { return above(place, 0) + turned(offset, heading); };
  for (const float side : {-0.03F, -0.01F, 0.01F, 0.03F}) {
    solids.push_back(
        {Capsule{at({-0.04F, side, 0.05F}), at({0.04F, 1.5F * side, 0.01F}), 0.009F}, skin});
  }
  solids.push_back({Capsule{at({-0.09F, 0, 0.07F}), at({-0.06F, 0, 0.055F}), 0.036F}, skin});
  solids.push_back({Capsule{at({-0.1F, 0, 0.075F}), at({-0.28F, 0, 0.26F}), 0.028F}, skin});
  solids.push_back(
      {Capsule{at({-0.28F, 0, 0.26F}), at({-0.45F, 0, 0.55F}), 0.045F}, {draw_vivid(chance)}});
}

}  // namespace ocellus::sim
