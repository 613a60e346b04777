#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "ocellus/sim/vec3.hpp"

namespace ocellus::sim {

/// A ray at angle `a` to the axis lands `focal_px * tan(k * a) / k` from the centre, where `k` is
/// the straightness: 1 for a pinhole, and near 0 for a fisheye.
struct Lens {
  double focal_px = 500;
  double straightness = 1;

  friend bool operator==(const Lens&, const Lens&) = default;
};

enum class MirrorProfile { kSphere, kParaboloid, kHyperboloid, kHandFormed, kCone, kListed };

/// A smooth round hollow in a mirror, or a bump if its depth is negative. Metres.
struct Dent {
  Vec2 centre;
  double radius = 0;
  double depth = 0;

  friend bool operator==(const Dent&, const Dent&) = default;
};

/// What keeps a rig from being round. Here x is the camera's `right` and y its `down`.
struct Flaws {
  Vec2 offset;  ///< Of the pinhole from the mirror's axis, in metres.
  Vec2 tilt;    ///< Of the pinhole's axis against the mirror's, in radians.
  std::vector<Dent> dents;

  friend bool operator==(const Flaws&, const Flaws&) = default;
};

/// A convex mirror with a pinhole camera under its tip. It has no single viewpoint.
struct Mirror {
  MirrorProfile profile = MirrorProfile::kHyperboloid;
  double radius = 0.025;         ///< Metres.
  double distance = 0.07;        ///< From the pinhole to the tip.
  double rim_px = 230;           ///< The rim's radius in the image.
  double rim_elevation = 0.1;    ///< Radians above the horizon that the rim shows.
  std::optional<Color> backing;  ///< The plate that holds it. Without one the ceiling shows.
  /// For `kListed`: two or more, at even steps from the tip to the rim. They fix its elevation.
  std::vector<double> slopes;
  std::optional<Flaws> flaws;  ///< With them, even if all are 0, each ray is traced in space.

  friend bool operator==(const Mirror&, const Mirror&) = default;
};

/// Where the pixels look. On a robot it is in the robot frame; overhead, in the field frame.
struct Camera {
  Size size;
  Vec2 centre;  ///< The pixel on a lens's axis, or the one that shows a mirror's tip.
  std::variant<Lens, Mirror> optics;
  Vec3 position;  ///< Of the pinhole, or of the mirror's tip.
  Vec3 axis;      ///< The lens's or the mirror's, towards the scene.
  Vec3 right;     ///< Where the image's x axis leads.
  Vec3 down;      ///< Where its y axis leads.

  friend bool operator==(const Camera&, const Camera&) = default;
};

/// What becomes of light on its way from the lens to the frame.
struct Sensor {
  Color gain = grey(1);  ///< Exposure and white balance.
  float vignetting = 0;  ///< The share of light that is lost in the corners.
  float haze = 0;        ///< Stray light from a scratched mirror or tube, as a share of white.
  float blur_px = 0.5;   ///< Sigma.
  float gamma = 2.2;
  float saturation = 1;
  float noise = 0;  ///< Sigma, in grey levels.
};

}  // namespace ocellus::sim
