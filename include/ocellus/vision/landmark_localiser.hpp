#pragma once

#include <optional>

#include "ocellus/vision/landmark_search.hpp"
#include "ocellus/vision/pose_filter.hpp"

namespace ocellus {

/// Finds the robot by landmarks, walls and the floor's edge, and then follows it. It needs no
/// lines, and allocates nothing once warm.
class LandmarkLocaliser {
 public:
  /// The camera must outlive the localiser. `error_px` is how far edges may be from their places.
  LandmarkLocaliser(const Field& field, const Camera& camera, double error_px);
  LandmarkLocaliser(const LandmarkLocaliser&) = delete;
  LandmarkLocaliser& operator=(const LandmarkLocaliser&) = delete;

  /// Moves on to a new frame. The pose is `kSeen` only if a landmark in this frame bears it out.
  const Localisation& update(const LabelledFrame& frame, double time, const Motion& motion);

  /// Says roughly where the robot is at the next frame.
  void place(const Pose& pose);

  /// Forgets the pose.
  void reset();

  /// If the latest frame fitted a pose, `labels` becomes `by_color` wherever the field shows from
  /// there, and `kUnknown` beyond it. Landmarks' colours lose their slivers. What class a
  /// place should have plays no part.
  void keep_to_field(const LabelImage& by_color, LabelImage& labels);

 private:
  struct Track {
    PoseFilter filter;
    double first_heading = 0;
    int credit = 0;  // It starts above 0 if it was placed, and below if it had a rival.
    double confirmed_at = 0;
    Witnesses witnesses;
    bool followed = false;
    bool trusted = false;  // More has spoken for it than chance could.
    bool suspect = false;  // A frame did not fit it, and no landmark has since.
  };

  [[nodiscard]] bool follow(Track& track, const LabelledFrame& frame, double time);
  [[nodiscard]] bool is_beyond_chance(const Track& track, const EdgeFit& fit) const;
  void confirm(Track& track, const EdgeFit& fit, double time);
  void report(const Track& track, PoseStatus status, double support);

  Scenery scenery_;
  EdgeFitter fitter_;
  LandmarkSearch search_;
  double widest_error_ = 0;  // Of a pose that is worth giving.

  Lean lean_;
  Lean latest_lean_;
  std::optional<Track> track_;
  std::optional<Pose> placed_at_;
  double last_time_ = 0;
  Localisation result_;
};

}  // namespace ocellus
