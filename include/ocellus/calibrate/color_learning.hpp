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
};

/// What is known of the colours before looking at the frames.
struct ColorAdvice {
  std::vector<HintedColor> hints;
  std::vector<LearnedColor> fallbacks;  ///< For classes that the frames do not show.
};

struct ColorLearning {
  View view = View::kMirror;
  Mask hidden;  ///< Of the frames' full size.
  Palette palette;
  std::vector<Label> seen;  ///< The classes that these frames taught.
  std::vector<Problem> problems;
  std::optional<Vec2> body_centre;  ///< Where a mirror shows the robot.
};

/// Learns a field's colours from frames with no labels and no known pose, by their structure: the
/// floor is the large plain region, lines are ridges in it, walls border it, landmarks stand on its
/// edge and balls lie on it. Fails only if there is no floor to be found.
[[nodiscard]] Result<ColorLearning> learn_colors(const FrameStore& store, const Field& field,
                                                 const CalibrationOptions& options,
                                                 const ColorAdvice& advice = {});

}  // namespace ocellus
