#pragma once

#include <array>
#include <optional>

#include "ocellus/color/blobs.hpp"
#include "wave.hpp"

namespace ocellus::flicker {

/// Finds bands that stand still or creep, by how the light changes down a frame. Unlike a pattern
/// in the scene they are smooth and even, level from side to side, and lie on all things alike.
class Bands {
 public:
  /// The frames that a verdict takes.
  static constexpr int kFrames = 4;
  static constexpr int kSteps = 40;

  /// The mean change from each of some rows to the next, with edges left out.
  struct Slopes {
    std::array<float, kSteps> sums{};
    std::array<float, kSteps> weights{};
  };

  void begin() { *this = {}; }

  /// Once the first frame has shown no sign of bands, it skips the others.
  void add(const ImageView& frame, const LabelImage& grid, Label floor);

  [[nodiscard]] std::optional<Wave> wave() const;

 private:
  Slopes left_, right_, off_floor_;
  std::array<float, kSteps> expected_{};
  int count_ = 0;
  bool hopeless_ = false;
};

}  // namespace ocellus::flicker
