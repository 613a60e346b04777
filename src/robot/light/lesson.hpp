#pragma once

#include <memory>
#include <optional>

#include "evidence.hpp"
#include "ocellus/color/light.hpp"

namespace ocellus {

/// The slow part of relearning. It shares nothing that changes with the frame loop.
struct Lesson {
  enum class Kind {
    kRefit,  ///< Only bakes the incumbent's samples anew, as shifting a table cannot clip it.
    kPlay,
    kCold,  ///< Nothing was recognised, so the floor has to be found as calibration finds it.
  };

  Kind kind;
  const Field& field;
  CameraSetup camera;
  Evidence evidence;
  /// The palette in use. Unless the lesson is cold, it was made for this light.
  std::shared_ptr<const Palette> incumbent;
  /// The calibrated palette that is nearest to this light.
  std::shared_ptr<const Palette> anchor;
  /// The one that the incumbent replaced, which may yet prove the better.
  std::shared_ptr<const Palette> former;
  /// The classes of objects that were in view when the light changed, and so should still be.
  std::vector<Label> awaited;
};

struct LessonResult {
  enum class Best { kIncumbent, kFormer, kNew };
  Best best = Best::kIncumbent;  ///< At explaining pixels that the new palette was not fitted to.
  std::shared_ptr<const Palette> palette;  ///< If it is new.
  bool is_sound = false;                   ///< The best one does explain them.
};

[[nodiscard]] LessonResult learn(const Lesson& lesson);

}  // namespace ocellus
