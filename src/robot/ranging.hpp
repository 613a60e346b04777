#pragma once

#include <optional>
#include <vector>

#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/landmark_localiser.hpp"
#include "ocellus/vision/localiser.hpp"
#include "ocellus/vision/obstacles.hpp"

namespace ocellus {

/// The part of `Vision` that needs the camera's geometry: the pose, positions and obstacles.
class Ranging {
 public:
  /// The profile must have a placement, and outlive this.
  Ranging(const Profile& profile, Camera camera, const Placement& placement);

  /// Goes on under another light. The palette must last until the next one is given.
  void use(const Palette& palette);

  /// Completes a scene that has its time and its objects.
  void complete(const ImageView& frame, const Surroundings& around, const Motion& motion,
                Scene& scene);

  /// Says roughly where the robot is.
  void place(const Pose& pose);

  /// Forgets the pose.
  void reset();

  /// On a field without lines, redraws the last frame's `labels` by its pose, if it had one. That
  /// tells clutter from landmarks where the floor's outline cannot.
  void keep_to_field(const LabelImage& by_color, LabelImage& labels);

 private:
  struct Locating {
    Locating(const Profile& profile, const Lines& lines, const Camera& camera, double error_px);

    FloorMap floor;
    LineScanner scanner;
    Localiser localiser;
    std::optional<double> line_width;
    std::vector<FloorMark> marks;
    std::vector<Sighting> sightings;
  };

  void locate(Locating& with, const ImageView& frame, const FloorOutline& outline,
              const Motion& motion, Scene& scene) const;
  void locate(LandmarkLocaliser& with, const ImageView& frame, const Surroundings& around,
              const Motion& motion, Scene& scene) const;
  void report(const Localisation& found, Scene& scene) const;

  const Field& field_;
  Camera camera_;
  Placement placement_;
  ObjectPlacer placer_;
  std::optional<Locating> locating_;
  std::optional<LandmarkLocaliser> by_landmarks_;
  ColorSet known_;
  std::optional<ObstacleFinder> obstacles_;
};

}  // namespace ocellus
