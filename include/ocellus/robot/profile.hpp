#pragma once

#include "ocellus/color/palette.hpp"
#include "ocellus/core/plane.hpp"
#include "ocellus/field/field.hpp"
#include "ocellus/optics/camera.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// The side of the image that shows what is ahead of the robot.
enum class Forward { kUp, kDown, kLeft, kRight };

/// Where a camera's optics came from.
enum class OpticsOrigin { kLines, kBoard, kImport, kDesign };

/// Where a camera is, and how well that is known.
struct Placement {
  Mounting mounting;        ///< `forward` and `flipped` are part of it.
  double error_px = 0;      ///< How far lines typically show from where they are expected.
  double range = 0;         ///< Metres from the camera's foot to which it was checked.
  double height_error = 0;  ///< Metres, as a standard deviation.
  friend bool operator==(const Placement&, const Placement&) = default;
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

  /// The camera that maps pixels to the floor, if both its optics and its place are known.
  [[nodiscard]] std::optional<Camera> placed() const {
    if (!optics || !placement) return std::nullopt;
    return Camera{size, *optics, placement->mounting};
  }

  friend bool operator==(const CameraSetup&, const CameraSetup&) = default;
};

/// All that one robot has learned. One that holds only a camera has an empty field and palette.
struct Profile {
  Field field;
  CameraSetup camera;
  Palette palette;

  [[nodiscard]] bool has_colors() const { return !field.colors.empty(); }

  friend bool operator==(const Profile&, const Profile&) = default;
};

}  // namespace ocellus
