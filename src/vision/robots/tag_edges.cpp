#include "tag_edges.hpp"

#include <cmath>
#include <optional>

#include "ocellus/core/space.hpp"

namespace ocellus {
namespace {

Vec3 levels_between(const ImageView& frame, Vec2 pixel) {
  const int x = static_cast<int>(pixel.x);
  const int y = static_cast<int>(pixel.y);
  Vec3 sum;
  for (const int row : {y, y + 1}) {
    for (const int column : {x, x + 1}) {
      const Rgb color = rgb_at(frame, column, row);
      const double share = (1 - std::abs(column - pixel.x)) * (1 - std::abs(row - pixel.y));
      sum = sum + share * Vec3{1.0 * color.r, 1.0 * color.g, 1.0 * color.b};
    }
  }
  return sum;
}

// Lines fitted to the sides of rectangles. Each has its own place, and all share one slope.
class SideFit {
 public:
  SideFit(const ImageView& frame, const TagPose& pose) : frame_(frame), pose_(pose) {}

  // The side runs through `middle`, as far as `half_length` each way.
  void add(Vec2 middle, Vec2 outward, double half_length) {
    constexpr int kPairs = 3;
    constexpr double kSteepest = 0.12;  // An edge that slopes more is something else's.
    for (int i = 1; i <= kPairs; ++i) {
      // Blur rounds the corners.
      const double aside = (half_length - 2.5 * pixel_) * i / kPairs;
      if (aside < pixel_) continue;
      const std::optional<Edge> left = edge_at(middle + aside * left_of(outward), outward);
      const std::optional<Edge> right = edge_at(middle - aside * left_of(outward), outward);
      if (!left || !right) continue;
      // Where the colour beyond the side changes, so does the edge's place.
      if (norm(left->step - right->step) > 0.2 * norm(left->step)) continue;
      const double slope = (right->offset - left->offset) / (2 * aside);
      if (std::abs(slope) > kSteepest) continue;
      const double weight = aside * aside * norm(left->step);
      slopes_ += weight * slope;
      weights_ += weight;
    }
  }

  [[nodiscard]] double slope() const { return weights_ > 0 ? slopes_ / weights_ : 0; }

 private:
  struct Edge {
    double offset;  // Metres outward.
    Vec3 step;
  };

  [[nodiscard]] bool has_neighbours(Vec2 pixel) const {
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x < frame_.size.width - 1 &&
           pixel.y < frame_.size.height - 1;
  }

  // The edge lies where a sharp one would leave as much of the inner colour.
  [[nodiscard]] std::optional<Edge> edge_at(Vec2 place, Vec2 outward) const {
    constexpr int kStrides = 4;
    constexpr double kFaintest = 15;  // Levels of RGB.
    const Vec2 stride = pose_.axes().to_image(pixel_ * outward);
    // More of the samples lie inside, as only a narrow gap may part two patches.
    const Vec2 first = pose_.pixel(place) - (0.5 * kStrides + 0.5) * stride;
    if (!has_neighbours(first) || !has_neighbours(first + kStrides * stride)) return std::nullopt;
    const Vec3 inner = levels_between(frame_, first);
    const Vec3 step = levels_between(frame_, first + kStrides * stride) - inner;
    if (norm(step) < kFaintest) return std::nullopt;
    double beyond = 0;
    for (int i = 1; i < kStrides; ++i) {
      beyond += dot(levels_between(frame_, first + i * stride) - inner, step) / dot(step, step);
    }
    return Edge{-beyond * pixel_, step};
  }

  const ImageView& frame_;
  const TagPose& pose_;
  double pixel_ = 1 / pose_.pixels_a_metre();
  double slopes_ = 0;
  double weights_ = 0;
};

}  // namespace

TagPose squared_to_edges(const ImageView& frame, const Tag& tag, TagPose pose) {
  SideFit fit(frame, pose);
  for (const auto& [centre, size, round] : tag.patches) {
    if (round) continue;
    for (const double side : {-1.0, 1.0}) {
      fit.add(centre + Vec2{side * size.x / 2, 0}, {side, 0}, size.y / 2);
      fit.add(centre + Vec2{0, side * size.y / 2}, {0, side}, size.x / 2);
    }
  }
  pose.turn = turned(pose.turn, towards(fit.slope()));
  return pose;
}

}  // namespace ocellus
