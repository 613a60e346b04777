#pragma once

#include <vector>

#include "ocellus/field/field.hpp"
#include "ocellus/optics/camera.hpp"
#include "ocellus/vision/line_scanner.hpp"
#include "ocellus/vision/rig_watch.hpp"

namespace ocellus {

/// All that is needed to refit a mirror that may have been knocked.
struct RefitTask {
  Field field;
  Camera calibrated;  ///< Every refit starts from this, so that errors do not add up.
  Mask hidden;        ///< As calibrated.
  Camera in_use;
  std::optional<RigShift> shift;  ///< If the rim or the body was seen to move since then.
  std::vector<std::vector<LinePoint>> views;  ///< The lines of two frames or more.
};

struct Refit {
  enum class Verdict {
    kHolds,     ///< The camera in use fits the lines, and no other fits clearly better.
    kRefitted,  ///< There is a `camera` and a `hidden`.
    kNoFit,
  };
  Verdict verdict = Verdict::kNoFit;
  Camera camera;
  Mask hidden;
};

/// Fits the mirror's centre, tilt and size in the image anew, and keeps its shape. Half of the
/// views are left out, to judge by.
[[nodiscard]] Refit refit_camera(const RefitTask& task);

}  // namespace ocellus
