#include <algorithm>
#include <numeric>

#include "exports/examples.hpp"
#include "ocellus/formats/color_boxes.hpp"

namespace ocellus {
namespace {

constexpr int kStarts = 6;
constexpr int kMostSweeps = 8;
// Each box costs its user a pass over the frame, so it must win this share of its class.
constexpr double kLeastShare = 0.01;

struct Point {
  Levels levels;
  float gain;  // Of having it in a box: negative for another class's.
};

struct Fit {
  ColorBox box;
  double gain = 0;
};

/// Moves both ends of one channel to where they gain the most, given the other two channels.
Fit with_best_range(ColorBox box, int channel, std::span<const Point> points,
                    const ColorSpace& space) {
  const int second = (channel + 1) % 3;
  const int third = (channel + 2) % 3;
  std::array<double, 256> gains{};
  for (const auto& [levels, gain] : points) {
    if (box.spans(second, levels[second]) && box.spans(third, levels[third])) {
      gains[levels[channel]] += gain;
    }
  }
  const int count = space.top[channel] + 1;
  const bool circular = space.circular && channel == 0;
  Fit best{box};
  for (int low = 0; low < count; ++low) {
    double sum = 0;
    for (int high = low; high < (circular ? low + count : count); ++high) {
      sum += gains[high % count];
      if (sum <= 0) break;  // A later start does at least as well.
      if (sum <= best.gain) continue;
      best.gain = sum;
      best.box.low[channel] = static_cast<std::uint8_t>(low);
      best.box.high[channel] = static_cast<std::uint8_t>(high % count);
    }
  }
  if (circular && std::accumulate(gains.begin(), gains.end(), 0.0) >= (1 - 1e-3) * best.gain) {
    // A grey has every hue, and a gap in them would be an accident of the samples.
    best.box.low[0] = 0;
    best.box.high[0] = space.top[0];
  }
  return best;
}

Fit climb(const ColorBox& start, std::span<const Point> points, const ColorSpace& space) {
  Fit fit{start};
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    const ColorBox before = fit.box;
    for (int channel = 0; channel < 3; ++channel) {
      fit = with_best_range(fit.box, channel, points, space);
    }
    if (fit.box == before) break;
  }
  return fit;
}

ColorBox box_around(Levels levels, const ColorSpace& space) {
  ColorBox box;
  for (int channel = 0; channel < 3; ++channel) {
    const int top = space.top[channel];
    box.low[channel] = static_cast<std::uint8_t>(std::max(levels[channel] - top / 24, 0));
    box.high[channel] = static_cast<std::uint8_t>(std::min(levels[channel] + top / 24, top));
  }
  return box;
}

Fit best_box(std::span<const Point> points, const ColorSpace& space) {
  std::vector<Point> wanted;
  std::ranges::copy_if(points, std::back_inserter(wanted),
                       [](const Point& point) { return point.gain > 0; });
  Fit best;
  for (int start = 0; start < kStarts && !wanted.empty(); ++start) {
    const Point& seed = wanted[(2 * start + 1) * wanted.size() / (std::size_t{2} * kStarts)];
    const Fit fit = climb(box_around(seed.levels, space), points, space);
    if (fit.gain > best.gain) best = fit;
  }
  return best;
}

std::vector<Point> outside(std::span<const ColorBox> boxes, std::vector<Point> points) {
  std::erase_if(points, [&](const Point& point) { return any_holds(boxes, point.levels); });
  return points;
}

/// Adds the best box for what is left, as long as that pays, and lets the earlier ones give way.
std::vector<ColorBox> cover(const std::vector<Point>& points, const ColorSpace& space, int most) {
  double whole = 0;
  for (const Point& point : points) whole += std::max(point.gain, 0.0F);
  std::vector<ColorBox> boxes;
  while (std::ssize(boxes) < most) {
    const Fit next = best_box(outside(boxes, points), space);
    if (next.gain <= kLeastShare * whole) break;
    boxes.push_back(next.box);
    for (std::size_t turn = 0; boxes.size() > 1 && turn < boxes.size(); ++turn) {
      boxes[0] = climb(boxes[0], outside(std::span(boxes).subspan(1), points), space).box;
      std::ranges::rotate(boxes, boxes.begin() + 1);
    }
  }
  return boxes;
}

}  // namespace

std::vector<ClassBoxes> fit_boxes(const Field& field, const Palette& palette,
                                  const ColorSpace& space, int most) {
  const std::vector<exports::Example> examples = exports::examples_of(palette);
  std::vector<Point> points(examples.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i].levels = space.levels_of(examples[i].color);
  }
  std::vector<ClassBoxes> classes;
  for (const LearnedColor& color : palette.colors) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i].gain = examples[i].label == color.label ? examples[i].weight : -examples[i].weight;
    }
    std::vector<ColorBox> boxes = cover(points, space, most);
    if (!boxes.empty()) classes.push_back({color.label, std::move(boxes)});
  }
  const std::vector<Label> objects = field.object_colors();
  std::ranges::stable_partition(
      classes, [&](const ClassBoxes& each) { return std::ranges::count(objects, each.label) > 0; });
  return classes;
}

Label first_match(std::span<const ClassBoxes> classes, Levels levels) {
  for (const auto& [label, boxes] : classes) {
    if (any_holds(boxes, levels)) return label;
  }
  return kUnknown;
}

}  // namespace ocellus
