#include "segment/assembly.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace ocellus::segment {
namespace {

void absorb(Part& whole, const Part& part) {
  whole.twice_sum_x += part.twice_sum_x;
  whole.area_and_sum_y += part.area_and_sum_y;
  whole.left = std::min(whole.left, part.left);
  whole.end = std::max(whole.end, part.end);
  whole.bottom = std::max(whole.bottom, part.bottom);
}

Blob blob_of(const Part& part, Label label_bits) {
  const double area = part.area();
  return {static_cast<Label>(part.label & label_bits),
          part.area(),
          {static_cast<int>(part.left), part.top, static_cast<int>(part.end) - 1, part.bottom},
          {static_cast<double>(part.twice_sum_x) / (2 * area),
           static_cast<double>(part.sum_y()) / area}};
}

}  // namespace

std::span<Band> Assembly::start(Size size, int count) {
  band_count_ = count;
  if (std::ssize(bands_) < count) {
    bands_.resize(count);
    offsets_.resize(count);
  }
  for (int i = 0; i < count; ++i) {
    bands_[i].start(size.width, size.height * i / count, size.height * (i + 1) / count);
  }

  const std::size_t pixels = static_cast<std::size_t>(size.width) * size.height;
  const std::size_t parts = pixels / kPixelsPerPart;
  bands_[0].parts.reserve(parts);
  for (auto* ids : {&bands_[0].parents, &roots_, &sorted_}) ids->reserve(parts);
  blob_of_part_.reserve(parts);
  blobs_.reserve(parts);
  runs_.reserve(pixels / kPixelsPerRun);
  return std::span(bands_).first(count);
}

std::span<const Blob> Assembly::finish(const Selection& selection) {
  join_bands();
  blob_count_ = gather_roots(std::max(selection.min_area, 1));
  sort_by_area(blob_count_);
  Blob* blobs = blobs_.reserve(blob_count_);
  for (std::size_t i = 0; i < blob_count_; ++i) {
    blobs[i] = blob_of(bands_[0].parts[sorted_[i]], selection.label_bits);
  }
  run_count_.reset();
  return {blobs, blob_count_};
}

/// Moves all parts to the first band.
void Assembly::join_bands() {
  Band& all = bands_[0];
  for (int i = 1; i < band_count_; ++i) {
    const Band& band = bands_[i];
    const PartId offset = offsets_[i] = all.part_count;
    all.part_count += band.part_count;
    Part* parts = all.parts.reserve(all.part_count, offset);
    PartId* parents = all.parents.reserve(all.part_count, offset);
    std::copy_n(band.parts.data(), band.part_count, parts + offset);
    for (PartId id = 0; id < band.part_count; ++id) {
      parents[offset + id] = offset + band.parents[id];
    }
    stitch(i);
  }
}

/// Unites the parts that touch across the top of a band.
void Assembly::stitch(int index) {
  const Band& upper = bands_[index - 1];
  const Band& lower = bands_[index];
  const Strip columns = lower.strip(0);
  const Band& all = bands_[0];
  auto [up, up_end] = upper.runs_in(lower.top - 1);
  auto [low, low_end] = lower.runs_in(lower.top);
  while (up < up_end && low < low_end) {
    const PartId a = offsets_[index - 1] + upper.part_of[up];
    const PartId b = offsets_[index] + lower.part_of[low];
    const std::size_t up_stop = columns.x_of(upper.ends[up]);
    const std::size_t low_stop = columns.x_of(lower.ends[low]);
    const bool overlap =
        columns.x_of(upper.begins[up]) < low_stop && columns.x_of(lower.begins[low]) < up_stop;
    if (overlap && all.parts[a].label == all.parts[b].label) unite(all.parents.data(), a, b);
    ++(up_stop < low_stop ? up : low);
  }
}

/// Adds every part to its root, and lists the roots that are large enough.
std::size_t Assembly::gather_roots(int min_area) {
  const PartId part_count = bands_[0].part_count;
  Part* parts = bands_[0].parts.data();
  const PartId* parents = bands_[0].parents.data();
  PartId* list = roots_.reserve(part_count);

  // Listing the children first spares a branch that speckle makes unpredictable.
  std::size_t children = 0;
  for (PartId id = 0; id < part_count; ++id) {
    list[children] = id;
    children += std::size_t{parents[id] != id};
  }
  while (children > 0) {
    const PartId id = list[--children];
    absorb(parts[parents[id]], parts[id]);
    parts[id].area_and_sum_y = 0;
  }

  std::size_t roots = 0;
  for (PartId id = 0; id < part_count; ++id) {
    list[roots] = id;
    roots += std::size_t{parts[id].area() >= min_area};
  }
  return roots;
}

/// Where blobs are many, nearly all are small, and those need only a counting sort.
void Assembly::sort_by_area(std::size_t count) {
  constexpr int kLarge = 127;
  const Part* parts = bands_[0].parts.data();
  const std::span<const PartId> roots(roots_.data(), count);
  const auto rank = [&](PartId id) { return kLarge - std::min(parts[id].area(), kLarge); };

  std::array<std::uint32_t, kLarge + 1> next{};
  for (const PartId id : roots) ++next[rank(id)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  PartId* sorted = sorted_.reserve(count);
  for (const PartId id : roots) sorted[next[rank(id)]++] = id;
  std::ranges::sort(sorted, sorted + next[0], {},
                    [&](PartId id) { return std::pair(-parts[id].area(), id); });
}

std::span<const Run> Assembly::runs() {
  if (run_count_) return {runs_.data(), *run_count_};

  const Band& all = bands_[0];
  int* blob_of_part = blob_of_part_.reserve(all.part_count);
  std::fill_n(blob_of_part, all.part_count, -1);
  for (std::size_t i = 0; i < blob_count_; ++i) blob_of_part[sorted_[i]] = static_cast<int>(i);
  for (PartId id = 0; id < all.part_count; ++id) blob_of_part[id] = blob_of_part[all.parents[id]];

  std::size_t count = 0;
  for (int i = 0; i < band_count_; ++i) {
    const Band& band = bands_[i];
    const int* blob_of_own = blob_of_part + offsets_[i];
    Run* runs = runs_.reserve(count + band.strip_starts[band.strip_count()], count);
    for (int index = 0; index < band.strip_count(); ++index) {
      const Strip strip = band.strip(index);
      for (std::size_t run = band.strip_starts[index], end = band.strip_starts[index + 1];
           run < end; ++run) {
        const int blob = blob_of_own[band.part_of[run]];
        runs[count] = {static_cast<int>(strip.y_of(band.begins[run])),
                       static_cast<int>(strip.x_of(band.begins[run])),
                       static_cast<int>(strip.x_of(band.ends[run])), blob};
        count += std::size_t{blob >= 0};
      }
    }
  }
  run_count_ = count;
  return {runs_.data(), count};
}

}  // namespace ocellus::segment
