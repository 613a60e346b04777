#pragma once

#include <optional>

#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/landmark_search.hpp"
#include "ocellus/vision/pose_filter.hpp"

namespace ocellus::tour {

/// Where a frame was taken from.
struct Fix {
  Pose pose;
  Lean lean;
  double position_error = 0;
  double heading_error = 0;
  bool fits = false;  ///< Edges or lines in this very frame bear it out.
};

/// Keeps the pose during a tour: on odometry, and on whichever colours are known so far.
class Navigator {
 public:
  /// The field, the camera and the mask must outlive it.
  Navigator(const Field& field, const Camera& camera, const Mask& hidden, View view,
            double error_px, const PoseBelief& start);
  Navigator(const Navigator&) = delete;
  Navigator& operator=(const Navigator&) = delete;

  /// The palette must last, unchanged, until the next one is given.
  void use(const Palette& palette);

  Fix locate(const ImageView& frame, double time, const Motion& motion);

  /// At the latest frame.
  [[nodiscard]] const Pose& pose() const { return filter_.pose(); }
  [[nodiscard]] const PoseFilter& filter() const { return filter_; }
  [[nodiscard]] const Scenery& scenery() const { return scenery_; }

 private:
  struct ByLines {
    ByLines(const Lines& lines, const Camera& camera) : map(lines), floor(camera) {}

    LineMap map;
    PoseFitter fitter{map};
    FloorMap floor;
    std::optional<LineScanner> scanner;
    LabelImage grid;
    FloorOutline outline;
    std::vector<FloorMark> marks;
  };

  [[nodiscard]] bool fit_edges(const LabelledFrame& frame);
  [[nodiscard]] bool fit_lines(ByLines& with, const LabelledFrame& frame);
  [[nodiscard]] bool find_again(const LabelledFrame& frame);

  const Field& field_;
  const Mask& hidden_;
  View view_;
  double error_px_;
  Scenery scenery_;
  EdgeFitter fitter_;
  LandmarkSearch search_;
  std::optional<ByLines> lines_;

  const Palette* palette_ = nullptr;
  ColorSet known_;
  PoseFilter filter_;
  std::optional<double> last_time_;
  Lean usual_lean_;
  Lean lean_;
  int refuted_ = 0;  // Frames in a row whose edges did not fit.
};

}  // namespace ocellus::tour
