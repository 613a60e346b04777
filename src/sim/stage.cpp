#include "stage.hpp"

#include <algorithm>

#include "hall.hpp"
#include "props.hpp"
#include "robots.hpp"
#include "shapes.hpp"

namespace ocellus::sim {
namespace {

constexpr int kCarpetSurface = -1;
constexpr int kHallSurface = -2;

/// Whether any ray of the beam can touch the capsule. It may wrongly say yes, but never no.
bool may_meet(const Beam& beam, const Capsule& hull) {
  const Vec3 from = hull.from - beam.middle.origin;
  const Vec3 to = hull.to - beam.middle.origin;
  const float farthest = std::max(dot(from, beam.middle.direction), dot(to, beam.middle.direction));
  const float reach = hull.radius + beam.slack;
  if (beam.angle > 1) return true;
  if (farthest < -reach) return false;

  // Seen along the beam, the capsule's axis is a segment, and the beam at its widest is a disc.
  const auto across = [&](Vec3 v) {
    return v - dot(v, beam.middle.direction) * beam.middle.direction;
  };
  const Vec3 start = across(from);
  const Vec3 along = across(to) - start;
  const float share = -dot(start, along) / std::max(dot(along, along), 1e-12F);
  const Vec3 gap = start + std::clamp(share, 0.0F, 1.0F) * along;
  const float tangent = beam.angle * (1 + 0.6F * beam.angle * beam.angle);  // Never too small.
  const float width = reach + tangent * (farthest + reach);
  return dot(gap, gap) <= width * width;
}

/// Blinn's highlight, to the power of 64.
float highlight(Vec3 normal, Vec3 to_lamp, Vec3 to_camera) {
  float strength = std::max(0.0F, dot(normal, unit(to_lamp + to_camera)));
  if (strength < 0.85F) return 0;
  for (int i = 0; i < 6; ++i) strength *= strength;
  return strength;
}

}  // namespace

Stage::Stage(const World& world, const Moment& moment)
    : world_(world), cast_(assemble(world, moment)), carpet_(world, cast_.solids) {
  for (const Solid& solid : cast_.solids) hulls_.push_back(hull_of(solid));
}

Stage::Cast Stage::assemble(const World& world, const Moment& moment) {
  Cast cast;
  auto& [solids, names] = cast;
  for (const Solid& part : world.body) solids.push_back(placed(part, moment.robot));
  solids.insert(solids.end(), world.scenery.begin(), world.scenery.end());
  solids.insert(solids.end(), moment.distractors.begin(), moment.distractors.end());
  for (const Landmark& landmark : world.field.landmarks) names.push_back(landmark.name);

  for (const Ball& ball : moment.balls) {
    const Movable& movable = world.field.movables.at(ball.movable);
    const auto radius = static_cast<float>(*movable.diameter / 2);
    solids.push_back({sphere(above(ball.position, radius), radius),
                      painted(world, movable.color, 2), static_cast<int>(names.size())});
    names.push_back(movable.name);
  }
  for (int i = 0; i < std::ssize(moment.others); ++i) {
    for (const Solid& part : other_robot(world, i, static_cast<int>(names.size()))) {
      solids.push_back(placed(part, moment.others[i]));
    }
    if (const auto team = team_of(world.field, i)) {
      names.push_back("robot_" + std::string(world.field.name_of(*team)));
    }
  }
  return cast;
}

std::vector<int> Stage::solids_in(const Beam& beam) const {
  std::vector<int> indices;
  for (int i = 0; i < std::ssize(hulls_); ++i) {
    if (may_meet(beam, hulls_[i])) indices.push_back(i);
  }
  return indices;
}

Sample Stage::trace(const Ray& ray, std::span<const int> solids, float pixel_angle) const {
  float nearest = ray.direction.z < 0 ? -ray.origin.z / ray.direction.z : kMiss;
  int met = -1;
  for (const int index : solids) {
    const float distance = distance_along(ray, cast_.solids[index]);
    if (distance < nearest) {
      nearest = distance;
      met = index;
    }
  }

  const Vec3 point = ray.at(nearest);
  if (met >= 0) {
    const Solid& solid = cast_.solids[met];
    return {shade(solid, point, ray), met, solid.object, solid.material.label,
            met < std::ssize(world_.body)};
  }
  if (!carpet_.covers(point)) return {hall_light(world_, ray), kHallSurface};
  const auto [light, label] = carpet_.look(point, ray.direction, nearest * pixel_angle);
  return {past_hard_shadow(light, point), kCarpetSurface, kNoObject, label};
}

Color Stage::shade(const Solid& solid, Vec3 point, const Ray& ray) const {
  const Material& material = solid.material;
  if (material.glows) return material.color;
  const Vec3 normal = normal_at(solid, point, ray);
  // What faces down is lit by the floor, and takes on some of its colour.
  const Color bounced = world_.paints[world_.field.floor.color] + grey(0.1F);
  Color diffuse =
      mix(bounced, grey(1), std::min(1.0F, 0.85F + 0.7F * normal.z)) * world_.lighting.ambient;
  Color glint;
  for (const Lamp& lamp : world_.lighting.lamps) {
    const Color light = light_from(lamp, point, normal);
    diffuse += light;
    if (material.gloss > 0 && light.y > 0) {
      glint += highlight(normal, unit(lamp.position - point), -1 * ray.direction) * light;
    }
  }
  return past_hard_shadow(material.color * diffuse + material.gloss * glint, point);
}

Color Stage::past_hard_shadow(Color light, Vec3 point) const {
  const auto& shadow = world_.lighting.hard_shadow;
  if (!shadow) return light;
  const double depth =
      (dot(below(point), shadow->normal) - shadow->offset) / (0.2 * world_.robot_radius);
  return mix(light, shadow->passed * light, static_cast<float>(std::clamp(depth, 0.0, 1.0)));
}

}  // namespace ocellus::sim
