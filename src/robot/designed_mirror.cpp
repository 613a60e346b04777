#include "ocellus/robot/designed_mirror.hpp"

#include "ocellus/field/robot_size.hpp"

namespace ocellus {

Result<League> league_of(const Field& field) {
  if (!field.floor.size) {
    return fail(
        "no_floor_size",
        "a mirror is designed for a floor of known size; add 'size: [length, width]' to the "
        "field's 'floor'");
  }
  double tallest = field.walls ? field.walls->height.value_or(0) : 0;
  for (const Landmark& landmark : field.landmarks) tallest = std::max(tallest, landmark.top);
  const RobotSize robot = usual_robot_size(field.markers, *field.floor.size);
  return League{*field.floor.size, tallest, 2 * robot.radius, robot.height};
}

Result<Profile> with_mirror(const std::optional<Profile>& previous, const MirrorDesign& design) {
  if (previous && previous->has_colors() && previous->camera.view != View::kMirror) {
    return fail("wrong_view", "the profile was learned in the view '{}'; save under another name",
                name_of(previous->camera.view));
  }
  Result<Profile> profile =
      with_optics(previous, design.brief.size, design.mirror, OpticsOrigin::kDesign);
  if (!profile) return profile;
  CameraSetup& camera = profile->camera;
  camera.view = View::kMirror;
  camera.height = design.height;
  const std::optional<std::array<double, 2>> floor = floor_in_view(design);
  camera.placement = {.mounting = assumed_mounting(camera), .range = floor ? floor->back() : 0};
  return profile;
}

}  // namespace ocellus
