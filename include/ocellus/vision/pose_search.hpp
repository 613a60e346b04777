#pragma once

#include <array>
#include <span>
#include <vector>

#include "ocellus/vision/pose_fit.hpp"

namespace ocellus {

struct SearchOptions {
  double error_px = 1;  ///< How far marks may be from their lines at the true pose.
  int headings = 4;     ///< How many headings to try at every position.
  int fits = 12;        ///< How many of the best guesses to refine.
};

/// Finds the poses that explain a frame's marks, with no first guess. The marks' directions give a
/// few headings, and for each of them the marks vote on a grid of positions. It allocates nothing
/// once warm.
class PoseSearch {
 public:
  /// Searches positions up to `corner` from the origin. The map must outlive the search.
  PoseSearch(const LineMap& lines, Vec2 corner);

  /// Distinct poses, best first. On a symmetric field each stands for its opposite too. Results
  /// last until the next call.
  std::span<const PoseFit> find(std::span<const FloorMark> marks, const SearchOptions& options);

  /// Whether two poses are as good as the same.
  [[nodiscard]] bool alike(const Pose& a, const Pose& b) const;

 private:
  static constexpr int kDirections = 4;
  static constexpr int kAngles = 90;  // In half a turn.

  struct Guess {
    Pose pose;
    float votes = 0;
  };

  void find_headings(int count);
  void vote(double heading, double error_px);
  void take_peaks(double heading);

  const LineMap* lines_;
  PoseFitter fitter_;
  double cell_;
  std::array<Plane<float>, kDirections> distances_;  // Cells to a line that runs about that way.
  std::array<double, kAngles> line_angles_{};

  std::vector<FloorMark> sample_;
  std::vector<Guess> headings_;
  Plane<float> votes_;
  std::vector<Guess> guesses_;
  std::vector<PoseFit> fits_;
};

/// Half the size of the area that a robot may stand on.
[[nodiscard]] Vec2 floor_corner(const Field& field, const LineMap& lines);

}  // namespace ocellus
