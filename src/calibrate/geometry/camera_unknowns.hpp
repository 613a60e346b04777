#pragma once

#include <span>
#include <vector>

#include "ocellus/core/least_squares.hpp"
#include "ocellus/optics/camera.hpp"

namespace ocellus {

/// What a fit may change besides the camera's tilt.
struct Freedom {
  bool optics = true;  ///< They must then be `FreeForm` or `Unified`.
  bool height = true;
  double stiffness =
      1;              ///< Above 1, a mirror's profile is smoother than lines alone would make it.
  double dents = 0;   ///< Radians that a mirror's dents are expected to turn a ray.
  bool shape = true;  ///< Without it, optics of any kind may only move and grow in the image.
};

/// How a residual changes with what one pixel sees.
struct Sensitivity {
  Vec2 by_pixel;
  Vec3 by_direction;  ///< In the mounting's frame.
  double by_log_height = 0;
};

/// A camera as a list of unknowns, with what is believed of them before any line is seen.
class CameraUnknowns {
 public:
  static constexpr int kLogHeight = 2;  ///< After the two tilts.

  /// Beliefs about the centre, the focal length and the height lean towards `guess`.
  CameraUnknowns(const Camera& guess, const Freedom& freedom);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] Camera moved(Camera camera, std::span<const double> step) const;

  /// The cost of the beliefs. They are added to `equations` unless that is null.
  double weigh_beliefs(const Camera& camera, NormalEquations* equations) const;

  /// The camera after a small step in each of the unknowns.
  [[nodiscard]] std::vector<Camera> nudged(const Camera& camera) const;
  static constexpr double kNudge = 1e-5;

  /// Fills in a residual's derivatives. `nudges` are those of `camera`; a mirror needs none.
  void differentiate(const Camera& camera, std::span<const Camera> nudges, Vec2 pixel,
                     Vec3 direction, const Sensitivity& sensitivity,
                     std::span<double> slopes) const;

 private:
  Camera guess_;
  Freedom freedom_;
  int count_;
};

/// Lets a mirror's profile follow the rings that a lathe or a hand leaves.
void allow_ripples(FreeForm& mirror);

/// Gives a mirror dents of no depth, for a fit to deepen.
void allow_dents(FreeForm& mirror);
void smooth_dents(FreeForm& mirror);

/// The camera at another height. A round mirror, or a lens that looks down, changes so as to show
/// about the same floor.
[[nodiscard]] Camera at_height(Camera camera, double height);

}  // namespace ocellus
