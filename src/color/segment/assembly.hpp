#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ocellus/color/blobs.hpp"
#include "segment/band.hpp"

namespace ocellus::segment {

/// Cuts a frame into bands and, once they are traced, puts their parts together into blobs.
class Assembly {
 public:
  /// Returns `count` bands, top first, which the caller must trace. Needs `count <= size.height`.
  std::span<Band> start(Size size, int count);

  /// Largest first, and equal ones in the reading order of their first pixels.
  std::span<const Blob> finish(const Selection& selection);

  std::span<const Run> runs();

 private:
  void join_bands();
  void stitch(int index);
  std::size_t gather_roots(int min_area);
  void sort_by_area(std::size_t count);

  int band_count_ = 0;
  std::vector<Band> bands_;      ///< The first ends up with the parts of all.
  std::vector<PartId> offsets_;  ///< Where each band's parts then begin.

  Buffer<PartId> roots_;   ///< Of the blobs, in reading order.
  Buffer<PartId> sorted_;  ///< The same, in the blobs' order.
  Buffer<Blob> blobs_;
  std::size_t blob_count_ = 0;

  Buffer<int> blob_of_part_;
  Buffer<Run> runs_;
  std::optional<std::size_t> run_count_ = 0;  ///< Nothing until they are asked for.
};

}  // namespace ocellus::segment
