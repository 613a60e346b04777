#include <algorithm>

#include "stages.hpp"

namespace ocellus {
namespace {

void find_lines(Survey& survey) {
  find_line_color(survey);
  mark_line_colors(survey);
  survey.for_each_sketch([&](Sketch& sketch, int) { label_lines(survey, sketch); });
}

}  // namespace

void find_lines_again(Survey& survey) {
  if (survey.line() == survey.floor()) return;
  for (Sketch& sketch : survey.sketches) {
    std::ranges::replace_if(
        sketch.labels.values(), [&](Label label) { return label != survey.floor(); }, kUnknown);
  }
  find_lines(survey);
}

double find_ground(Survey& survey) {
  std::ranges::fill(survey.typical, std::nullopt);
  const double score = find_floor(survey);
  if (score == 0) return 0;
  find_lines(survey);
  survey.moved = camera_moved(survey);
  return score;
}

}  // namespace ocellus
