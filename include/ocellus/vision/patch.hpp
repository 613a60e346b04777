#pragma once

#include <array>
#include <numbers>
#include <utility>

#include "ocellus/color/blobs.hpp"

namespace ocellus {

/// The ellipse that has the same second moments as a patch.
struct Ellipse {
  Vec2 centre;
  Vec2 major;  ///< From the centre to the farthest point.
  Vec2 minor;

  [[nodiscard]] double area() const { return std::numbers::pi * std::abs(cross(major, minor)); }
};

/// The shape of one blob, or of several taken as one object.
class Patch {
 public:
  /// Runs must come from the top row down.
  void add(const Run& run);
  void add(const Patch& other);

  [[nodiscard]] double area() const { return area_; }
  [[nodiscard]] Box box() const;
  [[nodiscard]] Vec2 centroid() const { return sum_ / area_; }
  [[nodiscard]] Ellipse ellipse() const;

  /// The outermost pixels in eight directions: a cheap stand-in for the convex hull.
  [[nodiscard]] const std::array<Vec2, 8>& extremes() const { return extremes_; }

  /// The one that lies furthest in a direction.
  [[nodiscard]] Vec2 outermost(Vec2 direction) const;

  /// The least and the most that its pixels measure along a unit vector.
  [[nodiscard]] std::pair<double, double> span(Vec2 direction) const;

  /// The width in pixels along a unit vector.
  [[nodiscard]] double extent(Vec2 direction) const;

  /// The widest empty strip between the two, in pixels; 0 where their hulls meet.
  [[nodiscard]] double gap_to(const Patch& other) const;

 private:
  double area_ = 0;
  Vec2 sum_;
  double sum_xx_ = 0;
  double sum_xy_ = 0;
  double sum_yy_ = 0;
  std::array<Vec2, 8> extremes_{};
};

}  // namespace ocellus
