#pragma once

#include <cmath>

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

/// A position on the field and a heading, counter-clockwise from its x axis.
struct Pose {
  Vec2 position;
  double heading = 0;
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
