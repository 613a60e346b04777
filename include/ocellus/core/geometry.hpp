#pragma once

#include <cmath>
#include <numbers>

namespace ocellus {

/// A point or direction in a plane: pixels in an image, metres on the floor.
struct Vec2 {
  double x = 0;
  double y = 0;

  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator*(double k, Vec2 a) { return {k * a.x, k * a.y}; }
  friend constexpr Vec2 operator/(Vec2 a, double k) { return {a.x / k, a.y / k}; }
  friend constexpr bool operator==(Vec2, Vec2) = default;
};

constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double norm(Vec2 a) { return std::sqrt(dot(a, a)); }

inline Vec2 towards(double angle) { return {std::cos(angle), std::sin(angle)}; }
inline double angle_of(Vec2 a) { return std::atan2(a.y, a.x); }
constexpr Vec2 left_of(Vec2 a) { return {-a.y, a.x}; }

/// Turns `a` by the angle from the x axis to the unit vector `heading`.
constexpr Vec2 turned(Vec2 a, Vec2 heading) { return a.x * heading + a.y * left_of(heading); }

/// The same angle, between -pi and pi.
inline double wrapped(double angle) { return std::remainder(angle, 2 * std::numbers::pi); }

/// A position on the field and a heading, counter-clockwise from its x axis.
struct Pose {
  Vec2 position;
  double heading = 0;

  /// From the robot frame to the field frame, and back.
  [[nodiscard]] Vec2 to_field(Vec2 point) const {
    return position + turned(point, towards(heading));
  }
  [[nodiscard]] Vec2 to_robot(Vec2 point) const {
    return turned(point - position, towards(-heading));
  }
};

/// The size of an image in pixels.
struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr bool contains(int x, int y) const {
    return x >= 0 && y >= 0 && x < width && y < height;
  }
  friend constexpr bool operator==(Size, Size) = default;
};

/// A rectangle of pixels, edges included.
struct Box {
  int left = 0;
  int top = 0;
  int right = -1;
  int bottom = -1;

  [[nodiscard]] constexpr int width() const { return right - left + 1; }
  [[nodiscard]] constexpr int height() const { return bottom - top + 1; }
  [[nodiscard]] constexpr Vec2 centre() const {
    return {(left + right) / 2.0, (top + bottom) / 2.0};
  }
  friend constexpr bool operator==(Box, Box) = default;
};

}  // namespace ocellus
