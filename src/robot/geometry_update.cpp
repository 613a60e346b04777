#include "geometry_update.hpp"

#include <cmath>

#include "ocellus/vision/line_map.hpp"

namespace ocellus {
namespace {

void carry_over(const CameraSetup& before, CameraSetup& camera, std::vector<Problem>& problems) {
  if (!before.optics) return;
  const bool from_lines = before.optics_origin == OpticsOrigin::kLines;
  if (before.size != camera.size || (from_lines && before.view != camera.view)) {
    problems.push_back(
        {"optics_dropped",
         fmt::format("The profile's optics were for a {} view of {}x{}, so they do not "
                     "hold for these frames. The profile's backup still has them.",
                     name_of(before.view), before.size.width, before.size.height)});
    return;
  }
  camera.optics = before.optics;
  camera.optics_origin = before.optics_origin;
  if (!before.placement) return;
  const bool same_height = !camera.height || camera.height == before.height;
  // A camera's number says nothing of where it is.
  OverheadSetup overhead = before.overhead;
  overhead.id = camera.overhead.id;
  if (overhead == camera.overhead && before.view == camera.view &&
      before.forward == camera.forward && before.flipped == camera.flipped && same_height) {
    camera.placement = before.placement;
  }
}

// The earlier lines may have been measured. Only the frames can say if this is still that field.
void keep_better_lines(const FrameStore& store, const ColorLearning& colors, const Field& before,
                       Executor& executor, Calibration& calibration) {
  constexpr double kClearGain = 0.02;
  Field& field = calibration.profile.field;
  const std::optional<Camera> camera = calibration.profile.camera.placed();
  if (!camera || !has_layout(field) || before.lines == field.lines ||
      calibration.profile.camera.overhead.field_size || before.colors != field.colors ||
      before.floor != field.floor) {
    return;
  }
  Field as_before = field;
  as_before.lines = before.lines;
  as_before.landmarks = before.landmarks;
  const auto support = [&](const Field& of) {
    return line_support(store, of, colors, *camera, executor);
  };
  if (support(as_before) < support(field) + kClearGain) return;
  field = std::move(as_before);
  calibration.problems.push_back(
      {"lines_kept",
       "The lines in these frames match the profile's better than the description's, so the "
       "profile keeps its own."});
}

void hide(std::span<const LinePoint> fixtures, Mask& hidden) {
  for (const LinePoint& point : fixtures) {
    const int reach = static_cast<int>(point.width + 2);
    for (int step = -reach; step <= reach; ++step) {
      for (int onward = -2; onward <= 2; ++onward) {
        const Vec2 place = point.pixel + turned({0.7 * onward, 0.7 * step}, point.along);
        const int x = static_cast<int>(std::lrint(place.x));
        const int y = static_cast<int>(std::lrint(place.y));
        if (hidden.size().contains(x, y)) hidden(x, y) = 1;
      }
    }
  }
}

}  // namespace

void update_geometry(const FrameStore& store, const ColorLearning& colors,
                     const CalibrationOptions& options, const Profile& previous,
                     Calibration& calibration) {
  const CameraSetup& before = previous.camera;
  CameraSetup& camera = calibration.profile.camera;
  std::vector<Problem>& problems = calibration.problems;
  camera.forward = options.forward.value_or(before.forward);
  camera.flipped = options.flipped.value_or(before.flipped);
  camera.height = options.height ? options.height : before.height;
  carry_over(before, camera, problems);

  if (!options.colors_only) {
    GeometryAdvice advice{assumed_mounting(camera).axes, camera.height, std::nullopt,
                          camera.overhead, options.overhead.corners};
    // A mirror is never made and mounted quite as it was designed.
    const bool measured = camera.optics_origin == OpticsOrigin::kBoard ||
                          camera.optics_origin == OpticsOrigin::kImport;
    if (measured) advice.optics = camera.optics;
    Result<GeometryLearning> learned =
        learn_geometry(store, calibration.profile.field, colors, advice, *options.executor);
    if (learned) {
      hide(learned->fixtures, camera.hidden);
      calibration.profile.field = learned->field;
      camera.optics = learned->camera.optics;
      if (!measured) camera.optics_origin = OpticsOrigin::kLines;
      camera.placement = {learned->camera.mounting, learned->check.residual_px, learned->range,
                          learned->height_error, learned->scale_error};
      // A cone hides the robot, and the lines have now shown that this is a mirror.
      std::erase_if(problems, [](const Problem& problem) { return problem.code == "no_body"; });
      problems.insert(problems.end(), learned->problems.begin(), learned->problems.end());
      calibration.geometry = *std::move(learned);
      return;
    }
    problems.push_back(learned.error());
    if (measured && learned.error().code == "wrong_field") {
      problems.back().message +=
          " Or the profile's optics are not this camera's: calibrate into a new profile to learn "
          "them from the lines.";
    }
    if (camera.view == View::kOverhead && !advice.corners) {
      problems.back().message +=
          " A field of another size needs --field-size, and one with few lines needs --corners.";
    }
    problems.push_back(
        camera.placement
            ? Problem{"geometry_kept", "The camera's geometry stays as it was learned before."}
            : Problem{"no_geometry",
                      "The camera's geometry is not learned, so objects are placed in pixels and "
                      "not in metres. --colors-only accepts this."});
  }
  keep_better_lines(store, colors, previous.field, *options.executor, calibration);
  if (before.placement && camera.optics && !camera.placement) {
    problems.push_back(
        {"placement_dropped",
         "The camera's mounting is not what it was, so its geometry no longer holds. "
         "Calibrate on frames that show the field's lines, without --colors-only."});
  }
}

}  // namespace ocellus
