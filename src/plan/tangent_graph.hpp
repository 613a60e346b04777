#pragma once

#include <vector>

#include "ocellus/embedded/planner_scene.hpp"

namespace ocellus {

/// The shortest route among standing discs and keep-out areas: A* over the circles' common
/// tangents. A tangent is tested only when it leaves the queue, and most never do.
class TangentGraph {
 public:
  using Point = embedded::Point<double>;
  using Scene = embedded::PlanScene<double>;

  TangentGraph();

  /// False if there is no route. The discs are taken where they are at time 0, and both ends must
  /// be free. Arcs become polygons just outside them, at most 0.8% longer.
  [[nodiscard]] bool search(const Scene& scene);

  /// Of the last search, without the start and the goal.
  [[nodiscard]] const std::vector<Point>& waypoints() const { return waypoints_; }

 private:
  /// A way round something: counter-clockwise if `side` is 1. The start and goal have no radius.
  struct Circle {
    Point centre;
    double radius;
    double side;
  };

  /// An arc on the circle of the step before, and then a tangent that lands on `circle`.
  struct Step {
    int before;
    int circle;
    Point right;  // Of the tangent.
    double cost;
  };

  /// A tangent in the queue. It starts with a bound that takes no trigonometry.
  struct Entry {
    double bound;
    int before;
    int circle;
    bool is_measured;
  };

  void lay_circles();
  void add_circle(Point centre, double radius);
  void expand(int step);
  void push(const Entry& entry);
  [[nodiscard]] bool join(const Entry& entry, Step& step) const;
  [[nodiscard]] double turn_before(const Step& step) const;
  [[nodiscard]] bool add_arc(const Step& step);
  [[nodiscard]] bool add_corner(const Circle& circle, Point from, Point to);
  [[nodiscard]] bool is_clear(Point from, Point to) const;
  [[nodiscard]] Point touch(int circle, Point right) const;
  void trace_back();

  Scene scene_;
  std::vector<Circle> circles_;
  std::vector<Step> steps_;
  std::vector<Entry> queue_;
  std::vector<bool> settled_;  // For each pair of circles: taken, or found blocked.
  std::vector<int> chain_;
  std::vector<Point> waypoints_;
};

}  // namespace ocellus
