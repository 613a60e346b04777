#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "ocellus/field/description.hpp"

namespace ocellus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Preset : public testing::TestWithParam<std::string_view> {
 protected:
  Field field = preset_field(GetParam()).value();
};

TEST_P(Preset, SurvivesBeingWrittenAndRead) {
  EXPECT_EQ(parse_field(to_yaml(field), "copy").value(), field);
}

TEST_P(Preset, SaysWhichRulesItFollows) { EXPECT_EQ(preset_yaml(GetParam()).value()[0], '#'); }

/// Points along every line.
std::vector<Vec2> line_points(const Lines& lines) {
  std::vector<Vec2> points;
  for (const double t : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    for (const auto& [from, to] : lines.segments) points.push_back(from + t * (to - from));
    for (const LineArc& arc : lines.arcs) {
      const double angle = std::lerp(arc.from, arc.to, t);
      points.push_back(arc.centre + arc.radius * Vec2{std::cos(angle), std::sin(angle)});
    }
  }
  return points;
}

TEST_P(Preset, LinesLieOnTheFloorAndAreSymmetric) {
  const std::vector<Vec2> points = line_points(field.lines.value());
  const auto is_listed = [&](Vec2 wanted) {
    return std::ranges::any_of(points, [&](Vec2 p) { return norm(p - wanted) < 1e-3; });
  };
  ASSERT_FALSE(points.empty());
  for (const Vec2 p : points) {
    EXPECT_LE(std::abs(p.x), field.floor.size.value().x / 2);
    EXPECT_LE(std::abs(p.y), field.floor.size.value().y / 2);
    EXPECT_TRUE(is_listed({-p.x, p.y}) && is_listed({p.x, -p.y})) << p.x << ", " << p.y;
  }
}

INSTANTIATE_TEST_SUITE_P(All, Preset, testing::ValuesIn(preset_names()), [](const auto& test) {
  std::string name(test.param);
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Presets, JuniorObjectsAreTheBallAndGoals) {
  const Field field = preset_field("RCJ-2026").value();
  std::vector<std::string_view> names;
  for (const Label label : field.object_colors()) names.push_back(field.name_of(label));
  EXPECT_THAT(names, ElementsAre("orange", "yellow", "blue"));
}

TEST(Presets, AnUnknownNameListsTheKnownOnes) {
  EXPECT_THAT(preset_field("rcj").error().message,
              HasSubstr("rcj-2026, rcj-2020, ssl-a, ssl-b, vsss, msl, spl"));
}

}  // namespace
}  // namespace ocellus
