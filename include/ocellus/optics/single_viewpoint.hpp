#pragma once

#include "ocellus/optics/lenses.hpp"
#include "ocellus/optics/profiled_mirror.hpp"

namespace ocellus {

/// The unified model that comes nearest to a mirror. The literature's `l` is the model's `xi`, and
/// its `l + m` the focal length.
struct SingleViewpoint {
  Unified model;
  double behind_tip = 0;  ///< Metres from the tip to the viewpoint, into the mirror.
  double mean_error_px = 0;
  double worst_error_px = 0;
  bool reaches_rim = true;  ///< With `xi` above 1, pixels beyond some radius have no ray.
};

/// Fits to what the pixels beyond `inner_px` show, from `nearest` to `furthest` metres away.
[[nodiscard]] SingleViewpoint fit_single_viewpoint(const ProfiledMirror& mirror, double inner_px,
                                                   double nearest, double furthest);

}  // namespace ocellus
