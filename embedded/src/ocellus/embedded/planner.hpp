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
    /// Bounds a generation's time, in tests of a leg against an obstacle. Each child is sure of
    /// its share, and one that needs more than is left is given up.
    int32_t effort = 1600;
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
    moves_ = scene_.anything_moves();
    if (!moves_) scene_.horizon = 0;
    // To free an end takes time too.
    tests_ = status_ == RouteStatus::kOk ? 0 : options_.effort / 3;
    allowed_ = options_.effort;
    drop_passed(course_);
    for (int i = 0; i < kParents; ++i) {
      Member& parent = parents_[i];
      drop_passed(parent.route);
      score(parent, nullptr, Push::kNever);
      if (parent.free && changes_sides(parent.route)) parent.cost += options_.loyalty;
      rise(i);
    }
    return true;
  }

  /// Lets a route from elsewhere compete.
  void offer(const Route& route) {
    child_.route.assign(route);
    compete(nullptr, Push::kNearerSide);
  }

  void breed() {
    elders_ = parents_;
    Breeder<Real, kWaypoints> breeder(scene_, dice_);
    const int32_t share = options_.effort / (2 * options_.children + 1);
    for (int i = 0; i < options_.children; ++i) {
      allowed_ = options_.effort - share * (options_.children - 1 - i);
      // The first child only mends the route being followed, so that a small change keeps it.
      if (i == 0 && has_course_) {
        offer(course_);
        continue;
      }
      const Member& parent = elders_[dice_.below(kParents)];
      child_.route.assign(parent.route);
      mutate(breeder, child_.route);
      compete(parent.free ? &parent.route : nullptr, Push::kEitherSide);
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
  enum class Push { kNever, kNearerSide, kEitherSide };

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
    if (pick < 3 || (route.size() == 0 && pick < 10)) return breeder.jump(route);
    // The push that follows is often change enough for a route that is not free.
    if (route.size() == 0 || (pick >= 14 && !parents_[0].free)) return;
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

  /// Walks along the route, and pushes it out of the first few things that it meets. Legs that it
  /// shares with a `free` route need no test, and a child that is given up, as false says, no more.
  bool score(Member& member, const Route* free, Push push) {
    Route& route = member.route;
    const Member& worst = parents_[kParents - 1];
    const Real pace = 1 / scene_.speed;
    int pushes = push == Push::kNever ? 0 : 4;
    Array<Real, kWaypoints + 2> gone;  // The length before each leg.
    gone[0] = 0;
    Real penalty = 0;
    member.free = true;
    for (int leg = 0; leg <= route.size(); ++leg) {
      const Vec from = route.at(leg - 1, scene_);
      const Vec to = route.at(leg, scene_);
      gone[leg + 1] = gone[leg] + norm(to - from);
      if (free != nullptr && shares(*free, route, leg)) continue;
      if (&member == &child_ && tests_ >= allowed_) return false;
      // What moves is elsewhere after a change of way.
      if (moves_) free = nullptr;
      const Hit<Real> hit = scene_.first_hit(from, to, pace * gone[leg], pace * gone[leg + 1]);
      spend(pace * gone[leg] < scene_.horizon && scene_.horizon < pace * gone[leg + 1] ? 2 : 1);
      if (hit.obstacle < 0) continue;
      if (pushes-- > 0) {
        spend(1);
        Breeder<Real, kWaypoints> breeder(scene_, dice_);
        leg = breeder.push_out(route, leg, hit, push == Push::kEitherSide) - 1;
        continue;
      }
      member.free = false;
      penalty += 20 * (hit.depth + scene_.radius);
      member.cost = gone[leg + 1] + norm(scene_.goal - to) + penalty;
      if (&member == &child_ && !member.beats(worst)) return false;
    }
    // Each way-point costs a hair, so that those which do nothing go.
    member.cost = gone[route.size() + 1] + penalty + Real(kPlanMargin) * Real(route.size());
    return true;
  }

  /// Notes the effort of going through the obstacles, and of what comes with that.
  void spend(int times) { tests_ += times * (scene_.disc_count + scene_.keep_out_count + 8); }

  /// Whether a leg is also `other`'s: counted from the start, or if nothing moves from the goal.
  bool shares(const Route& other, const Route& route, int leg) const {
    const auto is_leg = [&](int i) {
      return i >= 0 && i <= other.size() && other.at(i, scene_) == route.at(leg, scene_) &&
             other.at(i - 1, scene_) == route.at(leg - 1, scene_);
    };
    return is_leg(leg) || (!moves_ && is_leg(leg + other.size() - route.size()));
  }

  void compete(const Route* free, Push push) {
    Member& worst = parents_[kParents - 1];
    if (worst.free && !(child_.route.length(scene_) < worst.cost)) return;
    if (!score(child_, free, push) || !child_.beats(worst) || is_twin(child_)) return;
    if (child_.free && changes_sides(child_.route)) child_.cost += options_.loyalty;
    if (!child_.beats(worst) || is_twin(child_)) return;
    worst = child_;
    rise(kParents - 1);
  }

  /// Twins would crowd out the only other idea.
  bool is_twin(const Member& member) const {
    for (const Member& parent : parents_) {
      if (parent.free == member.free && parent.cost == member.cost) return true;
    }
    return false;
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
    spend(3);
    const Loop<Real, kWaypoints> loop(route, course_, scene_);
    for (int i = 0; i < scene_.disc_count; ++i) {
      const Real met = moves_ ? norm(scene_.discs[i].at - scene_.start) / scene_.speed : 0;
      if (loop.holds(scene_.centre(i, met))) return true;
    }
    for (int i = 0; i < scene_.keep_out_count; ++i) {
      if (loop.holds(Real(0.5) * (scene_.keep_out[i].low + scene_.keep_out[i].high))) return true;
    }
    return false;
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
  bool moves_ = false;
  bool has_course_ = false;
  int32_t tests_ = 0;
  int32_t allowed_ = 0;
};

}  // namespace embedded
}  // namespace ocellus
