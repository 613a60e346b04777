#pragma once

#include <optional>
#include <vector>

#include "ocellus/calibrate/options.hpp"
#include "ocellus/color/blobs.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

/// Measures the frames of a camera that stands still.
class Meter {
 public:
  /// It goes by the whole frame, until it has found the field.
  explicit Meter(const Field& field) : field_(field) {}

  /// Learns which pixels show the floor, the lines and the objects. False if it finds no floor.
  bool find_field(const ImageView& frame, CalibrationOptions options);

  /// 1 if the frame is as bright as it may be. It grows as the pixels' values do.
  [[nodiscard]] double level(const ImageView& frame) const;

  /// The logarithm of red over blue on the lines, if there are white ones.
  [[nodiscard]] std::optional<double> cast(const ImageView& frame) const;

  /// The logarithm of the floor's level in strips from the top down, where the floor is known.
  [[nodiscard]] std::vector<double> strips(const ImageView& frame) const;

  /// The labels as `FlickerWatch` takes them. Empty until the field is found.
  [[nodiscard]] const LabelImage& grid() const { return grid_; }

 private:
  struct Pixel {
    int x;
    int y;
  };
  using Pixels = std::vector<Pixel>;

  /// The value of the strongest channel that a `share` of the pixels lie below.
  [[nodiscard]] static double peak(const ImageView& frame, const Pixels& pixels, double share);
  [[nodiscard]] const Pixels* white_lines() const;

  const Field& field_;
  std::vector<Pixels> by_label_;
  LabelImage grid_;
};

}  // namespace ocellus
