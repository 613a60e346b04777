#include <yaml-cpp/depthguard.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "ocellus/field/description.hpp"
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

Label read_label(const Section& section, const Field& field) {
  const Entry entry = section.require("color");
  const std::string name = entry.text();
  std::vector<std::string_view> known;
  for (const FieldColor& color : field.colors) {
    known.push_back(color.name);
    if (lower_case(color.name) == lower_case(name)) return static_cast<Label>(known.size());
  }
  entry.reject(fmt::format("'{}' is not listed in 'colors'; {}", name, suggest(name, known)));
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

Field read_field(const Entry& root) {
  if (root.blank()) root.reject("the file is empty; it needs at least 'colors' and 'floor'");
  const Section section(root,
                        {"colors", "floor", "walls", "lines", "landmarks", "movables", "markers"});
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
