#include <algorithm>
#include <cmath>

#include "ocellus/color/segmenter.hpp"
#include "steps.hpp"

namespace ocellus {
namespace {

constexpr int kTracks = 130;
constexpr std::size_t kMostFound = 3000;
constexpr std::size_t kMostKept = 360;

// Drops the points that no line goes on from, and gives the others the direction of that line.
LineView joined(const LineView& points, double reach) {
  constexpr int kLeastNeighbours = 3;
  LineView kept;
  for (LinePoint point : points) {
    Vec2 sum;
    int neighbours = 0;
    for (const LinePoint& other : points) {
      const Vec2 away = other.pixel - point.pixel;
      if (dot(away, away) > reach * reach) continue;
      const double onward = dot(away, point.along);
      if (std::abs(cross(away, point.along)) > 0.5 + 0.25 * std::abs(onward) ||
          std::abs(cross(other.along, point.along)) > 0.4 || std::abs(onward) < 0.1 * reach) {
        continue;
      }
      sum = sum + onward * away;
      ++neighbours;
    }
    if (neighbours < kLeastNeighbours) continue;
    point.along = sum / norm(sum);
    kept.push_back(point);
  }
  return kept;
}

bool has_line_at(const LineView& view, const LinePoint& point, double aside, double along) {
  return std::ranges::any_of(view, [&](const LinePoint& near) {
    const Vec2 away = near.pixel - point.pixel;
    return std::abs(cross(away, point.along)) < aside && std::abs(dot(away, point.along)) < along &&
           std::abs(cross(near.along, point.along)) < 0.25;
  });
}

// Whether nearly all of a view's lines are where another has them too.
bool repeats(const LineView& view, const LineView& other, double unit) {
  constexpr std::size_t kAsked = 40;
  const LineView asked = thinned(view, kAsked);
  const auto shared = std::ranges::count_if(asked, [&](const LinePoint& point) {
    return has_line_at(other, point, 1.5 * unit, 10 * unit);
  });
  return shared > 0.75 * asked.size();
}

// What stays in its place in most of the views is a part of the robot.
void set_fixtures_aside(LineEvidence& evidence) {
  const std::vector<LineView> all = evidence.views;
  const double least = std::max(4.0, 0.6 * all.size());
  for (LineView& view : evidence.views) {
    std::erase_if(view, [&](const LinePoint& point) {
      const auto shows = [&](const LineView& other) {
        return has_line_at(other, point, 0.7 * evidence.unit, 6 * evidence.unit);
      };
      if (std::ranges::count_if(all, shows) < least) return false;
      evidence.fixtures.push_back(point);
      return true;
    });
  }
}

// A fixed camera has only one view. It is dealt out in tiles, so that parts can be left out.
void deal_out(const std::vector<LineView>& views, LineEvidence& evidence) {
  constexpr int kParts = 4;
  constexpr std::size_t kMostPooled = 1500;
  const auto best = std::ranges::max_element(views, {}, &LineView::size);
  evidence.views.assign(kParts, {});
  evidence.frames.assign(kParts, static_cast<int>(best - views.begin()));
  LineView pooled;
  for (const LineView& view : views) {
    if (repeats(view, *best, evidence.unit)) pooled.insert(pooled.end(), view.begin(), view.end());
  }
  for (const LinePoint& point : thinned(pooled, kMostPooled)) {
    const Vec2 tile = point.pixel / (24 * evidence.unit);
    evidence.views[(static_cast<int>(tile.x) + 3 * static_cast<int>(tile.y)) % kParts].push_back(
        point);
  }
}

}  // namespace

std::vector<LineView> find_line_views(const FrameStore& store, const Field& field,
                                      const ColorLearning& colors, Executor& executor) {
  const int scale = store.fine_scale();
  const Mask hidden = pick(colors.hidden, scale);
  const Label floor = field.floor.color;
  const Label line = field.lines->color;
  std::vector<LineView> views(store.frames().size());
  if (line == floor) return views;
  executor.for_each(static_cast<int>(views.size()), [&](int index) {
    const Palette& palette = colors.palette_of(index);
    if (palette.find(line) == nullptr) return;
    const ImageView frame = view_of(store.frames()[index].fine);
    LabelImage grid;
    Segmenter(palette.table, hidden, {}).sample(frame, FloorOutline::step_for(frame.size), grid);
    FloorOutline outline;
    outline.trace(grid, frame.size, colors.view, floor, line);
    LineScanner scanner(palette, floor, line, hidden);
    const double spacing = std::max(2.0, 2 * outline.radius() / kTracks);
    LineView& view = views[index];
    view =
        thinned(joined(thinned(scanner.scan(frame, outline, kTracks), kMostFound), 4.2 * spacing),
                kMostKept);
    for (LinePoint& point : view) {
      point.pixel = scale * point.pixel + (scale - 1) * Vec2{0.5, 0.5};
      point.width *= scale;
    }
  });
  return views;
}

Result<LineEvidence> gather_evidence(const FrameStore& store, const Field& field,
                                     const ColorLearning& colors, Executor& executor) {
  constexpr std::size_t kLeastPoints = 40;
  constexpr std::size_t kLeastViews = 3;
  if (!has_layout(field)) {
    return fail("no_layout",
                "The field's description does not say where its lines are. Add their segments and "
                "arcs; 'ocellus field show rcj-2026' shows how.");
  }
  const double unit = pixel_unit(store.full_size());
  const std::vector<LineView> views = find_line_views(store, field, colors, executor);
  LineEvidence evidence{field, {}, {}, unit, executor};
  std::size_t with_lines = 0;
  for (int frame = 0; frame < std::ssize(views); ++frame) {
    if (views[frame].size() < kLeastPoints) continue;
    ++with_lines;
    const auto is_repeated = [&](const LineView& kept) {
      return repeats(views[frame], kept, unit);
    };
    if (std::ranges::any_of(evidence.views, is_repeated)) continue;
    evidence.views.push_back(views[frame]);
    evidence.frames.push_back(frame);
  }
  if (colors.view != View::kOverhead) set_fixtures_aside(evidence);
  if (colors.view == View::kOverhead && with_lines > 0) deal_out(views, evidence);
  if (evidence.views.size() >= kLeastViews) return evidence;
  if (colors.view == View::kOverhead) {
    return fail("few_lines",
                "No frame shows the field's lines clearly. Clear the field, and check the focus "
                "and the exposure.");
  }
  if (with_lines > evidence.views.size()) {
    return fail("identical_views",
                "The frames show the lines from the same place. Move the robot, and save frames at "
                "about ten places all over the field.");
  }
  return fail("few_lines",
              "Lines show clearly in {} of {} frames. Save frames at about ten places all over the "
              "field, with lines in view.",
              with_lines, views.size());
}

}  // namespace ocellus
