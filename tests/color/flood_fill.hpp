#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "ocellus/color/blobs.hpp"
#include "ocellus/core/random.hpp"
#include "support/every_target.hpp"

namespace ocellus::test {

/// The plainest way to find blobs, to hold the quick one against.
class FloodFill {
 public:
  FloodFill(const LabelImage& labels, int min_area) : labels_(labels), owners_(labels.size(), -1) {
    std::vector<Blob> all;
    std::vector<int> order;
    for (int y = 0; y < labels.height(); ++y) {
      for (int x = 0; x < labels.width(); ++x) {
        if (labels(x, y) == kUnknown || owners_(x, y) >= 0) continue;
        const int owner = static_cast<int>(all.size());
        all.push_back(fill(x, y, owner));
        if (all.back().area >= min_area) order.push_back(owner);
      }
    }
    std::ranges::sort(order, {}, [&](int owner) { return std::pair(-all[owner].area, owner); });
    std::vector<int> ranks(all.size(), -1);
    for (const int owner : order) {
      ranks[owner] = static_cast<int>(blobs_.size());
      blobs_.push_back(all[owner]);
    }
    for (int y = 0; y < labels.height(); ++y) {
      for (int x = 0; x < labels.width(); ++x) {
        const int owner = owners_(x, y);
        if (owner < 0 || ranks[owner] < 0) continue;
        if (x == 0 || owners_(x - 1, y) != owner) runs_.push_back({y, x, x, ranks[owner]});
        ++runs_.back().end;
      }
    }
  }

  [[nodiscard]] std::size_t blob_count() const { return blobs_.size(); }

  /// Whether these are the same in every number and in order.
  [[nodiscard]] testing::AssertionResult equals(std::span<const Blob> blobs,
                                                std::span<const Run> runs) const {
    const auto of_blob = [](const Blob& b) { return std::tie(b.label, b.area, b.box, b.centroid); };
    const auto of_run = [](const Run& r) { return std::tie(r.y, r.begin, r.end, r.blob); };
    if (!std::ranges::equal(blobs, blobs_, {}, of_blob, of_blob)) {
      return testing::AssertionFailure() << blobs.size() << " blobs unlike the " << blobs_.size();
    }
    if (!std::ranges::equal(runs, runs_, {}, of_run, of_run)) {
      return testing::AssertionFailure() << runs.size() << " runs unlike the " << runs_.size();
    }
    return testing::AssertionSuccess();
  }

 private:
  Blob fill(int first_x, int first_y, int owner) {
    Blob blob = {labels_(first_x, first_y), 0, {first_x, first_y, first_x, first_y}, {}};
    pending_.emplace_back(first_x, first_y);
    while (!pending_.empty()) {
      const auto [x, y] = pending_.back();
      pending_.pop_back();
      if (!labels_.size().contains(x, y) || labels_(x, y) != blob.label || owners_(x, y) >= 0) {
        continue;
      }
      owners_(x, y) = owner;
      ++blob.area;
      blob.box = {std::min(blob.box.left, x), std::min(blob.box.top, y),
                  std::max(blob.box.right, x), std::max(blob.box.bottom, y)};
      blob.centroid = blob.centroid + Vec2{1.0 * x, 1.0 * y};
      pending_.insert(pending_.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
    }
    blob.centroid = blob.centroid / blob.area;
    return blob;
  }

  const LabelImage& labels_;
  Plane<int> owners_;
  std::vector<std::pair<int, int>> pending_;
  std::vector<Blob> blobs_;
  std::vector<Run> runs_;
};

inline int between(Random& random, int low, int high) {
  return low + static_cast<int>(random.below(high - low + 1));
}

/// Mostly near a multiple of 64, where the vector code has its corners.
inline Size awkward_size(Random& random) {
  const int near_block = std::max(1, 64 * between(random, 0, 4) + between(random, -2, 2));
  return {random.below(3) == 0 ? between(random, 1, 300) : near_block, between(random, 1, 140)};
}

/// Values below `count`, as rectangles, discs, checkerboards and patches of noise of any density.
inline LabelImage random_pattern(Size size, int count, Random& random) {
  const auto value = [&] { return static_cast<Label>(random.below(count)); };
  LabelImage image(size, value());
  for (int shapes = between(random, 1, 12); shapes > 0; --shapes) {
    const int kind = between(random, 0, 4);
    const int cx = between(random, 0, size.width - 1);
    const int cy = between(random, 0, size.height - 1);
    const int rx = between(random, 0, size.width);
    const int ry = between(random, 0, size.height);
    const double density = random.uniform() * random.uniform();
    const Label first = value();
    const Label second = value();
    for (int y = std::max(cy - ry, 0); y <= std::min(cy + ry, size.height - 1); ++y) {
      for (int x = std::max(cx - rx, 0); x <= std::min(cx + rx, size.width - 1); ++x) {
        Label& pixel = image(x, y);
        if (kind == 0) pixel = first;
        if (kind == 1 && (x - cx) * (x - cx) + (y - cy) * (y - cy) < ry * ry) pixel = first;
        if (kind == 2) pixel = (x + y) % 2 == 0 ? first : second;
        if (kind == 3 && random.uniform() < density) pixel = value();
        if (kind == 4) pixel = random.uniform() < 0.6 ? first : second;  // Mazes.
      }
    }
  }
  return image;
}

}  // namespace ocellus::test
