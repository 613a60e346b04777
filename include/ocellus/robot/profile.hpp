#pragma once

#include "ocellus/color/palette.hpp"
#include "ocellus/core/plane.hpp"
#include "ocellus/field/field.hpp"
#include "ocellus/vision/view.hpp"

namespace ocellus {

/// The side of the image that shows what is ahead of the robot.
enum class Forward { kUp, kDown, kLeft, kRight };

/// What is known of the camera and its mounting.
struct CameraSetup {
  View view = View::kMirror;
  Size size;
  Mask hidden;  ///< The robot's own body and what lies beyond the mirror's rim. Of size `size`.
  Forward forward = Forward::kUp;
  bool flipped = false;          ///< Left and right are the other way round than is usual.
  std::optional<double> height;  ///< Metres above the floor, if the user said.
  friend bool operator==(const CameraSetup&, const CameraSetup&) = default;
};

/// All that one robot has learned.
struct Profile {
  Field field;
  CameraSetup camera;
  Palette palette;
  friend bool operator==(const Profile&, const Profile&) = default;
};

}  // namespace ocellus
