#pragma once

#include <span>
#include <vector>

#include "ocellus/vision/object_finder.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

/// Chooses objects among the candidates, and follows them from frame to frame. An object is
/// believed on less evidence where it was expected, but is never reported unless it is seen.
class Tracker {
 public:
  /// The targets must outlive the tracker and the objects that it gives.
  Tracker(std::span<const Target> targets, Size frame);

  /// Replaces `objects`, with at most as many of each target as the field has.
  void update(std::span<const Candidate> candidates, double time, std::vector<SeenObject>& objects);

  /// Forgets every track.
  void reset();

 private:
  // One for each object that the field has.
  struct Track {
    int target = 0;
    int id = 0;  // 0 while nothing is followed.
    Vec2 centre;
    Vec2 velocity;
    double size = 0;
    double seen_at = 0;
    double convinced_at = 0;
    const Candidate* match = nullptr;
    double confidence = 0;
  };

  [[nodiscard]] double expectation(const Track& track, const Candidate& candidate,
                                   double time) const;
  bool match_best_pair(std::span<const Candidate> candidates, double time);
  void follow(Track& track, double time);

  std::span<const Target> targets_;
  double diagonal_;
  std::vector<Track> tracks_;
  int last_id_ = 0;
};

}  // namespace ocellus
