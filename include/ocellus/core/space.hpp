#pragma once

#include <cmath>

#include "ocellus/core/geometry.hpp"

namespace ocellus {

/// A point or direction in space.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(double k, Vec3 a) { return {k * a.x, k * a.y, k * a.z}; }
  friend constexpr bool operator==(Vec3, Vec3) = default;
};

constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double norm(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 unit(Vec3 a) { return (1 / norm(a)) * a; }

/// A 3 by 3 matrix, as its columns: where it takes the x, y and z axes. The identity by default.
struct Mat3 {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};

  friend constexpr Vec3 operator*(const Mat3& m, Vec3 v) {
    return v.x * m.x + v.y * m.y + v.z * m.z;
  }
  friend constexpr Mat3 operator*(const Mat3& a, const Mat3& b) {
    return {a * b.x, a * b.y, a * b.z};
  }
  friend constexpr Mat3 operator*(double k, const Mat3& m) { return {k * m.x, k * m.y, k * m.z}; }
  friend constexpr Mat3 operator+(const Mat3& a, const Mat3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr bool operator==(const Mat3&, const Mat3&) = default;
};

constexpr Mat3 diagonal(Vec3 d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
constexpr Mat3 outer(Vec3 a, Vec3 b) { return {b.x * a, b.y * a, b.z * a}; }
constexpr Mat3 transposed(const Mat3& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
constexpr double determinant(const Mat3& m) { return dot(m.x, cross(m.y, m.z)); }
constexpr Mat3 inverse(const Mat3& m) {
  return (1 / determinant(m)) * transposed({cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)});
}

/// The right-handed rotation about `turn`, by its length in radians.
inline Mat3 rotation(Vec3 turn) {
  const double angle = norm(turn);
  if (angle == 0) return {};
  const Vec3 k = (1 / angle) * turn;
  const Mat3 across{{0, k.z, -k.y}, {-k.z, 0, k.x}, {k.y, -k.x, 0}};
  return std::cos(angle) * Mat3{} + std::sin(angle) * across + (1 - std::cos(angle)) * outer(k, k);
}

struct Ray {
  Vec3 origin;
  Vec3 direction;  ///< Of length 1.

  [[nodiscard]] constexpr Vec3 at(double distance) const { return origin + distance * direction; }
};

}  // namespace ocellus
