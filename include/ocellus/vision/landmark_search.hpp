#pragma once

#include <span>
#include <vector>

#include "ocellus/color/blobs.hpp"
#include "ocellus/vision/edge_fit.hpp"

namespace ocellus {

/// Finds the pose from one frame and nothing else. A patch of a landmark's colour puts the robot on
/// a circle about it, and the rest of the frame says where on the circle.
class LandmarkSearch {
 public:
  /// Both must outlive the search.
  LandmarkSearch(Scenery& scenery, EdgeFitter& fitter);

  /// The poses that fit about equally well, best first. They last until the next call.
  std::span<const EdgeFit> find(const LabelledFrame& frame, Lean lean);

 private:
  struct Cell {
    const Ray* ray;
    Label label;
  };
  struct Guess {
    Pose pose;
    double range;
    double agreement;
  };
  /// The directions that a patch spans.
  struct Span {
    double bearing = 0;
    double lowest = 0;  // Slopes.
    double highest = 0;
    Vec3 eye;
  };

  void sample(const LabelledFrame& frame);
  [[nodiscard]] double agreement(const Pose& pose, Lean lean, ColorSet known);
  [[nodiscard]] std::optional<Span> span_of(int blob);
  void circle(const Face& face, const Span& span, Lean lean, ColorSet known);
  void try_from(const LabelledFrame& frame, const Pose& pose, double range, Lean lean);

  Scenery* scenery_;
  EdgeFitter* fitter_;
  int step_;
  Plane<std::optional<Ray>> rays_;
  LabelImage grid_;
  BlobFinder blobs_;
  std::vector<Cell> telling_;  // Cells near a change of class.
  std::vector<Guess> guesses_;
  std::vector<std::pair<double, EdgeFit>> ranked_;
  std::vector<EdgeFit> found_;
};

}  // namespace ocellus
