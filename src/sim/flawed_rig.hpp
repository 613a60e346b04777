#pragma once

#include <vector>

#include "mirror_shape.hpp"
#include "ocellus/core/space.hpp"

namespace ocellus::sim {

/// A pinhole and a mirror that share no axis, so that each ray must be reflected in space. The
/// origin is the tip, and z leads into the mirror. Pixels count from the one that shows the tip.
class FlawedRig {
 public:
  FlawedRig(const Mirror& mirror, const Flaws& flaws, const MirrorShape& shape);

  /// How far out the pixel looks: 0 at the middle of the rim's circle, and 1 on it.
  [[nodiscard]] double reach(Vec2 pixel) const { return norm(in_rim_plane(pixel)) / radius_; }

  /// Beyond the rim, this is the ray at the rim.
  [[nodiscard]] ocellus::Ray reflected(Vec2 pixel) const;

 private:
  struct Relief {
    double height = 0;
    Vec2 gradient;
  };

  [[nodiscard]] Vec2 in_rim_plane(Vec2 pixel) const;
  [[nodiscard]] Relief relief_at(Vec2 place) const;

  double radius_;
  std::vector<Dent> dents_;
  std::vector<double> slopes_;  // At even steps from the tip to the rim.
  std::vector<double> heights_;
  ocellus::Vec3 pinhole_;
  Mat3 axes_;               // The pinhole's.
  ocellus::Vec3 tip_seen_;  // In those axes, in pixels.
};

}  // namespace ocellus::sim
