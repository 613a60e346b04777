#pragma once

#include <cmath>

#include "ocellus/core/geometry.hpp"

namespace ocellus::sim {

/// A point or direction in space, with z up. Single precision is plenty for a picture.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend constexpr Vec3 operator*(float k, Vec3 a) { return {k * a.x, k * a.y, k * a.z}; }
  constexpr Vec3& operator+=(Vec3 b) { return *this = *this + b; }
  friend constexpr bool operator==(Vec3, Vec3) = default;
};

/// Linear red, green and blue: an amount of light, or the share of it that a paint gives back.
using Color = Vec3;

constexpr Color grey(float level) { return {level, level, level}; }

constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 mix(Vec3 a, Vec3 b, float share_of_b) { return a + share_of_b * (b - a); }
inline float norm(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 unit(Vec3 a) { return (1 / norm(a)) * a; }

/// The point `height` above a place on the floor.
constexpr Vec3 above(Vec2 place, double height) {
  return {static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(height)};
}
constexpr Vec2 below(Vec3 point) { return {point.x, point.y}; }

/// Turns `v` about the vertical, from the x axis to the unit vector `heading`.
constexpr Vec3 turned(Vec3 v, Vec2 heading) {
  return above(v.x * heading + v.y * Vec2{-heading.y, heading.x}, v.z);
}

struct Ray {
  Vec3 origin;
  Vec3 direction;  ///< Of length 1.

  [[nodiscard]] constexpr Vec3 at(float distance) const { return origin + distance * direction; }
};

}  // namespace ocellus::sim
