#include "lookout.hpp"

#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

constexpr int kLeastArea = 5;

// Whether the `rank`-th best candidate in a frame is an object. Spare balls often lie about while a
// team calibrates.
bool is_wanted(const Target& target, const Candidate& candidate, int rank) {
  constexpr double kUnmistakable = 0.45;
  if (rank <= target.count) return candidate.quality >= kConvincing;
  return target.shape == Target::Shape::kBall && candidate.quality >= kUnmistakable;
}

}  // namespace

std::vector<Candidate> Lookout::look(const Sketch& sketch, const LabelImage& objects) {
  const auto label_at = [&](int x, int y) {
    const Label label = objects(x, y) != kUnknown ? objects(x, y) : sketch.labels(x, y);
    if (label == kLikeLine) return survey_.line();
    return label == kDoubtful ? kUnknown : label;
  };
  const Label wall = survey_.typical[survey_.wall()] ? survey_.wall() : kUnknown;
  const Surroundings around{survey_.view,   sketch.outline, survey_.hidden, survey_.floor(),
                            survey_.line(), wall,           label_at};
  blobs_ = blob_finder_.find(objects, kLeastArea);

  std::vector<Candidate> found;
  std::vector<int> rank(finder_.targets().size());
  for (const Candidate& candidate : finder_.find(blobs_, blob_finder_.runs(), around)) {
    if (is_wanted(finder_.targets()[candidate.target], candidate, ++rank[candidate.target])) {
      found.push_back(candidate);
    }
  }
  return found;
}

double Lookout::area_on_field(const Sketch& sketch) const {
  double area = 0;
  for (int blob = 0; blob < std::ssize(blobs_); ++blob) {
    if (finder_.on_field(blob, sketch.outline)) area += blobs_[blob].area;
  }
  return area;
}

Rgb Lookout::color_of(const Sketch& sketch, const Candidate& candidate) {
  std::vector<Rgb> pixels;
  for_each_pixel(candidate, [&](int x, int y) { pixels.push_back(sketch.frame->smooth(x, y)); });
  return median_color(pixels);
}

double Lookout::crispness(const Sketch& sketch, const Candidate& candidate,
                          const LabelImage& objects, const Swatches& swatches, Rgb color) {
  constexpr int kPastBlur = 4;
  const Shade inside = swatches.balance()(color);
  const Paint paint(inside);
  double crisp = 0;
  double border = 1e-9;
  for_each_pixel(candidate, [&](int x, int y) {
    for (const auto [dx, dy] : kNeighbours) {
      if (!objects.size().contains(x + kPastBlur * dx, y + kPastBlur * dy) ||
          objects(x + dx, y + dy) != kUnknown) {
        continue;
      }
      ++border;
      const Shade past = swatches.shade(sketch.swatch(x + kPastBlur * dx, y + kPastBlur * dy));
      crisp +=
          std::max(ramp(paint.distance(past), 0.7, 1.5), ramp(contrast(past, inside), 0.1, 0.22));
    }
  });
  const double thickness = 2 * candidate.patch.area() / border;
  const double length = 2 * norm(candidate.patch.ellipse().major);
  return ramp(crisp / border, 0.2, 0.95) * (0.4 + 0.6 * ramp(thickness / length, 0.015, 0.05));
}

}  // namespace ocellus
