#include <yaml-cpp/depthguard.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "ocellus/field/description.hpp"
#include "ocellus/field/teams.hpp"
#include "spelling.hpp"
#include "yaml_entry.hpp"

namespace ocellus {
namespace {

/// Names go into JSON, CSV and other programs' files, where these characters need no quoting.
std::string checked_name(std::string name, const Entry& where) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '-' || c == ' ';
  };
  if (!std::ranges::all_of(lower_case(name), is_plain)) {
    where.reject("a name may hold only the letters a to z, digits, spaces, '_' and '-'");
  }
  return name;
}

std::string read_name(const Entry& entry) { return checked_name(entry.text(), entry); }

std::string read_word(const Entry& entry) {
  std::string word = lower_case(entry.text());
  if (word == "any" || find_color_word(word)) return word;
  std::vector<std::string_view> known{"any"};
  for (const ColorWord& meaning : color_words()) known.push_back(meaning.name);
  entry.reject(fmt::format("'{}' is not a colour word; {}", word, suggest(word, known)));
}

std::vector<FieldColor> read_colors(const Entry& entry) {
  std::vector<FieldColor> colors;
  for (const auto& [name, word] : entry.members()) {
    if (colors.size() == kMaxColors) word.reject(fmt::format("more than {} colours", kMaxColors));
    if (lower_case(name) == "unknown") word.reject("this name is kept for pixels of no class");
    colors.push_back({checked_name(name, word), read_word(word)});
  }
  if (colors.empty()) entry.reject("at least the floor's colour is needed");
  return colors;
}

Label read_class(const Entry& entry, const Field& field) {
  const std::string name = entry.text();
  std::vector<std::string_view> known;
  for (const FieldColor& color : field.colors) {
    known.push_back(color.name);
    if (lower_case(color.name) == lower_case(name)) return static_cast<Label>(known.size());
  }
  entry.reject(fmt::format("'{}' is not listed in 'colors'; {}", name, suggest(name, known)));
}

Label read_label(const Section& section, const Field& field) {
  return read_class(section.require("color"), field);
}

double positive(double value, const Entry& where) {
  if (value <= 0) where.reject(fmt::format("a size must be greater than 0, not {}", value));
  return value;
}

std::optional<double> read_length(const Section& section, std::string_view key) {
  const std::optional<Entry> entry = section.find(key);
  if (!entry) return std::nullopt;
  return positive(entry->number(), *entry);
}

Vec2 read_point(const Entry& entry) {
  const std::vector<double> xy = entry.numbers({"x", "y"});
  return {xy[0], xy[1]};
}

Floor read_floor(const Entry& entry, const Field& field) {
  const Section section(entry, {"color", "size"});
  Floor floor{read_label(section, field)};
  if (const auto size = section.find("size")) {
    const std::vector<double> sides = size->numbers({"length", "width"});
    floor.size = Vec2{positive(sides[0], *size), positive(sides[1], *size)};
  }
  return floor;
}

Walls read_walls(const Entry& entry, const Field& field) {
  const Section section(entry, {"color", "height"});
  return {read_label(section, field), read_length(section, "height")};
}

LineSegment read_segment(const Entry& entry) {
  const std::vector<double> v = entry.numbers({"x1", "y1", "x2", "y2"});
  const LineSegment segment{{v[0], v[1]}, {v[2], v[3]}};
  if (segment.from == segment.to) entry.reject("the two ends are the same point");
  return segment;
}

LineArc read_arc(const Entry& entry) {
  const std::vector<double> v = entry.numbers({"x", "y", "radius", "from", "to"});
  if (std::max(std::abs(v[3]), std::abs(v[4])) > 4 * std::numbers::pi) {
    entry.reject("angles are in radians; a whole circle runs from 0 to 6.2832");
  }
  if (v[3] == v[4]) entry.reject("the arc has no length; a whole circle runs from 0 to 6.2832");
  return {{v[0], v[1]}, positive(v[2], entry), v[3], v[4]};
}

Lines read_lines(const Entry& entry, const Field& field) {
  const Section section(entry, {"color", "width", "segments", "arcs"});
  Lines lines{read_label(section, field), read_length(section, "width")};
  if (lines.color == field.floor.color) entry.reject("lines cannot have the floor's own colour");
  for (const Entry& item : section.list("segments")) lines.segments.push_back(read_segment(item));
  for (const Entry& item : section.list("arcs")) lines.arcs.push_back(read_arc(item));
  return lines;
}

Landmark read_landmark(const Entry& entry, const Field& field) {
  const Section section(entry, {"name", "color", "from", "to", "z"});
  Landmark landmark{read_name(section.require("name")), read_label(section, field)};
  if (section.find("from") || section.find("to")) {
    landmark.from = read_point(section.require("from"));
    landmark.to = read_point(section.require("to"));
    if (landmark.from == landmark.to) entry.reject("'from' and 'to' are the same point");
  }
  if (const auto z = section.find("z")) {
    const std::vector<double> heights = z->numbers({"bottom", "top"});
    landmark.bottom = heights[0];
    landmark.top = heights[1];
    if (landmark.bottom < 0) z->reject("the bottom is below the floor");
    if (landmark.top <= landmark.bottom) z->reject("the top must be above the bottom");
  }
  return landmark;
}

Movable read_movable(const Entry& entry, const Field& field) {
  const Section section(entry, {"name", "color", "diameter"});
  return {read_name(section.require("name")), read_label(section, field),
          read_length(section, "diameter")};
}

Markers read_markers(const Entry& entry) {
  const std::string name = lower_case(entry.text());
  if (name == "ssl") return Markers::kSsl;
  if (name == "vsss") return Markers::kVsss;
  if (name == "none") return Markers::kNone;
  constexpr std::array<std::string_view, 3> kKnown{"ssl", "vsss", "none"};
  entry.reject(fmt::format("'{}' is not a kind of marker; {}", name, suggest(name, kKnown)));
}

TagPatch read_patch(const Entry& entry) {
  constexpr double kLargest = 0.5;
  const std::vector<double> v = entry.numbers({"forward", "left", "length", "width"});
  if (std::ranges::any_of(v, [](double length) { return std::abs(length) > kLargest; })) {
    entry.reject("too large for a robot's top; lengths are in metres");
  }
  return {{v[0], v[1]}, {positive(v[2], entry), positive(v[3], entry)}};
}

std::vector<TagPatch> read_patches(const Entry& entry) {
  constexpr double kSlack = 1e-4;
  const std::vector<Entry> items = entry.items();
  if (items.size() < 2 || items.size() > Tag::kMostPatches) {
    entry.reject(
        fmt::format("a tag has the team's patch, and then 1 to {} others", Tag::kMostPatches - 1));
  }
  std::vector<TagPatch> patches;
  for (const Entry& item : items) {
    const TagPatch patch = read_patch(item);
    for (const TagPatch& other : patches) {
      const Vec2 apart = patch.centre - other.centre;
      const Vec2 reach = (patch.size + other.size) / 2;
      if (std::abs(apart.x) < reach.x - kSlack && std::abs(apart.y) < reach.y - kSlack) {
        item.reject("this patch overlaps an earlier one; its place is that of its centre");
      }
    }
    patches.push_back(patch);
  }
  return patches;
}

std::vector<TagId> read_ids(const Entry& entry, std::size_t patches, const Field& field) {
  std::vector<TagId> ids;
  for (const auto& [number, colors] : entry.members()) {
    if (number.size() > 2 || number.find_first_not_of("0123456789") != std::string::npos) {
      colors.reject("an id is a whole number from 0 to 99");
    }
    TagId id{std::stoi(number)};
    for (const Entry& color : colors.items()) id.colors.push_back(read_class(color, field));
    if (id.colors.size() != patches) {
      colors.reject(fmt::format("expected a colour for each patch after the team's: {}", patches));
    }
    for (const TagId& other : ids) {
      if (other.id == id.id) colors.reject("this id appears twice");
      if (other.colors == id.colors) colors.reject(fmt::format("id {} looks the same", other.id));
    }
    ids.push_back(std::move(id));
  }
  if (ids.empty() || ids.size() > Tag::kMostIds) {
    entry.reject(fmt::format("a tag has 1 to {} ids", Tag::kMostIds));
  }
  return ids;
}

std::vector<TeamDescription> read_teams(const Entry& entry, const Field& field) {
  constexpr double kTallest = 1;
  if (field.markers == Markers::kNone) entry.reject("teams need 'markers: ssl' or 'markers: vsss'");
  const Section both(entry, {kTeamColors[0], kTeamColors[1]});
  std::vector<TeamDescription> teams;
  for (const std::string_view name : kTeamColors) {
    const std::optional<Entry> described = both.find(name);
    if (!described) continue;
    const std::optional<Label> color = class_named(field, name);
    if (!color) described->reject(fmt::format("'{}' is not listed in 'colors'", name));
    const Section section(*described, {"height", "tag", "ids"});
    TeamDescription& team = teams.emplace_back();
    team = {*color, read_length(section, "height")};
    if (team.height > kTallest) section.require("height").reject("too tall; give it in metres");
    if (!section.find("tag") && !section.find("ids")) continue;
    Tag tag{read_patches(section.require("tag"))};
    tag.ids = read_ids(section.require("ids"), tag.patches.size() - 1, field);
    team.tag = std::move(tag);
  }
  return teams;
}

Field read_field(const Entry& root) {
  if (root.blank()) root.reject("the file is empty; it needs at least 'colors' and 'floor'");
  const Section section(
      root, {"colors", "floor", "walls", "lines", "landmarks", "movables", "markers", "teams"});
  Field field;
  field.colors = read_colors(section.require("colors"));
  field.floor = read_floor(section.require("floor"), field);
  if (const auto walls = section.find("walls")) field.walls = read_walls(*walls, field);
  if (const auto lines = section.find("lines")) field.lines = read_lines(*lines, field);
  for (const Entry& item : section.list("landmarks")) {
    field.landmarks.push_back(read_landmark(item, field));
  }
  for (const Entry& item : section.list("movables")) {
    field.movables.push_back(read_movable(item, field));
  }
  if (const auto markers = section.find("markers")) field.markers = read_markers(*markers);
  if (const auto teams = section.find("teams")) field.teams = read_teams(*teams, field);
  return field;
}

YAML::Node load(std::string yaml) {
  // YAML lets a carriage return alone end a line, but yaml-cpp does not.
  if (yaml.find('\n') == std::string::npos) std::ranges::replace(yaml, '\r', '\n');
  try {
    return YAML::Load(yaml);
  } catch (const YAML::DeepRecursion& error) {
    throw Mistake{error.mark.line + 1, "", "lists or mappings are nested too deeply"};
  } catch (const YAML::Exception& error) {
    throw Mistake{error.mark.line + 1, "",
                  fmt::format("not valid YAML ({}); check this line and the one before for an open "
                              "bracket, a tab, a non-breaking space or stray text",
                              error.msg)};
  }
}

}  // namespace

Result<Field> parse_field(std::string_view yaml, std::string_view file_name) {
  if (yaml.size() > kMaxDescriptionBytes) {
    return fail("bad_field", "{}: too large for a field description, which is at most {} KiB",
                file_name, kMaxDescriptionBytes >> 10U);
  }
  try {
    return read_field(Entry(load(std::string(yaml)), "", 1));
  } catch (const Mistake& mistake) {
    const std::string key = mistake.key.empty() ? "" : fmt::format(", key '{}'", mistake.key);
    return fail("bad_field", "{}, line {}{}: {}", file_name, mistake.line, key, mistake.cause);
  }
}

}  // namespace ocellus
