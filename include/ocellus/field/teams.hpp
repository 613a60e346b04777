#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "ocellus/field/field.hpp"

namespace ocellus {

/// The classes that mark the teams, and the kinds of object that their robots are.
inline constexpr std::array<std::string_view, 2> kTeamColors{"blue", "yellow"};
inline constexpr std::array<std::string_view, 2> kRobotKinds{"robot_blue", "robot_yellow"};

[[nodiscard]] constexpr bool is_robot(std::string_view kind) {
  return kind == kRobotKinds[0] || kind == kRobotKinds[1];
}

/// One team's robots, as an overhead camera sees them.
struct Team {
  std::string_view kind;  ///< One of `kRobotKinds`.
  Label color = kUnknown;
  double height = 0;        ///< Of the tag above the floor.
  Tag tag;                  ///< It has no ids if the field lacks their colours.
  bool any_layout = false;  ///< The tag is only the likeliest: the robots may wear another.
};

/// The teams whose colours a field with markers has. What its description leaves out is as usual
/// in the league.
[[nodiscard]] std::vector<Team> teams_of(const Field& field);

/// The classes that tell a team's robots apart: those with no other role, in the field's order.
[[nodiscard]] std::vector<Label> identity_colors(const Field& field);

/// As `Field::label_of`, but the field may write the name in any letter case.
[[nodiscard]] std::optional<Label> class_named(const Field& field, std::string_view name);

}  // namespace ocellus
