#include "ocellus/field/teams.hpp"

#include <algorithm>

#include "spelling.hpp"

namespace ocellus {
namespace {

// Each letter is the first of a colour's name. An id whose colours the field lacks is left out.
std::vector<TagId> ids_of(const Field& field, std::initializer_list<std::string_view> codes) {
  constexpr std::array<std::string_view, 4> kNames{"pink", "green", "red", "cyan"};
  std::vector<TagId> ids;
  for (int number = 0; const std::string_view code : codes) {
    TagId id{number++};
    for (const char letter : code) {
      const auto* name = std::ranges::find(kNames, letter, [](auto each) { return each.front(); });
      if (const std::optional<Label> color = class_named(field, *name)) id.colors.push_back(*color);
    }
    if (id.colors.size() == code.size()) ids.push_back(std::move(id));
  }
  return ids;
}

// The dots are at the front left, the front right, the back left and the back right.
Tag standard_pattern(const Field& field) {
  const auto dot = [](double forward, double left, double diameter = 0.04) {
    return TagPatch{{forward, left}, {diameter, diameter}, true};
  };
  return {{dot(0, 0, 0.05), dot(0.035, 0.054772), dot(0.035, -0.054772), dot(-0.054772, 0.035),
           dot(-0.054772, -0.035)},
          ids_of(field, {"ppgp", "gpgp", "gggp", "pggp", "pppg", "gppg", "ggpg", "pgpg", "gggg",
                         "pppp", "ppgg", "ggpp", "gpgg", "gppp", "pggg", "pgpp"})};
}

// The team's bar is in front, and the squares behind it are on the left and on the right.
Tag bar_and_squares(const Field& field) {
  return {{{{0.0175, 0}, {0.03, 0.065}},
           {{-0.0175, 0.0175}, {0.03, 0.03}},
           {{-0.0175, -0.0175}, {0.03, 0.03}}},
          ids_of(field, {"rg", "rp", "rc", "gr", "gp", "gc", "pr", "pg", "pc", "cr", "cg", "cp"})};
}

}  // namespace

std::optional<Label> class_named(const Field& field, std::string_view name) {
  for (std::size_t i = 0; i < field.colors.size(); ++i) {
    if (lower_case(field.colors[i].name) == name) return static_cast<Label>(i + 1);
  }
  return std::nullopt;
}

std::vector<Team> teams_of(const Field& field) {
  const bool ssl = field.markers == Markers::kSsl;
  // Robots are built a few millimetres under the limit.
  const double usual_height = ssl ? 0.145 : 0.07;
  std::vector<Team> teams;
  for (std::size_t i = 0; i < kTeamColors.size() && field.markers != Markers::kNone; ++i) {
    const std::optional<Label> color = class_named(field, kTeamColors[i]);
    if (!color) continue;
    const auto found = std::ranges::find(field.teams, *color, &TeamDescription::color);
    const TeamDescription described = found == field.teams.end() ? TeamDescription{} : *found;
    teams.push_back({kRobotKinds[i], *color, described.height.value_or(usual_height),
                     described.tag.value_or(ssl ? standard_pattern(field) : bar_and_squares(field)),
                     !ssl && !described.tag});
  }
  return teams;
}

std::vector<Label> identity_colors(const Field& field) {
  std::vector<Label> colors = field.object_colors();
  std::erase_if(colors, [&](Label color) {
    return std::ranges::count(kTeamColors, lower_case(field.name_of(color))) > 0 ||
           std::ranges::count(field.movables, color, &Movable::color) > 0 ||
           std::ranges::count(field.landmarks, color, &Landmark::color) > 0;
  });
  return colors;
}

}  // namespace ocellus
