#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "ocellus/core/geometry.hpp"
#include "ocellus/core/plane.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

using LabelImage = Plane<Label>;

/// A 4-connected patch of one class.
struct Blob {
  Label label = kUnknown;
  int area = 0;  ///< In pixels.
  Box box;
  Vec2 centroid;
};

/// Part of one row of a blob: the pixels `begin <= x < end`.
struct Run {
  int y = 0;
  int begin = 0;
  int end = 0;
  int blob = 0;  ///< An index into the blobs.
};

/// Finds the blobs of a label image. Results last until the next call.
class BlobFinder {
 public:
  BlobFinder();
  BlobFinder(BlobFinder&&) noexcept;
  BlobFinder& operator=(BlobFinder&&) noexcept;
  ~BlobFinder();

  /// Every blob of at least `min_area` pixels that is not `kUnknown`, largest first, and equal ones
  /// in the reading order of their first pixels. The image must be within the limits of a frame.
  std::span<const Blob> find(const LabelImage& labels, int min_area);

  /// The runs of those blobs, from the top row down and from left to right.
  std::span<const Run> runs();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
