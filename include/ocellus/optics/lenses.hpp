#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "ocellus/core/space.hpp"

// The models that have a single viewpoint. `optics.hpp` describes their frame and their functions.
// Each holds from the axis out to where its formula first folds back, and gives nothing beyond.

namespace ocellus {

/// From a model's unit plane to pixels: `(fx * x + skew * y, fy * y) + centre`.
struct Intrinsics {
  double fx = 1;
  double fy = 1;
  Vec2 centre;
  double skew = 0;
  friend bool operator==(const Intrinsics&, const Intrinsics&) = default;
};

/// A pinhole with Brown's distortion.
struct Pinhole {
  static constexpr std::string_view kName = "pinhole";

  Intrinsics intrinsics;
  std::array<double, 8> distortion{};  ///< k1, k2, p1, p2, k3, k4, k5, k6, as OpenCV orders them.

  [[nodiscard]] std::optional<Ray> ray(Vec2 pixel) const;
  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const;
  friend bool operator==(const Pinhole&, const Pinhole&) = default;
};

/// Kannala and Brandt's model: the radius is an odd polynomial of the angle to the axis.
struct Fisheye {
  static constexpr std::string_view kName = "fisheye";

  Intrinsics intrinsics;
  std::array<double, 4> distortion{};  ///< The factors of the third to the ninth power.

  [[nodiscard]] std::optional<Ray> ray(Vec2 pixel) const;
  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const;
  friend bool operator==(const Fisheye&, const Fisheye&) = default;
};

/// The unified model: onto a unit sphere, and onto a plane from `xi` behind its centre.
struct Unified {
  static constexpr std::string_view kName = "unified";

  Intrinsics intrinsics;
  double xi = 0;
  std::array<double, 4> distortion{};  ///< k1, k2, p1, p2.

  [[nodiscard]] std::optional<Ray> ray(Vec2 pixel) const;
  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const;
  friend bool operator==(const Unified&, const Unified&) = default;
};

/// Khomutenko's extension, with an ellipsoid in place of the sphere.
struct ExtendedUnified {
  static constexpr std::string_view kName = "extended-unified";

  Intrinsics intrinsics;
  double alpha = 0;
  double beta = 1;

  [[nodiscard]] std::optional<Ray> ray(Vec2 pixel) const;
  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const;
  friend bool operator==(const ExtendedUnified&, const ExtendedUnified&) = default;
};

/// Usenko's model.
struct DoubleSphere {
  static constexpr std::string_view kName = "double-sphere";

  Intrinsics intrinsics;
  double xi = 0;
  double alpha = 0;

  [[nodiscard]] std::optional<Ray> ray(Vec2 pixel) const;
  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const;
  friend bool operator==(const DoubleSphere&, const DoubleSphere&) = default;
};

/// Scaramuzza's model: the point `(x, y)` of the unit plane looks along `(x, y, depth(radius))`.
struct Polynomial {
  static constexpr std::string_view kName = "polynomial";
  static constexpr std::size_t kMaxTerms = 16;

  Intrinsics intrinsics;
  std::vector<double> depth;  ///< From the constant term, which is above 0, up.

  [[nodiscard]] std::optional<Ray> ray(Vec2 pixel) const;
  [[nodiscard]] std::optional<Vec2> pixel(Vec3 point) const;
  friend bool operator==(const Polynomial&, const Polynomial&) = default;
};

}  // namespace ocellus
