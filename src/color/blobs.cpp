#include "ocellus/color/blobs.hpp"

#include <algorithm>
#include <vector>

namespace ocellus {

struct BlobFinder::State {
  std::vector<Run> runs;  ///< `blob` is first the parent run, then the part, then the blob.
  std::vector<Blob> parts, blobs;
  std::vector<int> order, rank;

  int root(int run) {
    while (runs[run].blob != run) run = runs[run].blob = runs[runs[run].blob].blob;
    return run;
  }
};

BlobFinder::BlobFinder() : state_(std::make_unique<State>()) {}
BlobFinder::BlobFinder(BlobFinder&&) noexcept = default;
BlobFinder& BlobFinder::operator=(BlobFinder&&) noexcept = default;
BlobFinder::~BlobFinder() = default;

std::span<const Blob> BlobFinder::find(const LabelImage& labels, int min_area) {
  auto& [runs, parts, blobs, order, rank] = *state_;
  runs.clear(), parts.clear(), blobs.clear(), order.clear();
  for (int y = 0, above = 0; y < labels.height(); ++y) {
    const Label* row = labels.row(y);
    const int first = static_cast<int>(runs.size());
    for (int x = 0, end = 0; x < labels.width(); x = end) {
      while (end < labels.width() && row[end] == row[x]) ++end;
      if (row[x] == kUnknown) continue;
      const int run = static_cast<int>(runs.size());
      runs.push_back({y, x, end, run});
      while (above < first && runs[above].end <= x) ++above;
      for (int i = above; i < first && runs[i].begin < end; ++i) {
        if (labels(runs[i].begin, y - 1) != row[x]) continue;
        const int a = state_->root(i), b = state_->root(run);
        runs[std::max(a, b)].blob = std::min(a, b);
      }
    }
    above = first;
  }
  for (int i = 0; Run & run : runs) {
    if (run.blob == i++) {
      run.blob = static_cast<int>(parts.size());
      parts.push_back({labels(run.begin, run.y), 0, {run.begin, run.y, run.begin, run.y}, {}});
    } else {
      run.blob = runs[run.blob].blob;
    }
    Blob& part = parts[run.blob];
    part.area += run.end - run.begin;
    part.box = {std::min(part.box.left, run.begin), part.box.top,
                std::max(part.box.right, run.end - 1), run.y};
    part.centroid =
        part.centroid + (run.end - run.begin) * Vec2{(run.begin + run.end - 1) / 2.0, 1.0 * run.y};
  }
  for (int i = 0; i < std::ssize(parts); ++i) {
    if (parts[i].area >= min_area) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](int i) { return std::pair(-state_->parts[i].area, i); });
  rank.assign(parts.size(), -1);
  for (const int i : order) {
    rank[i] = static_cast<int>(blobs.size());
    blobs.push_back(parts[i]);
    blobs.back().centroid = parts[i].centroid / parts[i].area;
  }
  for (Run& run : runs) run.blob = rank[run.blob];
  std::erase_if(runs, [](const Run& run) { return run.blob < 0; });
  return blobs;
}

std::span<const Run> BlobFinder::runs() { return state_->runs; }

}  // namespace ocellus
