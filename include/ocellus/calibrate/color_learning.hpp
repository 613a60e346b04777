#pragma once

#include <span>
#include <vector>

#include "ocellus/calibrate/frame_store.hpp"
#include "ocellus/calibrate/options.hpp"
#include "ocellus/core/result.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

/// A colour that the user says is of a class, or of none for `kUnknown`.
struct HintedColor {
  Rgb color;
  Label label = kUnknown;
  int frame = 0;  ///< As `StoredFrame::number` counts.
};

/// What is known of the colours before looking at the frames.
struct ColorAdvice {
  std::vector<HintedColor> hints;
  /// The colours under earlier lights, for classes that the frames do not show.
  std::vector<std::vector<LearnedColor>> fallbacks;
};

/// What the frames of one light taught.
struct LightLearning {
  Palette palette;
  std::vector<Label> seen;  ///< The palette's other classes are carried over from other lights.
  std::vector<int> frames;  ///< Places among the stored frames, in order.
};

struct ColorLearning {
  View view = View::kMirror;
  Mask hidden;                        ///< Of the frames' full size.
  std::vector<LightLearning> lights;  ///< At least one. That of the last frame comes first.
  std::vector<Problem> problems;
  std::optional<Vec2> body_centre;  ///< Where a mirror shows the robot.

  /// The palette for a stored frame.
  [[nodiscard]] const Palette& palette_of(int frame) const;
};

/// Learns a field's colours from frames with no labels and no known pose, by their structure: the
/// floor is the large plain region, lines are ridges in it, walls border it, landmarks stand on its
/// edge and balls lie on it. Frames under clearly different lights get a palette for each light.
/// Fails only if there is no floor to be found.
[[nodiscard]] Result<ColorLearning> learn_colors(const FrameStore& store, const Field& field,
                                                 const CalibrationOptions& options,
                                                 const ColorAdvice& advice = {});

}  // namespace ocellus
