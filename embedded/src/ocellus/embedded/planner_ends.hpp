#pragma once

#include "ocellus/embedded/planner_scene.hpp"

// What becomes of a start or a goal that is inside something.

namespace ocellus {
namespace embedded {

enum class RouteStatus : uint8_t {
  kOk,
  kStartBlocked,  ///< The route first leads out, by the shortest way. The goal may be blocked too.
  kGoalBlocked,   ///< The route ends at the nearest free point.
  kNoRoute,       ///< Stop.
  kInvalid,       ///< The scene holds NaN, or the like. Stop.
};

/// Finds the free point nearest to a blocked one. It is on the outline of one thing, straight out
/// from the blocked point, or else where two outlines cross.
template <class Real>
class NearestFree {
 public:
  using Vec = Point<Real>;

  NearestFree(const PlanScene<Real>& scene, Vec blocked, Real time)
      : scene_(scene), blocked_(blocked), time_(time), best_(blocked) {
    const int count = scene.disc_count + 4 * (scene.keep_out_count + 1);
    // Those that hold the point come first, as they nearly always settle the matter.
    for (int i = 0; i < scene.disc_count; ++i) {
      if (gap_to(outline(i)) <= 0) offer_nearest(outline(i));
    }
    for (int i = 0; i < count; ++i) offer_nearest(outline(i));
    for (int i = 0; i < count; ++i) {
      const Outline a = outline(i);
      const Real gap = fabs(gap_to(a));
      for (int j = i + 1; j < count && gap < distance_; ++j) offer_crossings(a, outline(j));
    }
  }

  /// False if nowhere is free.
  bool exists() const { return distance_ < Real(kFar); }
  Vec point() const { return best_; }

 private:
  static constexpr float kFar = 1e9F;

  /// A circle, or else the line through `at` that runs `along` an axis.
  struct Outline {
    bool is_circle;
    Vec at;
    Real radius;
    Vec along;
  };

  Outline outline(int index) const {
    const Real margin = 2 * Real(kPlanMargin);
    if (index < scene_.disc_count) {
      return {true, scene_.centre(index, time_), scene_.reach(index) + margin, {0, 0}};
    }
    const int area = (index - scene_.disc_count) / 4;
    const int side = (index - scene_.disc_count) % 4;
    const Area<Real> box =
        area < scene_.keep_out_count ? scene_.barred(area).grown(margin) : scene_.bounds;
    return {false, box.corner(side), 0, side % 2 == 0 ? Vec{1, 0} : Vec{0, 1}};
  }

  Real gap_to(const Outline& a) const {
    return a.is_circle ? norm(blocked_ - a.at) - a.radius : cross(a.along, blocked_ - a.at);
  }

  static Vec foot(const Outline& line, Vec point) {
    return line.along.x > 0 ? Vec{point.x, line.at.y} : Vec{line.at.x, point.y};
  }

  void offer(Vec point) {
    const Vec way = point - blocked_;
    if (!(dot(way, way) < distance_ * distance_) || !scene_.is_free(point, time_)) return;
    distance_ = norm(way);
    best_ = point;
  }

  void offer_nearest(const Outline& a) {
    if (!a.is_circle) return offer(foot(a, blocked_));
    // From a disc's very centre all ways out are as short, so take that towards the other end.
    Vec out = blocked_ - a.at;
    if (!(norm(out) > 0)) out = scene_.start + scene_.goal - Real(2) * a.at;
    if (!(norm(out) > 0)) out = {1, 0};
    offer(a.at + (a.radius / norm(out)) * out);
  }

  /// Circles come before lines.
  void offer_crossings(const Outline& a, const Outline& b) {
    if (!a.is_circle) {
      if (a.along.x != b.along.x) offer(foot(a, b.at));
      return;
    }
    Vec middle = foot(b, a.at);
    Vec along = b.along;
    if (b.is_circle) {
      const Real widest = a.radius + b.radius;
      if (b.at == a.at || dot(b.at - a.at, b.at - a.at) > widest * widest) return;
      const Real apart = norm(b.at - a.at);
      const Vec way = (1 / apart) * (b.at - a.at);
      middle = a.at + ((apart + (a.radius * a.radius - b.radius * b.radius) / apart) / 2) * way;
      along = left_of(way);
    }
    const Real squared = a.radius * a.radius - dot(middle - a.at, middle - a.at);
    if (squared < 0) return;
    offer(middle + sqrt(squared) * along);
    offer(middle - sqrt(squared) * along);
  }

  const PlanScene<Real>& scene_;
  Vec blocked_;
  Real time_;
  Vec best_;
  Real distance_ = Real(kFar);
};

/// Moves a blocked start or goal to the nearest free point, and says which it was. The goal is
/// judged at the earliest time that the robot could be there.
template <class Real>
RouteStatus free_the_ends(PlanScene<Real>& scene) {
  if (!scene.is_valid()) return RouteStatus::kInvalid;
  RouteStatus status = RouteStatus::kOk;
  const Real arrival = norm(scene.goal - scene.start) / scene.speed;
  if (!scene.is_free(scene.goal, arrival)) {
    const NearestFree<Real> nearest(scene, scene.goal, arrival);
    if (!nearest.exists()) return RouteStatus::kNoRoute;
    scene.goal = nearest.point();
    status = RouteStatus::kGoalBlocked;
  }
  if (!scene.is_free(scene.start, 0)) {
    const NearestFree<Real> nearest(scene, scene.start, 0);
    if (!nearest.exists()) return RouteStatus::kNoRoute;
    scene.start = nearest.point();
    status = RouteStatus::kStartBlocked;
  }
  return status;
}

}  // namespace embedded
}  // namespace ocellus
