#pragma once

#include <string>
#include <vector>

#include "ocellus/robot/calibrator.hpp"
#include "ocellus/vision/scene.hpp"

// Geometry as people read it, in centimetres and degrees. The terminal and the report share it.

namespace ocellus {

/// Whether `Vision` looks for a pose with this profile.
[[nodiscard]] bool gives_pose(const Profile& profile);

/// The pose, or else the best of the candidates.
[[nodiscard]] std::optional<Pose> likeliest_pose(const Localisation& localisation);

/// How each frame did when it was left out, numbered as `run` numbers them. An overhead camera has
/// none, since its one view is checked a part at a time.
[[nodiscard]] std::vector<GeometryCheck::Frame> left_out_frames(const Calibration& calibration);

/// A length in centimetres, with no unit and never as `-0`.
[[nodiscard]] std::string centimetres(double metres, int decimals = 1);

/// An angle in degrees, from -180 to 180, with no unit.
[[nodiscard]] std::string degrees(double radians, int decimals = 1);

/// `at x 31.0, y -20.0 cm, facing 90.0° (±0.4 cm, ±0.3°)`, or why there is no such pose.
[[nodiscard]] std::string pose_text(const Localisation& localisation);

/// `ball 41 cm ahead and 12 cm right; blue_goal at pixel (80, 95)`.
[[nodiscard]] std::string objects_text(const Scene& scene, View view);

/// `15.2 cm (±0.4), measured from the lines`.
[[nodiscard]] std::string height_text(const GeometryLearning& geometry);

/// A sentence on how many frames were localised when left out, and how well their lines fitted.
[[nodiscard]] std::string check_text(const GeometryCheck& check, View view);

/// `25 to 50`, in centimetres.
[[nodiscard]] std::string range_text(const GeometryCheck::Band& band);

}  // namespace ocellus
