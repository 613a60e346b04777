#include "robots.hpp"

#include <algorithm>
#include <array>

#include "ocellus/field/teams.hpp"
#include "paint.hpp"
#include "props.hpp"

namespace ocellus::sim {
namespace {

/// Between those of `draw_world` and of `draw_moment`.
constexpr std::uint64_t kFirstRobotStream = 100;

/// Screws, boards and plugs, scattered over a drum's top.
void add_parts(const Drum& deck, int count, Chance& chance, std::vector<Solid>& solids) {
  for (; count > 0; --count) {
    const Drum part{
        deck.base + above(chance.in_ring(0.3 * deck.radius, 0.85 * deck.radius), deck.height),
        deck.radius * chance.between(0.02, 0.15), deck.radius * chance.between(0.05, 0.16)};
    const Color color = chance.happens(0.25) ? draw_vivid(chance) : draw_drab(chance, 0.1, 0.9);
    solids.push_back({part, {color, kUnknown, 0.6F}});
  }
}

void add_struts(const World& world, const Mirror& mirror, Chance& chance,
                std::vector<Solid>& solids) {
  const int struts = std::array{0, 0, 2, 3, 4}[chance.below(5)];  // None with a clear tube.
  const Material material{chance.happens(0.7) ? grey(0.015F) : grey(0.5F), kUnknown, 0.3F};
  const double foot = world.robot_radius * chance.uniform(0.6, 0.9);
  const float radius = chance.between(0.008 * world.robot_radius, 0.02 * world.robot_radius);
  for (int i = 0; i < struts; ++i) {
    // They leave the view ahead free.
    const Vec2 out = towards(2 * kPi * (i + 0.5) / struts);
    const Vec3 head = above(2 * mirror.radius * out, world.camera.position.z + 2 * mirror.radius);
    const Vec3 base = above(foot * out, 0);
    // Short pieces have tight bounds, which keeps them out of most tiles.
    constexpr int kPieces = 6;
    for (int piece = 0; piece < kPieces; ++piece) {
      solids.push_back({Capsule{mix(base, head, piece / float{kPieces}),
                                mix(base, head, (piece + 1) / float{kPieces}), radius},
                        material});
    }
  }
}

/// In MSL the robots are black by rule, and `black` is a class with no other role.
Material chassis_of_others(const World& world, Chance& chance) {
  const auto black = world.field.label_of("black");
  if (black && !world.field.walls) return painted(world, *black, 0.1F);
  const bool dark = world.field.markers != Markers::kNone || chance.happens(0.6);
  return {dark ? draw_drab(chance, 0.08, 0.2) : draw_drab(chance, 0.3, 0.8), kUnknown, 0.2F};
}

std::optional<Team> team_at(const Field& field, int index) {
  for (Team& team : teams_of(field)) {
    if (team.kind == kRobotKinds[index % 2]) return std::move(team);
  }
  return std::nullopt;
}

/// Steps of five spread a few robots over all the colours.
const TagId* tag_id(const World& world, const Team& team, int index) {
  const std::vector<TagId>& ids = team.tag.ids;
  if (ids.empty()) return nullptr;
  const std::size_t step = ids.size() % 5 == 0 ? 1 : 5;
  return &ids[(world.seed + step * (index / 2) + 3 * (index % 2)) % ids.size()];
}

Solid patch_at(const TagPatch& patch, double height, const Material& material) {
  constexpr float kPaper = 0.0005F;
  const auto half_width = static_cast<float>(patch.size.y / 2);
  if (patch.round)
    return {Drum{above(patch.centre, height - kPaper), kPaper, half_width}, material};
  const Vec2 half{patch.size.x / 2, 0};
  return {Card{above(patch.centre - half, height), above(patch.centre + half, height), half_width},
          material};
}

std::vector<Solid> marked_robot(const World& world, const Team& team, int index,
                                const Material& shell, int object) {
  constexpr double kTopSide = 0.075;
  const std::vector<TagPatch>& patches = team.tag.patches;
  std::vector<Solid> solids{
      {Drum{{}, static_cast<float>(team.height - 0.001), static_cast<float>(world.robot_radius)},
       shell},
      patch_at(patches.front(), team.height, painted(world, team.color))};
  solids.back().object = object;
  if (world.field.markers == Markers::kVsss) {
    solids.push_back(patch_at({{}, {kTopSide, kTopSide}}, team.height - 0.0005, shell));
  }
  const TagId* const id = tag_id(world, team, index);
  for (std::size_t i = 1; id != nullptr && i < patches.size(); ++i) {
    solids.push_back(patch_at(patches[i], team.height, painted(world, id->colors[i - 1])));
  }
  return solids;
}

}  // namespace

std::vector<Solid> draw_body(const World& world, Chance& chance) {
  if (world.view == View::kOverhead) return {};
  const auto radius = static_cast<float>(world.robot_radius);
  const Drum chassis{{}, radius * chance.between(0.35, 0.55), radius};
  const Color color =
      chance.happens(0.7) ? draw_drab(chance, 0.1, 0.3) : draw_drab(chance, 0.4, 0.9);
  std::vector<Solid> solids{{chassis, {color, kUnknown, 0.2F}}};
  add_parts(chassis, 14, chance, solids);

  const auto on_deck = [&] {
    return above(chance.in_ring(0.4 * radius, 0.8 * radius), chassis.height + 0.1 * radius);
  };
  for (const double hue : {0.0, chance.uniform(0, 360)}) {
    add_cable(on_deck(), 0.15F * radius, 0.02F * radius, 4, paint_of(hue, 0.85, 0.8), chance,
              solids);
  }
  const Color led = 3 * paint_of(std::array{0, 15, 120, 225}[chance.below(4)], 0.9, 1);
  solids.push_back({sphere(on_deck(), 0.045F * radius), {.color = led, .glows = true}});

  if (const auto* mirror = std::get_if<Mirror>(&world.camera.optics)) {
    const auto lens_height = static_cast<float>(world.camera.position.z - mirror->distance);
    const float lens_radius = std::min(0.15F * radius, 0.5F * static_cast<float>(mirror->distance));
    solids.push_back({Drum{{}, lens_height, lens_radius}, {grey(0.01F)}});
    add_struts(world, *mirror, chance, solids);
  }
  return solids;
}

std::optional<Label> team_of(const Field& field, int index) {
  const std::optional<Team> team = team_at(field, index);
  return team ? std::optional(team->color) : std::nullopt;
}

std::optional<int> robot_id(const World& world, int index) {
  const std::optional<Team> team = team_at(world.field, index);
  const TagId* const id = team ? tag_id(world, *team, index) : nullptr;
  return id != nullptr ? std::optional(id->id) : std::nullopt;
}

std::vector<Solid> other_robot(const World& world, int index, int object) {
  Chance chance(world.seed, kFirstRobotStream + index);
  const auto radius = static_cast<float>(world.robot_radius);
  const Material material = chassis_of_others(world, chance);
  if (const auto team = team_at(world.field, index)) {
    return marked_robot(world, *team, index, material, object);
  }
  const Drum chassis{{}, radius * chance.between(0.7, 1.2), radius};
  const Drum tower{{}, radius * chance.between(1.8, 2.6), radius * chance.between(0.25, 0.5)};
  std::vector<Solid> solids{{chassis, material}, {tower, material}};
  add_parts(chassis, 6, chance, solids);
  return solids;
}

}  // namespace ocellus::sim
