#include <algorithm>
#include <cmath>

#include "lookout.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

// The gap in the floor that a ball makes, if it is round and not much larger than the part of it
// that has the ball's usual colour.
std::optional<Patch> round_gap(const Survey& survey, const Sketch& sketch, const Patch& ball) {
  const int reach = 2 + static_cast<int>(1.2 * std::sqrt(ball.area()));
  const Box box = ball.box();
  const Box window{std::max(box.left - reach, 0), std::max(box.top - reach, 0),
                   std::min(box.right + reach, survey.size.width - 1),
                   std::min(box.bottom + reach, survey.size.height - 1)};
  LabelImage gaps({window.width(), window.height()});
  for_each_place(gaps.size(), [&](int x, int y) {
    gaps(x, y) = sketch.labels(window.left + x, window.top + y) != survey.floor();
  });
  BlobFinder finder;
  if (finder.find(gaps, 1).empty()) return std::nullopt;
  Patch gap;
  for (const Run& run : finder.runs()) {
    if (run.blob == 0) {
      gap.add(Run{run.y + window.top, run.begin + window.left, run.end + window.left});
    }
  }
  const Ellipse ellipse = gap.ellipse();
  const bool round =
      gap.area() > 0.93 * ellipse.area() && norm(ellipse.major) < 1.5 * norm(ellipse.minor);
  const bool same = gap.area() < 3.5 * ball.area() &&
                    norm(gap.centroid() - ball.centroid()) < norm(ellipse.minor);
  return round && same ? std::optional(gap) : std::nullopt;
}

// A ball's highlight and its dark side are the ball too, whatever their colour.
void fill_ball(const Survey& survey, const Patch& found, Label color, Sketch& sketch) {
  const Patch patch = round_gap(survey, sketch, found).value_or(found);
  const Ellipse ellipse = patch.ellipse();
  const auto share_of = [](Vec2 axis, Vec2 offset) { return dot(offset, axis) / dot(axis, axis); };
  const Box box = patch.box();
  for (int y = box.top; y <= box.bottom; ++y) {
    for (int x = box.left; x <= box.right; ++x) {
      const Vec2 offset = Vec2{static_cast<double>(x), static_cast<double>(y)} - ellipse.centre;
      const bool inside =
          norm({share_of(ellipse.major, offset), share_of(ellipse.minor, offset)}) < 0.8;
      if (inside && sketch.labels(x, y) != survey.floor() && survey.hidden(x, y) == 0) {
        sketch.labels(x, y) = color;
      }
    }
  }
}

// Marks the blur just outside an object's pixel as doubtful.
void doubt_beside(const Survey& survey, const LabelImage& objects, int x, int y, int reach,
                  Sketch& sketch) {
  for (const auto [dx, dy] : kNeighbours) {
    for (int step = 1; step <= reach && survey.size.contains(x + step * dx, y + step * dy);
         ++step) {
      if (objects(x + step * dx, y + step * dy) == objects(x, y)) break;
      Label& beside = sketch.labels(x + step * dx, y + step * dy);
      if (beside == kUnknown || beside == survey.line()) beside = kDoubtful;
    }
  }
}

}  // namespace

void label_objects(const Survey& survey, const Swatches& swatches, std::span<const Label> by_swatch,
                   Sketch& sketch) {
  std::vector<Target> targets = targets_of(survey.field, survey.view);
  std::erase_if(targets, [&](const Target& target) { return survey.is_left_to_spots(target); });
  Lookout lookout(survey, targets);
  LabelImage objects;
  survey.paint(sketch, by_swatch, objects);
  for (const Candidate& candidate : lookout.look(sketch, objects)) {
    const Label color = targets[candidate.target].color;
    if (targets[candidate.target].shape == Target::Shape::kBall) {
      const int blur = 2 + static_cast<int>(0.1 * std::sqrt(candidate.patch.area()));
      lookout.for_each_pixel(candidate, [&](int x, int y) {
        doubt_beside(survey, objects, x, y, blur, sketch);
        sketch.labels(x, y) = color;
      });
      fill_ball(survey, candidate.patch, color, sketch);
      continue;
    }

    const Paint paint(swatches.balance()(*survey.typical[color]));
    const float distinct = swatches.from_ground(paint.typical());
    const auto fits = [&](Shade shade, double farthest) {
      return paint.distance(shade) < farthest && swatches.from_ground(shade) > 0.4F * distinct;
    };
    // The less it looks like the landmark, the more nearly it must have the landmark's colour.
    const Rgb seen_as = lookout.color_of(sketch, candidate);
    const double quality =
        candidate.quality * lookout.crispness(sketch, candidate, objects, swatches, seen_as);
    if (!fits(swatches.balance()(seen_as), 1.6 * quality)) continue;
    lookout.for_each_pixel(candidate, [&](int x, int y) {
      doubt_beside(survey, objects, x, y, 1, sketch);
      sketch.labels(x, y) = fits(swatches.shade(sketch.swatch(x, y)), 1.3) ? color : kDoubtful;
    });
  }
}

}  // namespace ocellus
