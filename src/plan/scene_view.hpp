#pragma once

#include "ocellus/embedded/planner_scene.hpp"
#include "ocellus/plan/route.hpp"

namespace ocellus {

/// A scene as the headers of embedded/ take it.
class SceneView {
 public:
  /// It lasts until the next call.
  const embedded::PlanScene<double>& of(const PlanScene& scene) {
    discs_.clear();
    for (const MovingDisc& disc : scene.obstacles) {
      discs_.push_back({point_of(disc.at), disc.radius, point_of(disc.velocity)});
    }
    areas_.clear();
    for (const Zone& zone : scene.keep_out) areas_.push_back(area_of(zone));
    return view_ = {.bounds = area_of(scene.bounds),
                    .radius = scene.radius,
                    .start = point_of(scene.start),
                    .goal = point_of(scene.goal),
                    .discs = discs_.data(),
                    .disc_count = static_cast<int>(discs_.size()),
                    .keep_out = areas_.data(),
                    .keep_out_count = static_cast<int>(areas_.size()),
                    .speed = scene.speed,
                    .horizon = scene.horizon};
  }

 private:
  static embedded::Point<double> point_of(Vec2 a) { return {a.x, a.y}; }
  static embedded::Area<double> area_of(const Zone& a) {
    return {point_of(a.low), point_of(a.high)};
  }

  std::vector<embedded::Disc<double>> discs_;
  std::vector<embedded::Area<double>> areas_;
  embedded::PlanScene<double> view_;
};

}  // namespace ocellus
