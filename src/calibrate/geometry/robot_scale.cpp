#include <cmath>

#include "ocellus/color/segmenter.hpp"
#include "ocellus/core/statistics.hpp"
#include "ocellus/field/pitch.hpp"
#include "ocellus/vision/robot_finder.hpp"
#include "steps.hpp"

namespace ocellus {
namespace {

// How large each tag of a known size looks through the camera, against that size.
std::vector<double> tag_scales(const FrameStore& store, const ColorLearning& colors,
                               const Field& field, const Camera& camera) {
  constexpr int kFrames = 3;
  const int stored = static_cast<int>(store.frames().size());
  const Label floor = field.floor.color;
  const Label line = field.lines ? field.lines->color : floor;
  RobotFinder finder(field, camera, false);
  std::vector<double> scales;
  for (int index = 0; index < stored; index += (stored + kFrames - 1) / kFrames) {
    const StoredFrame& small = store.frames()[index];
    const RgbImage image = small.close_ups.restore(small.smooth, store.scale());
    const ImageView frame = view_of(image);
    const Palette& palette = colors.palette_of(index);
    const Mask hidden;
    Segmenter segmenter(palette.table, hidden, {field.object_colors()});
    LabelImage grid;
    segmenter.sample(frame, FloorOutline::step_for(frame.size), grid);
    FloorOutline outline;
    outline.trace(grid, frame.size, View::kOverhead, floor, line);
    const auto label_at = [&](int x, int y) { return segmenter.label_at(frame, x, y); };
    const Surroundings around{View::kOverhead, outline, hidden, floor, line, kUnknown, label_at};
    const std::span<const Blob> blobs = segmenter.blobs(frame);
    for (const RobotSighting& robot :
         finder.find(frame, palette, blobs, segmenter.runs(), around)) {
      if (robot.whole && !finder.teams()[robot.team].any_layout) scales.push_back(robot.scale);
    }
  }
  return scales;
}

}  // namespace

void check_scale_by_robots(const FrameStore& store, const ColorLearning& colors,
                           GeometryLearning& learning) {
  // Printers and a guessed height make up a few hundredths.
  constexpr double kClearlyOff = 0.1;
  const std::optional<Vec2> pitch = pitch_of(learning.field);
  if (learning.field.markers == Markers::kNone || !pitch) return;
  const std::vector<double> scales = tag_scales(store, colors, learning.field, learning.camera);
  const double scale = median(scales);
  if (scales.size() < 2 || std::abs(std::log(scale)) < kClearlyOff) return;
  learning.scale_error = std::max(learning.scale_error, std::abs(1 - 1 / scale));
  learning.problems.push_back(
      {"other_field_size",
       fmt::format("Going by the robots' tags, the field is about {:.1f} by {:.1f} m, and it is "
                   "described as {:.2f} by {:.2f} m. Robots are still found, but every distance "
                   "would be off by as much. Measure the field, and give --field-size.",
                   pitch->x / scale, pitch->y / scale, pitch->x, pitch->y)});
}

}  // namespace ocellus
