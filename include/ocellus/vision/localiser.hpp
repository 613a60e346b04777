#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ocellus/vision/pose_search.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

/// What the robot's own sensors read when a frame was captured. Only changes from one reading to
/// the next are used, so each may start anywhere and drift.
struct Motion {
  std::optional<Pose> odometry;  ///< The pose that the wheels have added up to.
  std::optional<double> gyro;    ///< A heading in radians, counter-clockwise.

  /// The same, without readings that are no numbers.
  [[nodiscard]] Motion finite() const;
};

/// The direction in which one of the field's landmarks is seen.
struct Sighting {
  std::string_view name;  ///< Must outlive the localiser.
  double bearing = 0;     ///< In the robot frame.
};

/// One frame's evidence of the pose.
struct Observation {
  double time = 0;
  std::span<const FloorMark> marks;
  std::span<const Sighting> sightings;
  Motion motion;
};

/// Finds the robot on the field from one frame, and then follows it. It allocates nothing once
/// warm.
///
///     if (!localiser.track(observation)) localiser.search(observation);
class Localiser {
 public:
  /// The field must have a layout. `error_px` is how far marks may be from their lines.
  Localiser(const Field& field, double error_px);
  Localiser(const Localiser&) = delete;
  Localiser& operator=(const Localiser&) = delete;

  /// Moves on to a new frame. It is quick, and false if the frame does not confirm the pose.
  bool track(const Observation& seen);

  /// Looks all over the field, after `track` failed on the same frame. More marks may be given.
  void search(const Observation& seen);

  /// Says roughly where the robot is. That settles which half of a symmetric field it is in.
  void place(const Pose& pose);

  /// Forgets everything.
  void reset();

  /// Without a pose to follow, `track` fails whatever marks it is given.
  [[nodiscard]] bool is_tracking() const { return track_.has_value(); }

  [[nodiscard]] const Localisation& result() const { return result_; }

 private:
  struct Track {
    Pose pose;
    Mat3 covariance;
    Vec3 velocity;
    bool side_known = false;
    double confirmed_at = 0;
    double doubt = 0;        // What its support has lately fallen short by.
    int refuted = 0;         // Frames in a row whose lines did not fit it.
    int contradictions = 0;  // Frames in a row in which the landmarks were at the other end.
  };

  struct Candidate {
    PoseFit fit;
    double score = 0;
  };

  void predict(const Observation& seen);
  [[nodiscard]] int landmarks_for(const Pose& pose, std::span<const Sighting> sightings) const;
  [[nodiscard]] double least_support() const;
  bool is_overruled(Track& track, int against) const;
  void forget_side();
  [[nodiscard]] int case_for(const Pose& pose, std::span<const Sighting> sightings) const;
  [[nodiscard]] bool is_near_track(const Pose& pose) const;
  [[nodiscard]] const Candidate* choose() const;
  void rank(const Observation& seen);
  [[nodiscard]] bool is_sure(const Mat3& covariance) const;
  void adopt(const PoseFit& fit, bool side_known, const Observation& seen);
  void report(PoseStatus status, double support);

  std::vector<Landmark> landmarks_;  // Those with a place.
  double error_px_;
  LineMap lines_;
  double reach_;  // From the field's centre to its corner.
  PoseFitter fitter_;
  PoseSearch search_;

  std::optional<Track> track_;
  std::optional<double> last_time_;
  double elapsed_ = 0;
  Motion last_motion_;
  std::optional<double> gyro_offset_;  // To the heading, while the side is known.
  std::optional<Pose> placed_at_;
  std::string_view witness_;  // The landmark that last agreed.
  bool side_firm_ = false;    // Two have.
  double usual_support_ = 0;
  std::vector<Candidate> candidates_;
  Localisation result_;
};

}  // namespace ocellus
