#pragma once

#include "ocellus/embedded/planner_scene.hpp"

// The planner's genome, and the ways in which a child differs from its parents. The method is that
// of Prüter, Salomon and Golatowski, "Evolutionary Design of a Control Architecture for
// Soccer-Playing Robots" (2007), which does not list its six mutations: these are our own.

namespace ocellus {
namespace embedded {

/// The way-points of a route. Its start and goal are the scene's.
template <class Real, int kCapacity>
class Genome {
 public:
  using Vec = Point<Real>;

  int size() const { return size_; }
  int room() const { return kCapacity - size_; }
  OCELLUS_INLINE Vec& operator[](int i) { return points_[i]; }
  OCELLUS_INLINE Vec operator[](int i) const { return points_[i]; }

  /// Way-point `i`, where -1 is the start and `size()` the goal. Leg `i` ends at way-point `i`.
  OCELLUS_INLINE Vec at(int i, const PlanScene<Real>& scene) const {
    return i < 0 ? scene.start : i < size_ ? points_[i] : scene.goal;
  }

  /// It does nothing if there is no room.
  void insert(int index, Vec point) {
    if (size_ == kCapacity) return;
    for (int i = size_++; i > index; --i) points_[i] = points_[i - 1];
    points_[index] = point;
  }
  void erase(int index) {
    for (--size_; index < size_; ++index) points_[index] = points_[index + 1];
  }
  void truncate(int size) { size_ = size; }

  /// Copies only what is in use.
  void assign(const Genome& other) {
    size_ = other.size_;
    for (int i = 0; i < size_; ++i) points_[i] = other.points_[i];
  }

  Real length(const PlanScene<Real>& scene) const {
    Real sum = 0;
    for (int i = 0; i <= size_; ++i) sum += norm(at(i, scene) - at(i - 1, scene));
    return sum;
  }

 private:
  int size_ = 0;
  Array<Vec, kCapacity> points_{};
};

/// The outline of what lies between two routes: out along one, and back along the other.
template <class Real, int kCapacity>
class Loop {
 public:
  using Vec = Point<Real>;
  using Route = Genome<Real, kCapacity>;

  Loop(const Route& out, const Route& back, const PlanScene<Real>& scene)
      : box_{scene.start, scene.start} {
    for (int i = -1; i < out.size(); ++i) add(out.at(i, scene));
    for (int i = back.size(); i >= 0; --i) add(back.at(i, scene));
  }

  /// Counts how often a ray along x crosses it.
  bool holds(Vec point) const {
    if (!box_.holds(point)) return false;
    bool odd = false;
    const Vec* from = &corners_[size_ - 1];
    for (const Vec* to = &corners_[0]; to != corners_.data() + size_; from = to++) {
      const bool rises = to->y > point.y;
      if (rises == (from->y > point.y)) continue;
      if (rises == (cross(*from - point, *to - point) > 0)) odd = !odd;
    }
    return odd;
  }

 private:
  void add(Vec corner) {
    corners_[size_++] = corner;
    if (corner.x < box_.low.x) box_.low.x = corner.x;
    if (corner.y < box_.low.y) box_.low.y = corner.y;
    if (corner.x > box_.high.x) box_.high.x = corner.x;
    if (corner.y > box_.high.y) box_.high.y = corner.y;
  }

  Array<Vec, 2 * kCapacity + 2> corners_;
  int size_ = 0;
  Area<Real> box_;
};

/// Xorshift random numbers, which need no 64-bit arithmetic.
class Dice {
 public:
  explicit Dice(uint32_t seed) : state_((seed * 0x9e3779b9U + 0x7f4a7c15U) | 1U) {}

  /// In [0, count), for a count up to 65,536.
  int below(int count) { return static_cast<int>(((bits() >> 16U) * uint32_t(count)) >> 16U); }
  /// In [0, 1).
  float share() { return static_cast<float>(bits() >> 8U) * (1.0F / 16777216); }

 private:
  uint32_t bits() {
    state_ ^= state_ << 13U;
    state_ ^= state_ >> 17U;
    return state_ ^= state_ << 5U;
  }

  uint32_t state_;
};

/// Crossover and the six mutations. Way-points stay inside the bounds.
template <class Real, int kCapacity>
class Breeder {
 public:
  using Vec = Point<Real>;
  using Route = Genome<Real, kCapacity>;

  Breeder(const PlanScene<Real>& scene, Dice& dice) : scene_(scene), dice_(dice) {}

  /// Keeps the head of `route`, and goes on with those of `other`'s way-points that lie beyond it.
  void cross_over(Route& route, const Route& other) {
    route.truncate(dice_.below(route.size() + 1));
    const Vec cut = route.at(route.size() - 1, scene_);
    int first = 0;
    while (first < other.size() && dot(other[first] - cut, scene_.goal - cut) <= 0) ++first;
    for (; first < other.size(); ++first) route.insert(route.size(), other[first]);
  }

  /// Moves a way-point a little, mostly inwards, where the route gets shorter.
  void nudge(Route& route) {
    const int i = dice_.below(route.size());
    const Vec back = route.at(i - 1, scene_) - route[i];
    const Vec on = route.at(i + 1, scene_) - route[i];
    const Real scale = small_share() / 2;
    const Real backwards = scale * (Real(1.3) * share() - Real(0.3));
    const Real onwards = scale * (Real(1.3) * share() - Real(0.3));
    route[i] = inside(route[i] + backwards * back + onwards * on);
  }

  /// Replaces a run of way-points, or none, by one that may be far away.
  void jump(Route& route) {
    const int first = erase_run(route, dice_.below(route.size() + 1));
    const Vec from = route.at(first - 1, scene_);
    const Vec way = route.at(first, scene_) - from;
    const Area<Real>& box = scene_.bounds;
    const Vec anywhere{box.low.x + share() * (box.high.x - box.low.x),
                       box.low.y + share() * (box.high.y - box.low.y)};
    const Vec on_the_way = from + share() * way;
    const Real boldness = share();
    route.insert(first, inside(on_the_way + (boldness * boldness) * (anywhere - on_the_way)));
  }

  /// Inserts a way-point, by cutting a corner.
  void split(Route& route) {
    if (route.room() == 0) return;
    const int i = dice_.below(route.size());
    const Vec corner = route[i];
    const Vec back = route.at(i - 1, scene_) - corner;
    const Vec on = route.at(i + 1, scene_) - corner;
    const Real behind = norm(back);
    const Real ahead = norm(on);
    const Real cut = small_share() * (behind < ahead ? behind : ahead);
    if (!(cut > 0)) return;
    route[i] = corner + (cut / ahead) * on;
    route.insert(i, corner + (cut / behind) * back);
  }

  /// Deletes one way-point, or a run of them.
  void drop(Route& route) {
    erase_run(route, dice_.below(2) == 0 ? 1 : 1 + dice_.below(route.size()));
  }

  /// Exchanges two neighbours.
  void exchange(Route& route) {
    if (route.size() < 2) return;
    const int i = dice_.below(route.size() - 1);
    const Vec first = route[i];
    route[i] = route[i + 1];
    route[i + 1] = first;
  }

  /// Pushes a leg out of what it hits: by the nearer side, or with `daring` by either. Returns the
  /// first leg that has changed.
  int push_out(Route& route, int leg, const Hit<Real>& hit, bool daring) {
    const bool other_side = daring && dice_.below(4) == 0;
    if (hit.obstacle < scene_.disc_count) return round_disc(route, leg, hit, other_side);
    round_area(route, leg, scene_.barred(hit.obstacle - scene_.disc_count), other_side);
    return leg;
  }

 private:
  Real share() { return Real(dice_.share()); }
  /// Steps of every size are needed, and the small ones most.
  Real small_share() {
    const Real root = share();
    return root * root * root;
  }
  Vec inside(Vec point) const { return scene_.bounds.nearest_to(point); }

  int erase_run(Route& route, int count) {
    const int first = dice_.below(route.size() - count + 1);
    for (int i = 0; i < count; ++i) route.erase(first);
    return first;
  }

  int round_disc(Route& route, int leg, const Hit<Real>& hit, bool other_side) {
    const Vec centre = scene_.centre(hit.obstacle, hit.time);
    Real radius = scene_.reach(hit.obstacle) + Real(kPlanMargin);
    // A disc that moves sweeps more than its own width while the robot goes by.
    const Real haste = norm(scene_.discs[hit.obstacle].velocity) / scene_.speed;
    radius *= 1 + share() * clamped<Real>(haste, 0, 1);

    const Vec from = route.at(leg - 1, scene_);
    const Vec to = route.at(leg, scene_);
    const Real side = (cross(to - from, centre - from) > 0) != other_side ? 1 : -1;
    // Way-points that hug this disc are laid anew.
    const Real hugging = Real(1.15) * radius;
    while (leg < route.size() && norm(route[leg] - centre) < hugging) route.erase(leg);
    while (leg > 0 && norm(route[leg - 1] - centre) < hugging) route.erase(--leg);

    const Vec land = touching(route.at(leg - 1, scene_), centre, radius, side);
    const Vec leave = touching(route.at(leg, scene_), centre, radius, -side);
    if (dot(land, leave) > Real(route.room() > 1 ? 0.8 : 0)) {
      route.insert(leg, inside(tangents_meet(centre, radius, land, leave)));
      return leg;
    }
    const Vec out = side * left_of(land - leave);
    const Vec middle = (1 / norm(out)) * out;
    if (dot(land, middle) > Real(-0.5)) {
      route.insert(leg, inside(tangents_meet(centre, radius, middle, leave)));
      route.insert(leg, inside(tangents_meet(centre, radius, land, middle)));
    }
    return leg;
  }

  /// Adds the corner that stands out most. Another push adds the next, if it is needed.
  void round_area(Route& route, int leg, const Area<Real>& area, bool other_side) {
    while (leg < route.size() && area.holds(route[leg])) route.erase(leg);
    const Vec from = route.at(leg - 1, scene_);
    const Area<Real> outline = area.grown(Real(kPlanMargin));
    const Vec way = route.at(leg, scene_) - from;
    const Vec centre = Real(0.5) * (area.low + area.high);
    Vec corner = outermost(outline, from, (cross(way, centre - from) > 0) != other_side ? 1 : -1);
    if (!scene_.bounds.holds(corner)) {
      corner = outermost(outline, from, cross(way, corner - from) > 0 ? 1 : -1);
    }
    route.insert(leg, inside(corner));
  }

  /// The corner that, seen from `from`, has all the others on one `side`.
  static Vec outermost(const Area<Real>& area, Vec from, Real side) {
    Vec best = Real(0.5) * (area.low + area.high);
    for (int i = 0; i < 4; ++i) {
      if (side * cross(area.corner(i) - from, best - from) > 0) best = area.corner(i);
    }
    return best;
  }

  const PlanScene<Real>& scene_;
  Dice& dice_;
};

}  // namespace embedded
}  // namespace ocellus
