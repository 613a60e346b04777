#include "overhead_update.hpp"

#include <algorithm>

#include "ocellus/field/pitch.hpp"
#include "ocellus/field/teams.hpp"

namespace ocellus {
namespace {

bool same_but_for_teams(Field field, const Field& other) {
  field.teams = other.teams;
  return field == other;
}

std::optional<double> height_in(const Field& field, Label team) {
  const auto found = std::ranges::find(field.teams, team, &TeamDescription::color);
  return found == field.teams.end() ? std::nullopt : found->height;
}

// The teams come out in the order that a description is read in.
std::vector<TeamDescription> teams_with_heights(const Field& field, const OverheadOptions& options,
                                                const Field& before) {
  std::vector<TeamDescription> teams;
  for (const Team& team : teams_of(field)) {
    const auto found = std::ranges::find(field.teams, team.color, &TeamDescription::color);
    TeamDescription told = found == field.teams.end() ? TeamDescription{team.color} : *found;
    if (!told.height) told.height = height_in(before, team.color);
    if (const auto& given = options.robot_heights[team.kind == kRobotKinds[0] ? 0 : 1]) {
      told.height = given;
    }
    if (told.height || told.tag) teams.push_back(std::move(told));
  }
  return teams;
}

}  // namespace

Field in_view(Field field, FieldPart part) {
  // A camera over a half sees a little of the other half too.
  const auto share = [](int side) { return side != 0 ? 0.6 : 1; };
  if (const std::optional<Vec2> size = field.floor.size) {
    field.floor.size = {share(part.x) * size->x, share(part.y) * size->y};
  }
  return field;
}

OverheadFacts overhead_facts(const Field& described, const OverheadOptions& options,
                             const Profile& previous) {
  const OverheadSetup& before = previous.camera.overhead;
  OverheadFacts facts{
      described,
      {options.id.value_or(before.id), options.part.value_or(before.part),
       options.x_towards ? options.x_towards : before.x_towards, options.field_size}};
  if (!options.field_size && before.field_size &&
      same_but_for_teams(with_pitch(described, *before.field_size), previous.field)) {
    facts.setup.field_size = before.field_size;
  }
  if (facts.setup.field_size) facts.field = with_pitch(described, *facts.setup.field_size);
  const bool same_league =
      previous.field.markers == described.markers && previous.field.colors == described.colors;
  facts.field.teams =
      teams_with_heights(described, options, same_league ? previous.field : Field{});
  return facts;
}

}  // namespace ocellus
