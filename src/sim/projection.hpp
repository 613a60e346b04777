#pragma once

#include <optional>
#include <vector>

#include "flawed_rig.hpp"
#include "ocellus/sim/camera.hpp"

namespace ocellus::sim {

/// From pixels to rays in the frame that the camera is given in. Lenses and mirrors are both round,
/// so one table along the radius describes either, unless the mirror has flaws.
class Projection {
 public:
  explicit Projection(const Camera& camera);

  [[nodiscard]] const Camera& camera() const { return camera_; }

  /// Beyond a mirror's rim, this is the ray at the rim.
  [[nodiscard]] Ray ray(float x, float y) const;

  /// Pixels beyond the mirror's rim: negative inside it, and always so for a lens.
  [[nodiscard]] float beyond_rim(float x, float y) const;

  /// The ray of a pixel that misses the mirror and goes on upwards.
  [[nodiscard]] Ray ray_past_mirror(float x, float y) const;

  /// A ray in a plane through the axis: x leads away from the axis, and y along it.
  struct Section {
    Vec2 origin;
    Vec2 direction;
  };

 private:
  [[nodiscard]] Vec3 from_rig(ocellus::Vec3 v) const;

  Camera camera_;
  float rim_px_;
  float focal_px_ = 1;             ///< Of the pinhole under a mirror.
  std::vector<Section> sections_;  ///< One for each pixel of radius.
  std::optional<FlawedRig> rig_;
};

}  // namespace ocellus::sim
