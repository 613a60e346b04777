#pragma once

#include "ocellus/embedded/planner_ends.hpp"
#include "ocellus/embedded/planner_genome.hpp"

namespace ocellus {
namespace embedded {

/// A (mu + lambda) evolution of routes, with `kParents` for mu. Call `plan` once a cycle, and
/// drive to `point(1)`. A free route always outranks one that is not, however long it is.
template <class Real, int kWaypoints = 8, int kParents = 2>
class Planner {
 public:
  using Vec = Point<Real>;
  using Route = Genome<Real, kWaypoints>;

  struct Options {
    int children = 20;
    /// How much shorter a route must be, in metres, to be worth passing something on the other
    /// side. With less, noise makes the robot dither.
    Real loyalty = Real(0.15);
    /// Once a generation has tested this many pairs of a leg and an obstacle, its remaining
    /// children get no push. It bounds the time.
    int32_t effort = 700;
    uint32_t seed = 0;
  };

  Planner() : Planner(Options()) {}
  explicit Planner(const Options& options) : options_(options), dice_(options.seed) {}

  /// One cycle: scores the parents afresh, and breeds one generation.
  RouteStatus plan(const PlanScene<Real>& scene) {
    if (begin(scene)) breed();
    return finish();
  }

  /// The steps of `plan`, for a caller with time for more: `begin`, and if that is true any number
  /// of `offer` and `breed`, and then `finish`. The scene's lists must last until then.
  bool begin(const PlanScene<Real>& scene) {
    scene_ = scene;
    robot_ = scene.start;
    status_ = free_the_ends(scene_);
    if (!has_ends()) return false;
    tests_ = 0;
    drop_passed(course_);
    for (int i = 0; i < kParents; ++i) {
      Member& parent = parents_[i];
      drop_passed(parent.route);
      score(parent, 0, false);
      if (parent.free && changes_sides(parent.route)) parent.cost += options_.loyalty;
      rise(i);
    }
    return true;
  }

  /// Lets a route from elsewhere compete.
  void offer(const Route& route) {
    child_.route.assign(route);
    compete(kPushes, false);
  }

  void breed() {
    elders_ = parents_;
    Breeder<Real, kWaypoints> breeder(scene_, dice_);
    for (int i = 0; i < options_.children; ++i) {
      const Member& parent = elders_[i < kParents ? i : dice_.below(kParents)];
      child_.route.assign(parent.route);
      // The first children only mend their parents, so that a small change keeps the same route.
      const bool mends = i < kParents && !parent.free;
      if (!mends) mutate(breeder, child_.route);
      compete(tests_ < options_.effort ? kPushes : 0, !mends);
    }
    tests_ = 0;
  }

  RouteStatus finish() {
    if (has_ends() && !is_free()) status_ = RouteStatus::kNoRoute;
    has_course_ = has_ends();
    if (has_course_) course_.assign(parents_[0].route);
    return status_;
  }

  /// Whether the best route so far touches nothing, and its length between the free ends.
  bool is_free() const { return parents_[0].free; }
  Real length() const { return parents_[0].route.length(scene_); }

  /// The last cycle's route, from the robot on. With no route it is the robot's place alone.
  int point_count() const { return has_course_ ? course_.size() + 2 + leads_out() : 1; }
  /// Past the last point it is the last.
  Vec point(int i) const {
    return i == 0 || !has_course_ ? robot_ : course_.at(i - 1 - leads_out(), scene_);
  }

 private:
  static constexpr int kPushes = 4;

  struct Member {
    Route route;
    bool free = false;
    Real cost = 0;

    bool beats(const Member& other) const { return free != other.free ? free : cost < other.cost; }
  };

  bool has_ends() const { return status_ < RouteStatus::kNoRoute; }
  int leads_out() const { return status_ == RouteStatus::kStartBlocked ? 1 : 0; }

  void mutate(Breeder<Real, kWaypoints>& breeder, Route& route) {
    const int pick = dice_.below(20);
    // A straight line has nothing to change but by a jump, or by the push that follows.
    if (pick < 3 || (route.size() == 0 && pick < 10)) return breeder.jump(route);
    if (route.size() == 0) return;
    if (pick < 5) return breeder.cross_over(route, elders_[dice_.below(kParents)].route);
    if (pick < 9) return breeder.nudge(route);
    if (pick < 11) return breeder.split(route);
    if (pick < 19) return breeder.drop(route);
    breeder.exchange(route);
  }

  /// A way-point is passed once the robot is beyond it along the next leg, and has a free way on.
  void drop_passed(Route& route) const {
    for (int i = 0; i < route.size(); ++i) route[i] = scene_.bounds.nearest_to(route[i]);
    while (route.size() > 0) {
      const Vec next = route.at(1, scene_);
      const Vec gone = scene_.start - route[0];
      if (dot(gone, next - route[0]) < 0) return;
      const Real time = norm(next - scene_.start) / scene_.speed;
      if (scene_.first_hit(scene_.start, next, 0, time).obstacle >= 0) return;
      route.erase(0);
    }
  }

  /// Walks along the route, and pushes it out of the first few things that it meets.
  void score(Member& member, int pushes, bool daring) {
    Route& route = member.route;
    Array<Real, kWaypoints + 2> gone;  // The length before each leg.
    gone[0] = 0;
    member.free = true;
    Real depth = 0;
    const Real pace = 1 / scene_.speed;
    for (int leg = 0; leg <= route.size(); ++leg) {
      const Vec from = route.at(leg - 1, scene_);
      const Vec to = route.at(leg, scene_);
      gone[leg + 1] = gone[leg] + norm(to - from);
      const Hit<Real> hit = scene_.first_hit(from, to, pace * gone[leg], pace * gone[leg + 1]);
      tests_ += scene_.disc_count + scene_.keep_out_count;
      if (hit.obstacle < 0) continue;
      if (pushes > 0) {
        --pushes;
        leg = Breeder<Real, kWaypoints>(scene_, dice_).push_out(route, leg, hit, daring) - 1;
        continue;
      }
      member.free = false;
      depth += hit.depth + scene_.radius;
      // Such a child cannot replace a parent that is free.
      if (&member == &child_ && parents_[kParents - 1].free) return;
    }
    // Each way-point costs a hair, so that those which do nothing go.
    member.cost = gone[route.size() + 1] + 20 * depth + Real(kPlanMargin) * Real(route.size());
  }

  void compete(int pushes, bool daring) {
    Member& worst = parents_[kParents - 1];
    if (worst.free && !(child_.route.length(scene_) < worst.cost)) return;
    score(child_, pushes, daring);
    if (!child_.beats(worst)) return;
    if (child_.free && changes_sides(child_.route)) child_.cost += options_.loyalty;
    if (!child_.beats(worst)) return;
    // Twins would crowd out the only other idea.
    for (const Member& parent : parents_) {
      if (parent.free == child_.free && parent.cost == child_.cost) return;
    }
    worst = child_;
    rise(kParents - 1);
  }

  /// Keeps the parents in order, the best first.
  void rise(int i) {
    for (; i > 0 && parents_[i].beats(parents_[i - 1]); --i) {
      const Member better = parents_[i];
      parents_[i] = parents_[i - 1];
      parents_[i - 1] = better;
    }
  }

  /// Whether anything lies between this route and the one that the robot is following.
  bool changes_sides(const Route& route) {
    if (!has_course_) return false;
    tests_ += scene_.disc_count + scene_.keep_out_count;
    for (int i = 0; i < scene_.disc_count; ++i) {
      const Real met = norm(scene_.discs[i].at - scene_.start) / scene_.speed;
      if (lies_between(scene_.centre(i, met), route)) return true;
    }
    for (int i = 0; i < scene_.keep_out_count; ++i) {
      const Area<Real>& area = scene_.keep_out[i];
      if (lies_between(Real(0.5) * (area.low + area.high), route)) return true;
    }
    return false;
  }

  bool lies_between(Vec point, const Route& route) const {
    return crosses_oddly(point, route) != crosses_oddly(point, course_);
  }

  /// Whether a route crosses the ray from `point` along x an odd number of times.
  bool crosses_oddly(Vec point, const Route& route) const {
    bool odd = false;
    Vec from = scene_.start - point;
    for (int i = 0; i <= route.size(); ++i) {
      const Vec to = route.at(i, scene_) - point;
      if ((from.y > 0) != (to.y > 0) && (cross(from, to) > 0) == (to.y > 0)) odd = !odd;
      from = to;
    }
    return odd;
  }

  Options options_;
  Dice dice_;
  PlanScene<Real> scene_;
  Vec robot_{};
  RouteStatus status_ = RouteStatus::kNoRoute;
  Array<Member, kParents> parents_;
  Array<Member, kParents> elders_;  // The parents as the generation began.
  Member child_;
  Route course_;
  bool has_course_ = false;
  int32_t tests_ = 0;
};

}  // namespace embedded
}  // namespace ocellus
