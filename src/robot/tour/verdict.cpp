#include "verdict.hpp"

#include <algorithm>

namespace ocellus::tour {
namespace {

Problem why_missing(const Field& field, Label color, const Lessons& lessons,
                    std::span<const Sight> sights) {
  const std::string_view name = field.name_of(color);
  if (lessons.times_undone(color) > 0) {
    return {"color_refuted",
            fmt::format("'{}' looked different from one frame to another, and was dropped; check "
                        "that nothing hides it, and that it is where the field's description says",
                        name)};
  }
  if (color == field.floor.color || std::ranges::count(sights, color, &Sight::color) > 0) {
    return {"color_not_found",
            fmt::format("'{}' was not found; check that it is on the field, where the description "
                        "says, that the robot can get to it, and that it started where it was told",
                        name)};
  }
  return {"color_has_no_place",
          fmt::format("the robot could go nowhere to see '{}'; give a landmark of that colour its "
                      "ends and its height, or learn it with 'ocellus calibrate'",
                      name)};
}

}  // namespace

std::vector<Problem> find_problems(const Field& field, const Palette& palette,
                                   const Lessons& lessons, std::span<const Sight> sights) {
  constexpr double kMostConfused = 0.08;
  const Mixups mixups = lessons.mixups(palette.table);
  std::vector<Problem> problems;
  for (int label = 1; label <= std::ssize(field.colors); ++label) {
    if (palette.find(label) == nullptr) {
      problems.push_back(why_missing(field, label, lessons, sights));
      continue;
    }
    std::vector<double> shares(field.colors.size() + 1);
    for (int other = 1; other < std::ssize(shares); ++other) {
      if (other != label) shares[other] = mixups.share(label, other);
    }
    const auto rival = std::ranges::max_element(shares);
    if (*rival <= kMostConfused) continue;
    problems.push_back({"colors_alike",
                        fmt::format("{:.0f}% of '{}' passes for '{}' in this light; repaint one of "
                                    "them, or make the light whiter and more even",
                                    100 * *rival, field.name_of(label),
                                    field.name_of(static_cast<Label>(rival - shares.begin())))});
  }
  return problems;
}

}  // namespace ocellus::tour
