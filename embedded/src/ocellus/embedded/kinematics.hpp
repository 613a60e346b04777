#pragma once

#include "ocellus/embedded/standard.hpp"

namespace ocellus {
namespace embedded {

constexpr int kMaxWheels = 4;

/// One value for each wheel. Those past a robot's last wheel are 0.
template <class T>
using PerWheel = Array<T, kMaxWheels>;

/// A velocity in the robot frame, in metres and radians a second; or a small move.
template <class Real>
struct Twist {
  Real forward;
  Real left;
  Real spin;  ///< Counter-clockwise.

  friend Twist operator+(Twist a, Twist b) {
    return {a.forward + b.forward, a.left + b.left, a.spin + b.spin};
  }
  friend Twist operator*(Real k, Twist a) { return {k * a.forward, k * a.left, k * a.spin}; }
  friend Twist operator-(Twist a, Twist b) { return a + Real(-1) * b; }
};

/// Where a wheel touches the floor, and the direction in which a positive speed pushes.
template <class Real>
struct Wheel {
  Real x;
  Real y;
  Real direction;
};

/// A wheel at `bearing` from forward, square to its spoke, that turns the robot counter-clockwise.
template <class Real>
Wheel<Real> wheel_at(Real bearing, Real distance) {
  return {distance * Real(cos(bearing)), distance * Real(sin(bearing)),
          bearing + Real(1.57079632679489662)};
}

/// From a robot's velocity to the speeds of its wheels' rims, and back.
template <class Real>
class Kinematics {
 public:
  Kinematics() = default;

  /// Three or four omni wheels, anywhere and at any angles.
  static Kinematics omni(const Wheel<Real>* wheels, int count) {
    return Kinematics(wheels, count, true);
  }
#ifndef __AVR__
  static Kinematics omni(std::initializer_list<Wheel<Real>> wheels) {
    return omni(wheels.begin(), static_cast<int>(wheels.size()));
  }
#endif

  /// The left wheel and then the right, `track` apart. Both push forward.
  static Kinematics differential(Real track) {
    const Array<Wheel<Real>, 2> wheels{{{0, track / 2, 0}, {0, -track / 2, 0}}};
    return Kinematics(wheels.data(), 2, false);
  }

  /// Front left, front right, rear left and rear right, `wheelbase` and `track` apart. All push
  /// forward, and the rollers on top form an X.
  static Kinematics mecanum(Real wheelbase, Real track) {
    // Each acts as an omni wheel along its lowest roller's axle, whose rim must turn faster.
    const Real x = wheelbase / 2;
    const Real y = track / 2;
    const Real slant = Real(0.785398163397448310);
    const Array<Wheel<Real>, 4> wheels{
        {{x, y, -slant}, {x, -y, slant}, {-x, y, slant}, {-x, -y, -slant}}};
    return Kinematics(wheels.data(), 4, true, Real(1.41421356237309505));
  }

  /// False for too many wheels, or for wheels that leave some motion free. All answers are then 0.
  bool is_valid() const { return count_ > 0; }
  int wheel_count() const { return count_; }
  bool moves_sideways() const { return sideways_; }

  PerWheel<Real> wheel_speeds(Twist<Real> twist) const {
    PerWheel<Real> speeds{};
    for (int i = 0; i < count_; ++i) speeds[i] = dot(rows_[i], twist);
    return speeds;
  }

  /// Where four wheels disagree, it is the least-squares answer.
  Twist<Real> twist_of(const PerWheel<Real>& speeds) const {
    Twist<Real> twist{};
    for (int i = 0; i < count_; ++i) twist = twist + speeds[i] * inverse_[i];
    return twist;
  }

  /// The same path, slowed until no wheel passes `top_speed`. Clipping each wheel would bend it.
  Twist<Real> within(Real top_speed, Twist<Real> twist) const {
    if (!sideways_) twist.left = 0;
    Real fastest = 0;
    for (const Real speed : wheel_speeds(twist)) fastest = fmax(fastest, fabs(speed));
    return fastest > top_speed ? (top_speed / fastest) * twist : twist;
  }

 private:
  using Row = Twist<Real>;

  static Real dot(Row a, Row b) {
    return a.forward * b.forward + a.left * b.left + a.spin * b.spin;
  }
  static Row cross(Row a, Row b) {
    return {a.left * b.spin - a.spin * b.left, a.spin * b.forward - a.forward * b.spin,
            a.forward * b.left - a.left * b.forward};
  }

  Kinematics(const Wheel<Real>* wheels, int count, bool sideways, Real gain = 1)
      : sideways_(sideways) {
    if (count > kMaxWheels) return;
    // The rows of the normal equations. Tyres act as one more wheel, sideways, that never turns.
    Row a{};
    Row b{0, Real(sideways ? 0 : 1), 0};
    Row c{};
    for (int i = 0; i < count; ++i) {
      const Real along_x = gain * Real(cos(wheels[i].direction));
      const Real along_y = gain * Real(sin(wheels[i].direction));
      const Row row = rows_[i] = {along_x, along_y, wheels[i].x * along_y - wheels[i].y * along_x};
      a = a + row.forward * row;
      b = b + row.left * row;
      c = c + row.spin * row;
    }
    // A sound layout's determinant is near the product of the wheels' count and their leverage.
    Real leverage = 0;
    for (int i = 0; i < count; ++i) {
      leverage += wheels[i].x * wheels[i].x + wheels[i].y * wheels[i].y;
    }
    const Real determinant = dot(a, cross(b, c));
    if (!(determinant > Real(1e-4) * leverage)) return;
    for (int i = 0; i < count; ++i) {
      inverse_[i] = (1 / determinant) * Row{dot(cross(b, c), rows_[i]), dot(cross(c, a), rows_[i]),
                                            dot(cross(a, b), rows_[i])};
    }
    count_ = count;
  }

  int count_ = 0;
  bool sideways_ = false;
  PerWheel<Row> rows_{};
  PerWheel<Row> inverse_{};
};

}  // namespace embedded
}  // namespace ocellus
