#pragma once

#include "ocellus/color/palette.hpp"
#include "ocellus/core/plane.hpp"
#include "ocellus/core/result.hpp"
#include "ocellus/drive/model.hpp"
#include "ocellus/field/field.hpp"
#include "ocellus/optics/camera.hpp"
#include "ocellus/robot/sensor_settings.hpp"
#include "ocellus/robot/serial_setup.hpp"
#include "ocellus/vision/overhead_setup.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// Where a camera's optics came from.
enum class OpticsOrigin { kLines, kBoard, kImport, kDesign };

/// Where a camera's own frame lies in the robot frame. That has its origin on the floor below the
/// camera, and its x axis the way that the camera faces.
struct Mount {
  Vec2 position;
  double heading = 0;

  [[nodiscard]] Pose pose() const { return {position, heading}; }
  friend bool operator==(const Mount&, const Mount&) = default;
};

/// What is known of the camera and its mounting.
struct CameraSetup {
  View view = View::kMirror;
  Size size;
  Mask hidden;  ///< The robot's own body and what lies beyond the mirror's rim. Of size `size`.
  Forward forward = Forward::kUp;
  bool flipped = false;          ///< Left and right are the other way round than is usual.
  std::optional<double> height;  ///< Metres above the floor, if the user said.

  std::optional<Optics> optics;
  OpticsOrigin optics_origin = OpticsOrigin::kLines;
  std::optional<Placement> placement;  ///< Only with optics.

  std::string name;  ///< May be empty for a robot's first camera.
  std::optional<SensorSettings> sensor;
  OverheadSetup overhead;
  Mount
      mount;  ///< `placement` and `Vision` work in the camera's own frame, and `Rig` applies this.

  /// The camera that maps pixels to the floor, if both its optics and its place are known.
  [[nodiscard]] std::optional<Camera> placed() const {
    if (!optics || !placement) return std::nullopt;
    return Camera{size, *optics, placement->mounting};
  }

  friend bool operator==(const CameraSetup&, const CameraSetup&) = default;
};

/// All that one robot has learned. One that holds only a camera has an empty field and palette,
/// and one that holds only driving has a camera of no size.
struct Profile {
  Field field;
  CameraSetup camera;
  Palette palette;                      ///< For the light that was learned last.
  std::vector<Palette> other_palettes;  ///< For other lights, the most recent first.
  std::optional<SerialSetup> serial;
  /// A whole profile for each further camera. None has cameras, a serial line or driving of its
  /// own.
  std::vector<Profile> other_cameras;
  std::optional<DriveModel> drive;

  /// The most lights that a profile holds.
  static constexpr int kMostPalettes = 12;

  [[nodiscard]] int palette_count() const { return 1 + static_cast<int>(other_palettes.size()); }
  [[nodiscard]] const Palette& palette_at(int index) const {
    return index == 0 ? palette : other_palettes[index - 1];
  }

  [[nodiscard]] int camera_count() const { return 1 + static_cast<int>(other_cameras.size()); }
  [[nodiscard]] const Profile& camera_at(int index) const {
    return index == 0 ? *this : other_cameras[index - 1];
  }

  [[nodiscard]] bool has_camera() const { return camera.size != Size{}; }
  [[nodiscard]] bool has_colors() const { return !field.colors.empty(); }

  friend bool operator==(const Profile&, const Profile&) = default;
};

/// Refuses a profile that holds only a camera. `Vision` and `Segmenter` need one that passes.
[[nodiscard]] Result<> check_has_colors(const Profile& profile);

/// Refuses a profile that has learned no driving.
[[nodiscard]] Result<DriveModel> drive_of(const Profile& profile);

/// Puts new optics into a profile, or starts one with `likely_view`. Colours stay, and the old
/// placement goes. Refuses unsound optics, and a size at which the colours were not learned.
[[nodiscard]] Result<Profile> with_optics(const std::optional<Profile>& previous, Size size,
                                          Optics optics, OpticsOrigin origin);

/// Mirror or forward: a guess, since a lens can bend light much as a mirror does.
[[nodiscard]] View likely_view(const Optics& optics, Size size);

/// What `view`, `forward`, `flipped` and `height` say, with no tilt. A mirror or an overhead camera
/// looks straight down, with x towards its `forward` side; a forward camera looks level along x,
/// with that side on top. A height that was not given is taken as 0.2 m, or 2 m overhead.
[[nodiscard]] Mounting assumed_mounting(const CameraSetup& camera);

/// The camera at its placement, or else at its assumed mounting. Refuses one without optics.
[[nodiscard]] Result<Camera> camera_of(const CameraSetup& camera);

}  // namespace ocellus
