#pragma once

#include "ocellus/sim/camera.hpp"

namespace ocellus::sim {

/// A mirror's profile, shaped so that its rim shows the wanted elevation. Places on it are given by
/// `u`, from 0 at the tip to 1 at the rim.
class MirrorShape {
 public:
  explicit MirrorShape(const Mirror& mirror);

  [[nodiscard]] double slope_at(double u) const;

  /// Metres above the tip.
  [[nodiscard]] double height_at(double u) const;

  /// That of the pinhole under it.
  [[nodiscard]] double focal_px() const { return mirror_.rim_px / rim_spread(); }

 private:
  /// The tangent of the angle at which the pinhole sees the rim.
  [[nodiscard]] double rim_spread() const {
    return mirror_.radius / (mirror_.distance + height_at(1));
  }

  const Mirror& mirror_;
  double rim_slope_ = 1;
};

}  // namespace ocellus::sim
