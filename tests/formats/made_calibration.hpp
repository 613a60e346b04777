#pragma once

#include "formats/made_profile.hpp"
#include "ocellus/robot/calibrator.hpp"

namespace ocellus {

/// A calibration whose geometry can be worked out on paper. A centimetre of floor is 4 pixels, from
/// (320, 240), with forward at the top and, as in a mirror, left on the right.
inline Calibration made_calibration() {
  constexpr Size kSize{640, 480};
  Calibration calibration{
      .profile = made_profile(1), .frames_used = {1, 2, 4}, .lights = {{{1, 2, 4}}}};
  CameraSetup& camera = calibration.profile.camera;
  camera = {.view = View::kMirror, .size = kSize, .hidden = Mask(kSize), .height = 0.5};
  camera.optics = Pinhole{{200, 200, {320, 240}}};
  camera.placement = Placement{assumed_mounting(camera), 0.42, 0.6};
  calibration.geometry = GeometryLearning{
      .camera = camera_of(camera).value(),
      .field = calibration.profile.field,
      .range = 0.6,
      .height_source = HeightSource::kGiven,
      .height_error = 0.015,
      .check = {.frames = {{0, true, 0.37}, {2, false}},
                .bands = {{0, 0.25, 90, 0.0012, 0.0034}, {0.25, 0.5, 70, 0.0056, 0.0178}},
                .residual_px = 0.42}};
  return calibration;
}

}  // namespace ocellus
