#include <algorithm>
#include <cmath>
#include <numbers>

#include "ocellus/core/ramp.hpp"
#include "ocellus/core/statistics.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

constexpr int kRays = 72;

Mask ever_ground(const Survey& survey) {
  Mask ever(survey.cell_grid());
  for (const Sketch& sketch : survey.sketches) {
    std::ranges::transform(ever.values(), sketch.ground.values(), ever.values().begin(),
                           std::bit_or());
  }
  // Plain floor stops short of anything that stands on it. Its colour goes right up to it.
  for (int ring = 0; ring < 3; ++ring) {
    const Mask before = ever;
    for_each_place(ever.size(), [&](int x, int y) {
      const auto is_ground = [&](const auto& step) {
        return before.size().contains(x + step[0], y + step[1]) &&
               before(x + step[0], y + step[1]) != 0;
      };
      if (before(x, y) != 0 || std::ranges::none_of(kNeighbours, is_ground)) return;
      ever(x, y) = std::ranges::any_of(survey.sketches, [&](const Sketch& sketch) {
        return sketch.labels(x * survey.cell_size + survey.cell_size / 2,
                             y * survey.cell_size + survey.cell_size / 2) == survey.floor();
      });
    });
  }
  return ever;
}

// In cells, how far each ray from `centre` goes before it meets a set cell; `limit` at the most.
std::vector<double> free_reach(const Mask& stops, Vec2 centre, double limit, int rays) {
  std::vector<double> reach(rays, limit);
  for (int ray = 0; ray < rays; ++ray) {
    const double angle = 2 * std::numbers::pi * ray / rays;
    const Vec2 direction{std::cos(angle), std::sin(angle)};
    for (int step = 0; step < limit; ++step) {
      const int x = static_cast<int>(std::lrint(centre.x + step * direction.x));
      const int y = static_cast<int>(std::lrint(centre.y + step * direction.y));
      if (!stops.size().contains(x, y)) break;
      if (stops(x, y) != 0) {
        reach[ray] = step;
        break;
      }
    }
  }
  return reach;
}

// The cells that look the same in every frame and are never floor.
Mask unchanging(const Survey& survey, const Mask& ever) {
  constexpr float kSame = 0.12F;
  Mask still(survey.cell_grid());
  for_each_place(still.size(), [&](int x, int y) {
    const Shade first = survey.sketches.front().cells(x, y);
    still(x, y) =
        ever(x, y) == 0 && std::ranges::all_of(survey.sketches, [&](const Sketch& sketch) {
          return contrast(sketch.cells(x, y), first) < kSame;
        });
  });
  return still;
}

// A wall can look the same in every frame too, so a still cell counts as the robot only if it has
// floor all round it or, for a forward camera, lies on the floor's near side.
void add_still_parts(const Survey& survey, const Mask& still, Mask& body) {
  Vec2 floor_sum;
  Vec2 far_sum;
  double floor_cells = 0;
  double far_cells = 0;
  for_each_place(still.size(), [&](int x, int y) {
    if (still(x, y) != 0) return;
    for (const Sketch& sketch : survey.sketches) {
      const bool is_floor = sketch.ground(x, y) != 0;
      Vec2& sum = is_floor ? floor_sum : far_sum;
      sum = sum + survey.centre_of_cell(x, y);
      ++(is_floor ? floor_cells : far_cells);
    }
  });
  if (floor_cells == 0 || far_cells == 0) return;
  const Vec2 floor_centre = floor_sum / floor_cells;
  const Vec2 nearer = floor_centre - far_sum / far_cells;

  for_each_place(still.size(), [&](int x, int y) {
    if (still(x, y) == 0) return;
    const Vec2 point = survey.centre_of_cell(x, y);
    const bool near_side = survey.view == View::kForward && dot(point - floor_centre, nearer) > 0;
    if (near_side || std::ranges::all_of(survey.sketches, [&](const Sketch& sketch) {
          return sketch.outline.empty() ||
                 sketch.outline.bearing(point).beyond < -sketch.outline.tolerance();
        })) {
      body(x, y) = 1;
    }
  });
}

// Whatever stands beside the robot joins its outline in a single frame, so rays are cut short.
void add_central_part(const Survey& survey, const Mask& ever, const Disc& disc, Mask& body) {
  constexpr double kFarthest = 1.2;
  const Vec2 centre = (disc.centre - survey.centre_of_cell(0, 0)) / survey.cell_size;
  const std::vector<double> reach =
      free_reach(ever, centre, kFarthest * disc.radius / survey.cell_size, kRays);
  for_each_place(body.size(), [&](int x, int y) {
    const Vec2 offset = Vec2{static_cast<double>(x), static_cast<double>(y)} - centre;
    const long ray =
        std::lround(std::atan2(offset.y, offset.x) / (2 * std::numbers::pi) * kRays + kRays) %
        kRays;
    if (norm(offset) < reach[ray] - 1) body(x, y) = 1;
  });
}

// A ball that sits in the dribbler in every frame is not part of the robot. But if the ball was
// seen to move, what stayed in place is a lamp or a plug.
void spare_balls(const Survey& survey, Mask& open, Mask& still) {
  for (const Movable& ball : survey.field.movables) {
    if (ball.color == survey.line()) continue;
    const auto for_each_pixel = [&](auto visit) {
      for (const Sketch& sketch : survey.sketches) {
        for_each_place(survey.size, [&](int x, int y) {
          if (sketch.labels(x, y) == ball.color) visit(x, y);
        });
      }
    };
    int moving = 0;
    int staying = 0;
    for_each_pixel([&](int x, int y) {
      const auto is_floor = [&](const Sketch& sketch) {
        return survey.cell_at(sketch.ground, x, y) != 0;
      };
      ++(std::ranges::any_of(survey.sketches, is_floor) ? moving : staying);
    });
    if (staying < 8 * moving) continue;
    for_each_pixel([&](int x, int y) {
      survey.cell_at(still, x, y) = 0;
      survey.cell_at(open, x, y) = 1;
    });
  }
}

}  // namespace

std::optional<Disc> find_body(const Survey& survey) {
  constexpr int kQuickRays = 24;
  constexpr double kLeastScore = 1;
  const Mask ever = ever_ground(survey);
  const Size grid = ever.size();
  const double side = std::min(grid.width, grid.height);
  std::optional<Disc> best;
  double best_score = kLeastScore;
  for_each_place(grid, [&](int x, int y) {
    const Vec2 cell{static_cast<double>(x), static_cast<double>(y)};
    const double off_centre = norm(cell - Vec2{grid.width / 2.0, grid.height / 2.0}) / side;
    if (ever(x, y) != 0 || off_centre > 0.25) return;
    // The robot is round, so from its middle the floor is about as far in every direction.
    const double limit = 0.4 * side;
    const std::vector<double> reach = free_reach(ever, cell, limit, kQuickRays);
    const double radius = quantile(reach, 0.33);
    double agreement = 0;
    for (const double length : reach) {
      if (length < limit) agreement += ramp(std::abs(length - radius), 0.22 * radius + 1, 0);
    }
    agreement /= kQuickRays;
    const double score = std::sqrt(radius) * agreement * ramp(off_centre, 0.4, 0);
    if (score > best_score) {
      best = {survey.centre_of_cell(x, y), radius * survey.cell_size};
      best_score = score;
    }
  });
  return best;
}

void hide_core(Survey& survey, const Disc& body) {
  for_each_place(survey.size, [&](int x, int y) {
    if (norm(Vec2{static_cast<double>(x), static_cast<double>(y)} - body.centre) <
        0.88 * body.radius) {
      survey.hidden(x, y) = 1;
    }
  });
}

void hide_body(Survey& survey, const std::optional<Disc>& disc) {
  constexpr std::size_t kLeastFramesToCompare = 3;
  Mask open = ever_ground(survey);
  const bool can_compare = survey.moved && survey.sketches.size() >= kLeastFramesToCompare;
  Mask still = can_compare ? unchanging(survey, open) : Mask(open.size());
  spare_balls(survey, open, still);

  Mask body(open.size());
  if (disc) add_central_part(survey, open, *disc, body);
  add_still_parts(survey, still, body);
  for_each_place(survey.size,
                 [&](int x, int y) { survey.hidden(x, y) |= survey.cell_at(body, x, y); });
}

}  // namespace ocellus
