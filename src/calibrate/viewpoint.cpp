#include "stages.hpp"

namespace ocellus {

View recognise_view(const Survey& survey, bool has_body) {
  if (survey.field.markers != Markers::kNone && !survey.moved) return View::kOverhead;

  // A forward camera's floor runs off the frame along a whole side.
  const Size grid = survey.cell_grid();
  double on_border = 0;
  double border = 0;
  for (const Sketch& sketch : survey.sketches) {
    for_each_place(grid, [&](int x, int y) {
      if (x > 0 && y > 0 && x < grid.width - 1 && y < grid.height - 1) return;
      ++border;
      const bool is_floor =
          sketch.ground(x, y) != 0 && !sketch.outline.empty() &&
          sketch.outline.bearing(survey.centre_of_cell(x, y)).beyond < sketch.outline.tolerance();
      on_border += is_floor ? 1 : 0;
    });
  }
  // A whole floor that stays still, with no robot in its middle, is seen from above.
  const bool whole = on_border < 0.02 * border;
  if (whole && !has_body && !survey.moved && survey.sketches.size() > 1) return View::kOverhead;
  return whole || (has_body && on_border < 0.3 * border) ? View::kMirror : View::kForward;
}

bool camera_moved(const Survey& survey) {
  // People and balls move past a parked robot as well. The lines do not.
  double line_pixels = 0;
  double lasting = 0;
  const std::size_t frames = survey.sketches.size();
  for (std::size_t i = 0; i + 1 < frames; ++i) {
    const std::span<const Label> now = survey.sketches[i].labels.values();
    const std::span<const Label> later =
        survey.sketches[(i + (frames + 1) / 2) % frames].labels.values();
    for (std::size_t pixel = 0; pixel < now.size(); ++pixel) {
      if (now[pixel] != survey.line()) continue;
      ++line_pixels;
      lasting += later[pixel] == survey.line() ? 1 : 0;
    }
  }
  return lasting < 0.3 * line_pixels;
}

}  // namespace ocellus
