#pragma once

#include <optional>
#include <vector>

#include "ocellus/robot/calibrator.hpp"
#include "ocellus/robot/vision.hpp"

// Frames whose red and blue, or U and V, have changed places look nearly right: the floor stays
// green and the lines white. But the ball turns blue, and each goal passes for the other.

namespace ocellus {

/// Before there is a profile, it goes by the field's colour words.
class ChannelCheck {
 public:
  /// Takes the frames that a `Calibrator` has accepted, and keeps three.
  void add(const ImageView& frame);

  /// If the colours fit their words badly, it learns them again with the channels changed over. A
  /// clearly better fit gives the problem `channels_swapped`.
  [[nodiscard]] std::optional<Problem> finish(const Calibration& calibration,
                                              CalibrationOptions options) const;

 private:
  std::vector<RgbImage> frames_;
  PixelFormat format_ = PixelFormat::kRgb;
  int added_ = 0;
};

/// With a profile, it goes by the objects' colours beside the floor's, which no change of light
/// alters. It looks at a few frames until it is sure either way, and costs nothing after that.
class ChannelWatch {
 public:
  /// The profile must have colours, and outlive the watch.
  explicit ChannelWatch(const Profile& profile) : profile_(profile) {}

  /// Takes each frame with what `Vision` made of it. True once, if the channels prove swapped.
  bool look(const ImageView& frame, const Scene& scene);

 private:
  void weigh(const ImageView& frame, const Scene& scene, const Palette& palette, bool changed_over);

  const Profile& profile_;
  Palette twin_palette_;        // The first palette, as swapped frames would show it.
  std::optional<Vision> twin_;  // It is made only if the frames give cause.
  double for_swapped_ = 0;      // About as many objects have spoken for it.
  double for_sound_ = 0;
  int frames_ = 0;
  bool done_ = false;
};

/// What to tell the user whose frames, of this format, look swapped.
[[nodiscard]] Problem channels_swapped(PixelFormat format);

}  // namespace ocellus
