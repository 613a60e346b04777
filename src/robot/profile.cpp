#include "ocellus/robot/profile.hpp"

#include "ocellus/optics/parameters.hpp"

namespace ocellus {
namespace {

constexpr double kUsualRobotHeight = 0.2;
constexpr double kUsualOverheadHeight = 2;

Vec2 in_image(Forward forward) {
  if (forward == Forward::kUp) return {0, -1};
  if (forward == Forward::kDown) return {0, 1};
  return {forward == Forward::kLeft ? -1.0 : 1.0, 0};
}

}  // namespace

View likely_view(const Optics& optics, Size size) {
  if (std::holds_alternative<ProfiledMirror>(optics) || std::holds_alternative<FreeForm>(optics)) {
    return View::kMirror;
  }
  constexpr double kSmallAngle = 0.01;
  const std::optional<Vec2> centre = pixel_of(optics, {0, 0, 1});
  const std::optional<Vec2> near = pixel_of(optics, {kSmallAngle, 0, 1});
  const std::optional<Vec2> horizon = pixel_of(optics, {1, 0, 0});
  if (!centre || !near || !horizon) return View::kForward;

  // The horizon shows about 1.5 focal lengths out through a fisheye, and 2 or more in a mirror
  // with a single viewpoint.
  const double focal = norm(*near - *centre) / kSmallAngle;
  const double reach = norm(*horizon - *centre);
  return reach > 1.8 * focal && reach < std::hypot(size.width, size.height) / 2 ? View::kMirror
                                                                                : View::kForward;
}

Result<Profile> with_optics(const std::optional<Profile>& previous, Size size, Optics optics,
                            OpticsOrigin origin) {
  if (const Result<> sound = check_optics(optics); !sound) {
    return fail("bad_optics", "the {} model describes no camera: {}", name_of(optics),
                sound.error().message);
  }
  Profile profile = previous.value_or(Profile{.camera = {.view = likely_view(optics, size)}});
  CameraSetup& camera = profile.camera;
  if (camera.size != size) {
    if (profile.has_colors()) {
      return fail("wrong_size",
                  "the optics are for frames of {}x{}, but the profile's colours and mask were "
                  "learned at {}x{}; use optics for that size, or save under another name and run "
                  "'ocellus calibrate' on frames of {}x{}",
                  size.width, size.height, camera.size.width, camera.size.height, size.width,
                  size.height);
    }
    camera.size = size;
    camera.hidden = {};
  }
  camera.optics = std::move(optics);
  camera.optics_origin = origin;
  camera.placement.reset();
  return profile;
}

Mounting assumed_mounting(const CameraSetup& camera) {
  // As the optical frame has them: the marked side of the image, the side on its left, the axis.
  const Vec2 side = in_image(camera.forward);
  const double hand = (camera.view == View::kMirror) != camera.flipped ? -1 : 1;
  const Vec3 marked{side.x, side.y, 0};
  const Vec3 left = hand * Vec3{side.y, -side.x, 0};
  const Vec3 axis{0, 0, 1};

  const double usual = camera.view == View::kOverhead ? kUsualOverheadHeight : kUsualRobotHeight;
  return {{0, 0, camera.height.value_or(usual)},
          transposed(camera.view == View::kForward ? Mat3{axis, left, marked}
                                                   : Mat3{marked, left, -1 * axis})};
}

Result<Camera> camera_of(const CameraSetup& camera) {
  if (!camera.optics) {
    return fail("no_optics",
                "the profile does not know the camera's optics; get them with 'ocellus calibrate' "
                "on frames that show the field's lines, 'ocellus camera calibrate' or 'ocellus "
                "import'");
  }
  return Camera{camera.size, *camera.optics,
                camera.placement ? camera.placement->mounting : assumed_mounting(camera)};
}

Result<> check_has_colors(const Profile& profile) {
  if (profile.has_colors()) return {};
  return fail("no_colors",
              "the profile holds only {}; add the field's colours with 'ocellus calibrate'",
              profile.drive && !profile.has_camera() ? "driving" : "a camera");
}

Result<DriveModel> drive_of(const Profile& profile) {
  if (profile.drive) return *profile.drive;
  return fail("no_drive", "the profile has learned no driving; add it with 'ocellus drive learn'");
}

}  // namespace ocellus
