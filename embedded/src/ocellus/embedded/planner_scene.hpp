#pragma once

#include "ocellus/embedded/standard.hpp"

// What a planner is asked, and the tests of a point and of a straight leg against it.

namespace ocellus {
namespace embedded {

using std::sqrt;

// Boards are built for size, which makes calls of the smallest sums, at three times their cost.
#ifdef __GNUC__
#define OCELLUS_INLINE __attribute__((always_inline)) inline
#else
#define OCELLUS_INLINE inline
#endif

template <class Real>
struct Point {
  Real x;
  Real y;

  OCELLUS_INLINE friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  OCELLUS_INLINE friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  OCELLUS_INLINE friend Point operator*(Real k, Point a) { return {k * a.x, k * a.y}; }
  OCELLUS_INLINE friend bool operator==(Point a, Point b) { return a.x == b.x && a.y == b.y; }
  OCELLUS_INLINE friend Real dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
  OCELLUS_INLINE friend Real cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
  OCELLUS_INLINE friend Real norm(Point a) { return sqrt(dot(a, a)); }
  OCELLUS_INLINE friend Point left_of(Point a) { return {-a.y, a.x}; }
};

template <class Real>
OCELLUS_INLINE Real clamped(Real value, Real low, Real high) {
  return value < low ? low : value > high ? high : value;
}

/// A rectangle along the field's axes.
template <class Real>
struct Area {
  Point<Real> low;
  Point<Real> high;

  OCELLUS_INLINE Area grown(Real by) const {
    return {{low.x - by, low.y - by}, {high.x + by, high.y + by}};
  }
  OCELLUS_INLINE bool holds(Point<Real> p) const {
    return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y;
  }
  Point<Real> nearest_to(Point<Real> p) const {
    return {clamped(p.x, low.x, high.x), clamped(p.y, low.y, high.y)};
  }
  /// Counter-clockwise, from 0 to 3.
  Point<Real> corner(int i) const {
    return {i == 1 || i == 2 ? high.x : low.x, i >= 2 ? high.y : low.y};
  }
};

template <class Real>
struct Disc {
  Point<Real> at;
  Real radius;
  Point<Real> velocity;
};

/// Routes are laid this far from what they pass, which outweighs a float's rounding on any field.
constexpr float kPlanMargin = 1e-4F;
/// To go no deeper than this is only to touch.
constexpr float kPlanTouch = 1e-7F;

/// Where a leg runs into something.
template <class Real>
struct Hit {
  int obstacle;  ///< Discs count from 0, and the keep-out areas follow them. It is -1 for none.
  Real time;
  Real depth;  ///< Summed over all that the leg meets.
};

/// One cycle's problem, in metres and seconds. The lists are the caller's.
template <class Real>
struct PlanScene {
  using Vec = Point<Real>;

  Area<Real> bounds{};  ///< Of the robot's centre.
  Real radius = 0;
  Vec start{};
  Vec goal{};
  const Disc<Real>* discs = nullptr;
  int disc_count = 0;
  const Area<Real>* keep_out = nullptr;  ///< No part of the robot may enter these.
  int keep_out_count = 0;
  Real speed = 1;       ///< Of the robot, which tells when it will be where.
  Real horizon = 1000;  ///< Discs keep their velocity for this long, and then stand.

  /// False for NaN, for sizes that are negative, and for anything beyond 10 km.
  bool is_valid() const {
    bool valid = is_sound(bounds) && is_size(radius) && is_sound(start) && is_sound(goal) &&
                 is_size(speed) && speed > 0 && horizon >= 0;
    for (int i = 0; i < disc_count; ++i) {
      valid =
          valid && is_sound(discs[i].at) && is_size(discs[i].radius) && is_sound(discs[i].velocity);
    }
    for (int i = 0; i < keep_out_count; ++i) valid = valid && is_sound(keep_out[i]);
    return valid;
  }

  bool anything_moves() const {
    for (int i = 0; i < disc_count; ++i) {
      if (!(discs[i].velocity == Vec{0, 0})) return horizon > 0;
    }
    return false;
  }

  OCELLUS_INLINE Vec centre(int disc, Real time) const {
    return discs[disc].at + (time < horizon ? time : horizon) * discs[disc].velocity;
  }
  /// How near the robot's centre may come to a disc's.
  OCELLUS_INLINE Real reach(int disc) const { return discs[disc].radius + radius; }
  /// Where the robot's centre may not be. Its corners stay square.
  OCELLUS_INLINE Area<Real> barred(int area) const { return keep_out[area].grown(radius); }

  bool is_free(Vec point, Real time) const {
    for (int i = 0; i < disc_count; ++i) {
      const Vec apart = point - centre(i, time);
      const Real least = reach(i) - Real(kPlanTouch);
      if (least > 0 && dot(apart, apart) < least * least) return false;
    }
    for (int i = 0; i < keep_out_count; ++i) {
      if (barred(i).grown(-Real(kPlanTouch)).holds(point)) return false;
    }
    return bounds.holds(point);
  }

  /// The first thing that the robot meets if it leaves `from` at time `begin` and is at `to` by
  /// `end`. The bounds are not tested: a leg is inside them if its ends are.
  Hit<Real> first_hit(Vec from, Vec to, Real begin, Real end) const {
    Hit<Real> hit{-1, 0, 0};
    if (begin >= horizon) {
      hit_discs(from, to, begin, end, 0, hit);
    } else if (end <= horizon) {
      hit_discs(from, to, begin, end, end - begin, hit);
    } else {
      const Vec between = from + ((horizon - begin) / (end - begin)) * (to - from);
      hit_discs(from, between, begin, horizon, horizon - begin, hit);
      hit_discs(between, to, horizon, end, 0, hit);
    }
    for (int i = 0; i < keep_out_count; ++i) {
      const Area<Real> area = barred(i).grown(-Real(kPlanTouch));
      Real enter = 0;
      Real leave = 1;
      if (clip(from.x, to.x, area.low.x, area.high.x, enter, leave) &&
          clip(from.y, to.y, area.low.y, area.high.y, enter, leave)) {
        note(disc_count + i, begin + enter * (end - begin), (leave - enter) * norm(to - from), hit);
      }
    }
    return hit;
  }

 private:
  static bool is_size(Real value) { return value >= 0 && value <= Real(1e4); }
  static bool is_sound(Vec p) { return is_size(fabs(p.x)) && is_size(fabs(p.y)); }
  static bool is_sound(const Area<Real>& area) {
    return is_sound(area.low) && is_sound(area.high) && area.holds(area.low);
  }

  static void note(int obstacle, Real time, Real depth, Hit<Real>& hit) {
    hit.depth += depth;
    if (hit.obstacle < 0 || time < hit.time) hit = {obstacle, time, hit.depth};
  }

  /// Seen from a disc that moves steadily, the leg is still a straight line.
  void hit_discs(Vec from, Vec to, Real begin, Real end, Real moving, Hit<Real>& hit) const {
    const Real moved = begin < horizon ? begin : horizon;
    const Real own = radius - Real(kPlanTouch);
    const Vec leg = to - from;
    const Disc<Real>* const last = discs + disc_count;
    for (const Disc<Real>* disc = discs; disc != last; ++disc) {
      const Vec apart = disc->at + moved * disc->velocity - from;
      const Vec way = leg - moving * disc->velocity;
      const Real least = disc->radius + own;
      const Real across = cross(way, apart);
      const Real squared = dot(way, way);
      if (across * across > least * least * squared) continue;
      const Real share = squared > 0 ? clamped<Real>(dot(apart, way) / squared, 0, 1) : 0;
      const Vec nearest = apart - share * way;
      if (least <= 0 || dot(nearest, nearest) >= least * least) continue;
      note(int(disc - discs), begin + share * (end - begin), least - norm(nearest), hit);
    }
  }

  /// Narrows the shares of a leg to those between `low` and `high`, and says if any are left.
  OCELLUS_INLINE static bool clip(Real from, Real to, Real low, Real high, Real& enter,
                                  Real& leave) {
    if (low > high || (from < low && to < low) || (from > high && to > high)) return false;
    if (from == to) return true;
    const Real first = ((from < to ? low : high) - from) / (to - from);
    const Real last = ((from < to ? high : low) - from) / (to - from);
    if (first > enter) enter = first;
    if (last < leave) leave = last;
    return enter < leave;
  }
};

/// From the centre of a circle, the direction of the point where a line from `point` touches it.
/// With `side` 1 the circle then lies on the line's left, and with -1 on its right.
template <class Real>
Point<Real> touching(Point<Real> point, Point<Real> centre, Real radius, Real side) {
  const Real distance = norm(point - centre);
  if (!(distance > 0)) return {1, 0};
  const Point<Real> out = (1 / distance) * (point - centre);
  const Real cosine = radius < distance ? radius / distance : 1;
  return cosine * out + (side * sqrt(1 - cosine * cosine)) * left_of(out);
}

/// Where the tangents of a circle at two directions, less than half a turn apart, meet.
template <class Real>
Point<Real> tangents_meet(Point<Real> centre, Real radius, Point<Real> a, Point<Real> b) {
  return centre + (radius / (1 + dot(a, b))) * (a + b);
}

}  // namespace embedded
}  // namespace ocellus
