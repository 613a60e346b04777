#pragma once

#include "ocellus/vision/floor_outline.hpp"

namespace ocellus::test {

enum : Label { kFloor = 1, kLine, kWall, kBall, kGoal };

/// A label image to draw scenes in.
struct Canvas {
  LabelImage labels{{640, 480}};

  template <class Inside>
  Canvas& fill(Label label, Inside inside) {
    for (int y = 0; y < labels.height(); ++y) {
      for (int x = 0; x < labels.width(); ++x) {
        if (inside(x, y)) labels(x, y) = label;
      }
    }
    return *this;
  }

  Canvas& box(Label label, Box box) {
    return fill(label, [&](int x, int y) {
      return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    });
  }

  Canvas& disc(Label label, Vec2 centre, double radius) {
    return fill(label, [&](double x, double y) { return norm(Vec2{x, y} - centre) <= radius; });
  }

  /// What a forward camera sees: floor from row 200 down, and a wall from row 120.
  static Canvas forward() {
    return Canvas().box(kWall, {0, 120, 639, 199}).box(kFloor, {0, 200, 639, 479});
  }

  [[nodiscard]] FloorOutline outline(View view) const {
    const int step = FloorOutline::step_for(labels.size());
    LabelImage grid({labels.width() / step, labels.height() / step});
    for (int y = 0; y < grid.height(); ++y) {
      for (int x = 0; x < grid.width(); ++x) {
        grid(x, y) = labels(x * step + step / 2, y * step + step / 2);
      }
    }
    FloorOutline outline;
    outline.trace(grid, labels.size(), view, kFloor, kLine);
    return outline;
  }
};

}  // namespace ocellus::test
