#include <algorithm>
#include <cmath>
#include <numbers>

#include "ocellus/color/palette_fit.hpp"
#include "spots.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

// The length of a metre if the outline is that of the whole floor.
double least_metre(const Survey& survey, const Sketch& sketch) {
  const Vec2 usual = survey.field.markers == Markers::kSsl ? Vec2{9.6, 6.6} : Vec2{1.5, 1.3};
  const Vec2 size = survey.field.floor.size.value_or(usual);
  return std::sqrt(sketch.outline.area() / (size.x * size.y));
}

// Keeps a spot and its blurred rim out of the lines and the background.
void set_aside(const Spot& spot, Sketch& sketch) {
  const double radius = 1.15 * spot.reach + 1.5;
  const auto first = [&](double centre) { return static_cast<int>(centre - radius); };
  for (int y = first(spot.centre.y); y <= spot.centre.y + radius; ++y) {
    for (int x = first(spot.centre.x); x <= spot.centre.x + radius; ++x) {
      if (sketch.spotted.size().contains(x, y) &&
          std::hypot(x - spot.centre.x, y - spot.centre.y) <= radius) {
        sketch.spotted(x, y) = 1;
      }
    }
  }
}

}  // namespace

void find_markers(Survey& survey) {
  std::vector<std::vector<Spot>> by_frame(survey.sketches.size());
  survey.for_each_sketch([&](const Sketch& sketch, int index) {
    if (sketch.outline.empty()) return;
    const double metre = least_metre(survey, sketch);
    by_frame[index] = find_spots(survey, sketch, metre);
    cast_spots(survey, sketch, metre, by_frame[index]);
    for (Spot& spot : by_frame[index]) spot.frame = index;
  });
  std::vector<Spot> spots;
  for (std::vector<Spot>& some : by_frame) std::ranges::move(some, std::back_inserter(spots));

  // Pale markers pass for lines, whose colour is to show the light's tint.
  for (const Spot& spot : spots) set_aside(spot, survey.sketches[spot.frame]);
  find_line_color(survey);
  for (Sketch& sketch : survey.sketches) sketch.spotted.reset(survey.size);

  const std::vector<Label> labels = name_spots(survey, spots);
  std::vector<std::vector<Rgb>> colors(survey.typical.size());
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (labels[i] == kUnknown) continue;
    Sketch& sketch = survey.sketches[spots[i].frame];
    set_aside(spots[i], sketch);
    colors[labels[i]].push_back(spots[i].color);
    sketch.spots.push_back({labels[i], std::numbers::pi * spots[i].radius * spots[i].radius,
                            spots[i].color, std::move(spots[i].samples)});
  }
  for (std::size_t label = 1; label < colors.size(); ++label) {
    if (!colors[label].empty()) survey.typical[label] = median_color(colors[label]);
  }
}

}  // namespace ocellus
