#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <string>
#include <vector>

#include "ocellus/field/description.hpp"

namespace ocellus {
namespace {

/// Quoted where YAML would otherwise misread it, as with a class named `null`.
std::string scalar(std::string_view text) {
  YAML::Emitter emitter;
  emitter << std::string(text);
  return emitter.c_str();
}

std::string point(Vec2 p) { return fmt::format("[{}, {}]", p.x, p.y); }

/// fmt prints the fewest digits that read back as the same number.
std::string optional_length(std::string_view key, std::optional<double> metres) {
  return metres ? fmt::format(", {}: {}", key, *metres) : "";
}

template <class T, class Describe>
std::string list(std::string_view indent, std::string_view key, const std::vector<T>& items,
                 const Describe& describe) {
  std::string yaml = items.empty() ? "" : fmt::format("{}{}:\n", indent, key);
  for (const T& item : items) yaml += fmt::format("{}  - {}\n", indent, describe(item));
  return yaml;
}

std::string layout(const Lines& lines) {
  const auto segment = [](const LineSegment& s) {
    return fmt::format("[{}, {}, {}, {}]", s.from.x, s.from.y, s.to.x, s.to.y);
  };
  const auto arc = [](const LineArc& a) {
    return fmt::format("[{}, {}, {}, {}, {}]", a.centre.x, a.centre.y, a.radius, a.from, a.to);
  };
  return list("  ", "segments", lines.segments, segment) + list("  ", "arcs", lines.arcs, arc);
}

std::string extent(const Landmark& landmark) {
  std::string yaml;
  if (landmark.from != landmark.to) {
    yaml += fmt::format(", from: {}, to: {}", point(landmark.from), point(landmark.to));
  }
  if (landmark.top != landmark.bottom) yaml += ", z: " + point({landmark.bottom, landmark.top});
  return yaml;
}

std::string team_yaml(const TeamDescription& team, const Field& field) {
  std::string yaml = fmt::format("  {}:\n    height:", scalar(field.name_of(team.color)));
  yaml += team.height ? fmt::format(" {}\n", *team.height) : "\n";
  if (!team.tag) return yaml;
  yaml += list("    ", "tag", team.tag->patches, [](const TagPatch& p) {
    return fmt::format("[{}, {}, {}, {}]", p.centre.x, p.centre.y, p.size.x, p.size.y);
  });
  yaml += "    ids:\n";
  for (const auto& [id, colors] : team.tag->ids) {
    std::vector<std::string> names;
    names.reserve(colors.size());
    for (const Label color : colors) names.push_back(scalar(field.name_of(color)));
    yaml += fmt::format("      {}: [{}]\n", id, fmt::join(names, ", "));
  }
  return yaml;
}

}  // namespace

std::string to_yaml(const Field& field) {
  const auto color = [&](Label label) { return "color: " + scalar(field.name_of(label)); };

  std::string yaml = "colors:\n";
  for (const auto& [name, word] : field.colors) {
    yaml += fmt::format("  {}: {}\n", scalar(name), scalar(word));
  }
  yaml += fmt::format("floor: {{{}{}}}\n", color(field.floor.color),
                      field.floor.size ? ", size: " + point(*field.floor.size) : "");
  if (field.walls) {
    yaml += fmt::format("walls: {{{}{}}}\n", color(field.walls->color),
                        optional_length("height", field.walls->height));
  }
  if (field.lines) {
    yaml += fmt::format("lines:\n  {}\n", color(field.lines->color));
    if (field.lines->width) yaml += fmt::format("  width: {}\n", *field.lines->width);
    yaml += layout(*field.lines);
  }
  yaml += list("", "landmarks", field.landmarks, [&](const Landmark& landmark) {
    return fmt::format("{{name: {}, {}{}}}", scalar(landmark.name), color(landmark.color),
                       extent(landmark));
  });
  yaml += list("", "movables", field.movables, [&](const Movable& movable) {
    return fmt::format("{{name: {}, {}{}}}", scalar(movable.name), color(movable.color),
                       optional_length("diameter", movable.diameter));
  });
  if (field.markers == Markers::kSsl) yaml += "markers: ssl\n";
  if (field.markers == Markers::kVsss) yaml += "markers: vsss\n";
  if (!field.teams.empty()) yaml += "teams:\n";
  for (const TeamDescription& team : field.teams) yaml += team_yaml(team, field);
  return yaml;
}

}  // namespace ocellus
