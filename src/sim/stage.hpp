#pragma once

#include <span>
#include <string>
#include <vector>

#include "carpet.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

/// What one ray meets.
struct Sample {
  Color light;
  int surface = 0;  ///< Differs from one solid to the next.
  int object = kNoObject;
  Label label = kUnknown;
  bool hidden = false;  ///< It is part of the robot that carries the camera.
};

/// Rays that start within `slack` of one ray's origin and stay within `angle` of its direction.
struct Beam {
  Ray middle;
  float angle = 0;
  float slack = 0;
};

/// A world at one moment, ready for rays.
class Stage {
 public:
  Stage(const World& world, const Moment& moment);

  /// By object number.
  [[nodiscard]] std::span<const std::string> object_names() const { return cast_.names; }

  /// The indices of the solids that a beam may meet.
  [[nodiscard]] std::vector<int> solids_in(const Beam& beam) const;

  /// Follows a ray of a beam, given that beam's solids and the angle that one pixel covers.
  [[nodiscard]] Sample trace(const Ray& ray, std::span<const int> solids, float pixel_angle) const;

 private:
  /// The robot's own body comes first.
  struct Cast {
    std::vector<Solid> solids;
    std::vector<std::string> names;
  };

  static Cast assemble(const World& world, const Moment& moment);
  [[nodiscard]] Color shade(const Solid& solid, Vec3 point, const Ray& ray) const;
  [[nodiscard]] Color past_hard_shadow(Color light, Vec3 point) const;

  const World& world_;
  Cast cast_;
  std::vector<Capsule> hulls_;
  Carpet carpet_;
};

}  // namespace ocellus::sim
