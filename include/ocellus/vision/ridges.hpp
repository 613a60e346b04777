#pragma once

#include <array>
#include <vector>

#include "ocellus/color/blobs.hpp"
#include "ocellus/core/image.hpp"

namespace ocellus {

/// Finds lines by contrast with the floor on both sides of them. A thin or dim line can have the
/// very colour that the floor has elsewhere, so no table can find it.
class RidgeTest {
 public:
  /// Only the direction from `floor` to `line` matters, and `least_contrast`, in grey levels.
  RidgeTest(Rgb floor, Rgb line, float least_contrast, Size frame);

  /// The test for lines whose usual colour is known, set above the grain of this frame's floor.
  [[nodiscard]] static RidgeTest for_frame(Rgb floor_color, Rgb line_color, const RgbImage& image,
                                           const LabelImage& labels, Label floor);

  /// How much the pixel stands out from the `floor` pixels either side; 0 if it is on no line.
  [[nodiscard]] float contrast(const RgbImage& image, const LabelImage& labels, Label floor, int x,
                               int y) const;

 private:
  [[nodiscard]] float lineness(Rgb color) const {
    return towards_line_[0] * color.r + towards_line_[1] * color.g + towards_line_[2] * color.b;
  }
  [[nodiscard]] bool leans_towards_line(Rgb centre, Rgb one_side, Rgb other_side) const;

  std::array<float, 3> towards_line_;
  float floor_level_;
  float least_contrast_;  // On floor of the usual brightness.
  float noise_;
  std::vector<int> half_widths_;
};

}  // namespace ocellus
