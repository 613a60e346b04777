#pragma once

#include <optional>
#include <vector>

#include "ocellus/calibrate/color_learning.hpp"
#include "ocellus/optics/camera.hpp"
#include "ocellus/vision/line_scanner.hpp"

namespace ocellus {

/// What is known of the camera before looking at the lines.
struct GeometryAdvice {
  /// The mounting with no tilt. Lines cannot tell forward from back or left from right, so it does.
  Mat3 axes;
  std::optional<double> height;
  std::optional<Optics> optics;  ///< Kept as they are: only their mounting is learned.
  OverheadSetup overhead;
  std::optional<std::array<Vec2, 4>> corners;  ///< As in `OverheadOptions`.
};

/// How a camera did on frames that were left out of its fit.
struct GeometryCheck {
  struct Frame {
    int number = 0;  ///< Its place among the stored frames.
    bool located = false;
    double residual_px = 0;  ///< The median over all of its line points, rejected ones included.
  };

  /// How far line points land from their lines.
  struct Band {
    double from = 0;  ///< Metres from the camera's foot.
    double to = 0;
    int points = 0;
    double median = 0;  ///< Metres.
    double worst_tenth = 0;
  };

  std::vector<Frame> frames;  ///< None for a camera that rests on given corners.
  std::vector<Band> bands;
  double residual_px = 0;  ///< The median over the frames that were located.
};

enum class HeightSource { kGiven, kLines, kLandmarks, kGuess };

struct GeometryLearning {
  Camera camera;
  Field field;       ///< As described, unless its lines were found to be a little elsewhere.
  double range = 0;  ///< Metres from the camera's foot that lines covered.
  HeightSource height_source = HeightSource::kGuess;
  double height_error = 0;  ///< Metres, as a standard deviation.
  double scale_error = 0;   ///< The same for all lengths, as a share of them.
  GeometryCheck check;
  std::vector<LinePoint> fixtures;  ///< Struts and cables that look like lines, for the mask.
  std::vector<Problem> problems;
};

/// Learns a camera from the field's lines, with no board and no known pose: its centre, its tilt,
/// its mirror's profile or its lens, and its height. The lines' directions give the camera's shape,
/// a search gives its scale and a pose for each frame, and then all are adjusted together.
///
/// Fails, with the cause, rather than give a camera that frames left out do not confirm.
[[nodiscard]] Result<GeometryLearning> learn_geometry(const FrameStore& store, const Field& field,
                                                      const ColorLearning& colors,
                                                      const GeometryAdvice& advice,
                                                      Executor& executor = serial_executor());

/// The share of the frames' line points that a field explains, through a camera that is known.
[[nodiscard]] double line_support(const FrameStore& store, const Field& field,
                                  const ColorLearning& colors, const Camera& camera,
                                  Executor& executor = serial_executor());

}  // namespace ocellus
