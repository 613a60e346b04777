#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ocellus/core/geometry.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

/// A ball, a landmark or an obstacle that is in view.
struct SeenObject {
  std::string_view kind;  ///< Its name in the field file. Lasts as long as whatever found it.
  Label color = kUnknown;
  Vec2 pixel;  ///< Its centre in the image.
  Box box;
  std::optional<Vec2> position;   ///< Metres in the robot frame, or overhead in the field frame.
  double confidence = 0;          ///< 0 to 1.
  int track = 0;                  ///< Stays the same for as long as the object is followed.
  double position_error = 0;      ///< A standard deviation in metres.
  std::optional<int> id;          ///< Of a robot, from its marker.
  std::optional<double> heading;  ///< Of a robot, in the frame of `position`.
};

enum class PoseStatus {
  kLost,       ///< Nothing fits, or the camera's geometry is not known.
  kAmbiguous,  ///< Several poses fit, as the two halves of a symmetric field do.
  kPredicted,  ///< Carried on from an earlier frame, for a short while.
  kSeen,       ///< This frame confirms it.
};

[[nodiscard]] constexpr std::string_view name_of(PoseStatus status) {
  if (status == PoseStatus::kLost) return "lost";
  if (status == PoseStatus::kAmbiguous) return "ambiguous";
  return status == PoseStatus::kPredicted ? "predicted" : "seen";
}

/// Where the robot is on the field, and how sure that is.
struct Localisation {
  PoseStatus status = PoseStatus::kLost;
  /// While ambiguous there is one only on a field whose ends no landmark tells apart.
  std::optional<Pose> pose;
  double position_error = 0;     ///< Of `pose`: a standard deviation in metres.
  double heading_error = 0;      ///< In radians.
  double support = 0;            ///< The share of the line points that it explains.
  std::vector<Pose> candidates;  ///< While ambiguous, the poses that fit.
};

/// Lamps that pulse with the mains.
struct FlickerDiagnosis {
  double depth = 0;     ///< How far the frames' levels swing about their mean, from 0 to 1.
  double exposure = 0;  ///< The shortest exposure time that would cure it, in seconds.
};

enum class LightStatus {
  kKnown,    ///< The colours in use fit the light.
  kChanged,  ///< They no longer do, and better ones are being learned.
  kFailed,   ///< None could be learned in play. A robot should stop, and make its tour again.
};

[[nodiscard]] constexpr std::string_view name_of(LightStatus status) {
  if (status == LightStatus::kKnown) return "known";
  return status == LightStatus::kChanged ? "changed" : "failed";
}

/// How the colours in use stand to the light.
struct LightState {
  LightStatus status = LightStatus::kKnown;
  int palette = 0;  ///< The one in use, as `Profile::palette_at` counts.
  std::optional<FlickerDiagnosis> flicker;
};

/// What one frame shows.
struct Scene {
  double time = 0;           ///< Seconds.
  std::optional<Pose> pose;  ///< The same as `localisation.pose`.
  std::vector<SeenObject> objects;
  std::vector<std::string_view> events;
  std::vector<Vec2> floor_outline;  ///< A convex polygon in the image; empty with no floor in view.
  Localisation localisation;
  LightState light;
};

}  // namespace ocellus
