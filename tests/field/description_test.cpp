#include "ocellus/field/description.hpp"

#include <gmock/gmock.h>

namespace ocellus {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kLeast = "colors: {mat: green, tape: white}\nfloor: {color: mat}\n";

Field read(std::string_view yaml) {
  const Result<Field> field = parse_field(yaml, "f.yaml");
  if (!field) ADD_FAILURE() << field.error().message;
  return field.value_or(Field{});
}

std::string complaint(std::string_view yaml) {
  const Result<Field> field = parse_field(yaml, "f.yaml");
  return field ? "accepted" : field.error().message;
}

TEST(Description, ReadsEveryKey) {
  const Field expected{
      .colors = {{"mat", "dark green"}, {"tape", "white"}, {"toy", "any"}},
      .floor = {1, Vec2{2.43, 1.82}},
      .walls = Walls{2, 0.22},
      .lines = Lines{2, 0.02, {{{-1, -0.5}, {1, 0.5}}}, {{{0.9, 0.25}, 0.14, 1.5, 3}}},
      .landmarks = {{"goal", 3, {-1.17, -0.3}, {-1.17, 0.3}, 0.05, 0.1}},
      .movables = {{"ball", 3, 0.042}},
      .markers = Markers::kVsss};
  EXPECT_EQ(read(R"(
colors: {mat: dark green, tape: white, toy: any}
floor: {color: mat, size: [2.43, 1.82]}
walls: {color: tape, height: .22}
lines:
  color: tape
  width: 2e-2
  segments: [[-1, -0.5, +1, 0.5]]
  arcs: [[0.9, 0.25, 0.14, 1.5, 3]]
landmarks:
  - {name: goal, color: toy, from: [-1.17, -0.3], to: [-1.17, 0.3], z: [0.05, 0.1]}
movables:
  - {name: ball, color: toy, diameter: 0.042}
markers: vsss
)"),
            expected);
  EXPECT_EQ(read(to_yaml(expected)), expected);
}

TEST(Description, NeedsOnlyColorsAndFloor) {
  const Field field = read(kLeast);
  EXPECT_EQ(field, (Field{.colors = {{"mat", "green"}, {"tape", "white"}}, .floor = {1}}));
  EXPECT_EQ(field.label_of("tape"), 2);
  EXPECT_EQ(field.label_of("unknown"), std::nullopt);
  EXPECT_EQ(field.name_of(kUnknown), "unknown");
}

TEST(Description, SizesAndAwkwardNamesSurviveWriting) {
  const Field field = read(R"(
colors: {"null": green, "- a ": any}
floor: {color: "null", size: [0.30000000000000004, 1e-7]}
lines: {color: "- a "}
landmarks: [{name: "-", color: "- a "}]
movables: [{name: "1", color: "null"}])");
  EXPECT_EQ(read(to_yaml(field)), field);
}

TEST(Description, AcceptsHowPeopleTypeAndSave) {
  EXPECT_EQ(read("\xEF\xBB\xBF# Our field\r\nColours:\r\n  mat: Green\r\n\r\n  tape: WHITE\r\n"
                 "FLOOR: {colour: Mat}\r\nwalls:\r\nmovables: []"),
            read(kLeast));
  EXPECT_EQ(read("# Old\rcolors: {mat: green, tape: white}\rfloor: {color: mat}\r"), read(kLeast));
}

TEST(Description, NamesTheLineAndKeyOfAMistake) {
  struct Case {
    std::string_view third_line, key, cause;
  };
  for (const auto& [line, key, cause] : std::initializer_list<Case>{
           {"wals: {color: tape}", "wals", "did you mean 'walls'?"},
           {"goals: []", "goals", "the choices are colors, floor"},
           {"colours: {a: red}", "colours", "twice"},
           {"walls: {color: tape, color: mat}", "walls.color", "twice"},
           {"walls: {color: tap}", "walls.color", "did you mean 'tape'?"},
           {"walls: {height: 1}", "walls", "'color' is missing"},
           {"walls: {color: tape, height: -1}", "walls.height", "greater than 0"},
           {"walls: {color: tape, height: .nan}", "walls.height", "not a number"},
           {"walls: {color: tape, height: nan}", "walls.height", "not a number"},
           {"walls: {color: tape, height: 22cm}", "walls.height", "no unit"},
           {"walls: {color: tape, height: 2430}", "walls.height", "metres"},
           {"walls: {color: tape, height: 1,22}", "walls.22", "not 0,25"},
           {"walls: {color: [tape]}", "walls.color", "single value"},
           {"walls: tape", "walls", "'key: value'"},
           {"lines: {color: mat}", "lines", "floor's own colour"},
           {"lines: {color: tape, segments: [[0, 0, 1]]}", "lines.segments", "[x1, y1, x2, y2]"},
           {"lines: {color: tape, segments: [[1, 1, 1, 1]]}", "lines.segments", "same point"},
           {"lines: {color: tape, arcs: [[0, 0, 1, 0, 360]]}", "lines.arcs", "radians"},
           {"landmarks: {name: a}", "landmarks", "expected a list"},
           {"landmarks: [{name: a, color: tape, to: [0, 1]}]", "landmarks", "'from' is missing"},
           {"landmarks: [{name: a, color: tape, z: [1, 0]}]", "landmarks.z", "above the bottom"},
           {"movables: [{name: <b>, color: tape}]", "movables.name", "only the letters"},
           {"markers: sll", "markers", "did you mean 'ssl'?"},
       }) {
    EXPECT_THAT(complaint(fmt::format("{}{}\n", kLeast, line)),
                AllOf(StartsWith(fmt::format("f.yaml, line 3, key '{}': ", key)),
                      HasSubstr(std::string(cause))));
  }
}

TEST(Description, ChecksTheColors) {
  EXPECT_EQ(complaint("colors:\n  mat: green\n  ball: ornage\n"),
            "f.yaml, line 3, key 'colors.ball': 'ornage' is not a colour word; "
            "did you mean 'orange'?");
  EXPECT_THAT(complaint("colors:\n  mat:\n\nfloor: {color: mat}"),
              HasSubstr("line 2, key 'colors.mat': a value is missing"));
  EXPECT_THAT(complaint("colors: {unknown: red}"), HasSubstr("kept for pixels of no class"));

  std::string yaml = "floor: {color: c0}\ncolors:\n";
  for (int i = 0; i < kMaxColors; ++i) yaml += fmt::format("  c{}: any\n", i);
  EXPECT_EQ(read(yaml).colors.size(), kMaxColors);
  EXPECT_THAT(complaint(yaml + "  extra: any"), HasSubstr("'colors.extra': more than 15 colours"));
}

TEST(Description, RefusesWhatIsNoDescription) {
  EXPECT_THAT(complaint("# nothing\n"), HasSubstr("empty"));
  EXPECT_THAT(complaint("colors: {mat: green}"), HasSubstr("'floor' is missing"));
  EXPECT_THAT(complaint("colors: {mat: green}\nfloor: }"), HasSubstr("line 2: not valid YAML"));
  EXPECT_THAT(complaint(std::string(kMaxDescriptionBytes + 1, '#')), HasSubstr("too large"));
  EXPECT_THAT(complaint(std::string(kMaxDescriptionBytes, '[')), HasSubstr("nested too deeply"));
}

TEST(Description, NeverExpandsAliases) {
  std::string bomb = fmt::format("{}movables:\n  - &a0 [x, x]\n", kLeast);
  for (int i = 1; i < 64; ++i) bomb += fmt::format("  - &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(complaint(bomb), HasSubstr("line 4, key 'movables'"));
  EXPECT_THAT(complaint("&a {colors: *a, floor: *a}"), HasSubstr("single value"));
}

}  // namespace
}  // namespace ocellus
